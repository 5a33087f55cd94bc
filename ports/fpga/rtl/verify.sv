// The ring-tesla-2 verifier. docs/ports.md describes its frames.
//
//   once:  tr, t1, t2                    refused unless t1 and t2 are under q, and hash to tr
//   then:  message; packed signature     the verdict
module verify #(
    parameter int LANES = 0,  // 1, 2, 4 or 8, or 0 for the NTT.
    parameter bit FAST_HASH = 0
) (
    input  logic       clk,
    input  logic       reset,
    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,
    output logic       out_valid,
    input  logic       out_ready,
    output logic       out_end,
    output logic [7:0] out_data
);
  // Each step leads to the next, unless it fails.
  localparam int TAKE_DIGEST = 0;
  localparam int TAKE_KEY = 1;
  localparam int END_KEY = 2;
  localparam int CHECK_DIGEST = 3;
  localparam int REPLY = 4;
  localparam int TAKE_MESSAGE = 5;
  localparam int END_MESSAGE = 6;
  localparam int TAKE_RESPONSE = 7;  // z
  localparam int TAKE_CHALLENGE = 8;  // c
  localparam int END_SIGNATURE = 9;
  localparam int MULTIPLY = 10;  // a z
  localparam int SUBTRACT = 11;  // w = a z - t c
  localparam int DRAW_CHALLENGE = 12;  // H(mu, w >> d)
  localparam int COMPARE = 13;
  localparam int STEPS = 14;

  logic [STEPS-1:0] step, running;
  logic idle, finished, has_key;
  logic [7:0] status;

  logic request_valid, request_end, replied;
  logic [7:0] request_data;
  logic hash_ready, task_done, task_failed, present, negative;
  tesla::term_t oldest_term;

  logic key_ready, key_done, key_failed, key_valid;
  logic [25:0] key;
  field_reader #(.BITS(26), .COUNT(1024), .LARGEST(tesla::Q - 1)) key_reader (
      .clk, .run(running[TAKE_KEY]), .done(key_done), .failed(key_failed),
      .in_valid(request_valid), .in_ready(key_ready), .in_end(request_end), .in_data(request_data),
      .valid(key_valid), .word(key)
  );

  logic z_ready, z_done, z_failed, z_valid;
  logic [22:0] z_code;
  field_reader #(.BITS(23), .COUNT(512), .LARGEST(2 * tesla::RESPONSE_BOUND)) z_reader (
      .clk, .run(running[TAKE_RESPONSE]), .done(z_done), .failed(z_failed),
      .in_valid(request_valid), .in_ready(z_ready), .in_end(request_end), .in_data(request_data),
      .valid(z_valid), .word(z_code)
  );
  wire [22:0] z = z_code - 23'(tesla::RESPONSE_BOUND);

  logic c_ready, c_done, c_failed, c_valid;
  tesla::term_t c_term;
  challenge_reader c_reader (
      .clk, .run(running[TAKE_CHALLENGE]), .done(c_done), .failed(c_failed),
      .in_valid(request_valid), .in_ready(c_ready), .in_end(request_end), .in_data(request_data),
      .valid(c_valid), .term(c_term)
  );

  logic compared, differs;
  challenge_comparer comparer (
      .clk, .run(running[COMPARE]), .done(compared), .differs,
      .term_negative(oldest_term.negative), .present, .negative
  );

  logic unused_send_ready;
  host_port port (
      .clk, .reset, .in_valid, .in_ready, .in_end, .in_data,
      .out_valid, .out_ready, .out_end, .out_data, .request_valid, .request_end, .request_data,
      .request_ready(hash_ready || key_ready || z_ready || c_ready || running[END_MESSAGE]),
      .send_valid(1'b0), .send_ready(unused_send_ready), .send_data(8'b0),
      .reply(running[REPLY]), .status, .replied
  );

  tesla::job_t job;
  always_comb begin
    job = tesla::SAVE_DIGEST;
    if (step[CHECK_DIGEST]) job = tesla::HASH_KEY;
    if (step[TAKE_MESSAGE]) job = tesla::HASH_MESSAGE;
    if (step[DRAW_CHALLENGE]) job = tesla::HASH_COMMITMENT;
  end

  logic hash;
  always_ff @(posedge clk)
    hash <= !reset && !finished
        && (step[TAKE_DIGEST] || step[CHECK_DIGEST] || step[TAKE_MESSAGE] || step[DRAW_CHALLENGE]);

  // What only the signer reads.
  logic unused_squeezed_valid, unused_sum_valid, unused_result_valid;
  logic [7:0] unused_squeezed;
  logic [10:0] unused_loaded;
  logic [22:0] unused_operand;
  logic [31:0] unused_sum;
  tesla::residue_t unused_result;

  // The key also goes in the place of the products, where the hash reads it. COMPARE pushes to walk c.
  datapath #(.LANES(LANES), .FAST_HASH(FAST_HASH), .KEY_BITS(27), .KEY_PARTS(2)) shared (
      .clk, .idle, .hash, .job, .multiply(running[MULTIPLY]), .subtract(running[SUBTRACT]),
      .done(task_done), .failed(task_failed),
      .in_valid(request_valid), .in_ready(hash_ready), .in_end(request_end), .in_data(request_data),
      .attempt(8'b0), .squeezed_valid(unused_squeezed_valid), .squeezed(unused_squeezed),
      .load_operand(z_valid), .load_product(key_valid), .load_key(key_valid),
      .word(key_valid ? 27'(key) : 27'($signed(z))), .loaded(unused_loaded),
      .sum_valid(unused_sum_valid), .first_sum(unused_sum), .replace_operand(1'b0),
      .result_valid(unused_result_valid), .result(unused_result),
      .operand_index(9'b0), .operand(unused_operand),
      .push_term(c_valid || running[COMPARE]), .new_term(c_term), .oldest_term,
      .list_drawn_terms(1'b0), .position(oldest_term.position), .present, .negative
  );

  wire expects_end = step[END_KEY] || step[END_MESSAGE] || step[END_SIGNATURE];
  wire fails = task_failed || key_failed || z_failed || c_failed || differs
      || (expects_end && !request_end);
  wire accepts_key = step[REPLY] && status == tesla::OK;

  logic [STEPS-1:0] next;
  always_comb begin
    next = step << 1;
    if (fails || step[COMPARE]) next = 1 << REPLY;
    if (step[REPLY] && !has_key && !accepts_key) next = 1 << TAKE_DIGEST;
  end

  sequencer #(.STEPS(STEPS)) steps (
      .clk, .reset, .next, .step, .running, .idle, .finished,
      .done(task_done || key_done || z_done || c_done || compared || replied
            || (expects_end && request_valid))
  );

  always_ff @(posedge clk) begin
    if (finished) begin
      if (accepts_key) has_key <= 1;
      if (!fails) status <= tesla::OK;
      else if (!has_key) status <= tesla::BAD_KEY;
      else status <= differs ? tesla::REJECTED : tesla::MALFORMED;
    end
    if (reset) has_key <= 0;
  end
endmodule
