// The ring-tesla-2 signer. docs/ports.md describes its frames.
//
//   once:  tr, s, e1, e2           refused unless they are short, and their public key hashes to tr
//   then:  fresh bytes, message    the packed signature
module sign #(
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
  localparam int TAKE_SECRET = 1;  // Its hash is the seed of the masks.
  localparam int MULTIPLY_SECRET = 2;
  localparam int ADD_ERRORS = 3;
  localparam int CHECK_DIGEST = 4;
  localparam int REPLY = 5;
  localparam int TAKE_FRESH = 6;
  localparam int TAKE_MESSAGE = 7;
  localparam int DRAW_MASK = 8;  // y
  localparam int COMMIT = 9;  // v = a y
  localparam int DRAW_CHALLENGE = 10;  // c = H(mu, v >> d)
  localparam int RESPOND = 11;  // z = y + s c, w = v - e c
  localparam int SEND_RESPONSE = 12;
  localparam int SEND_CHALLENGE = 13;
  localparam int STEPS = 14;

  logic [STEPS-1:0] step, running;
  logic idle, finished, has_key;
  logic [7:0] status, attempt;

  logic request_valid, request_end, send_ready, replied;
  logic [7:0] request_data;
  logic hash_ready, task_done, task_failed, squeezed_valid, sum_valid, w_valid, present, negative;
  logic [7:0] squeezed;
  logic [10:0] loaded;
  logic [15:0] sum;
  logic [22:0] operand;
  tesla::residue_t w;
  tesla::term_t unused_term;

  // The secret. Each byte goes to the hash and to the reader, once the checker is free.
  logic secret_full, secret_busy, secret_valid, checking, too_large, too_long;
  logic [10:0] secret_code;
  wire [10:0] secret = secret_code ^ 11'h400;  // Its file adds 1,024.
  wire paused = secret_busy || checking;
  wire takes_byte = request_valid && hash_ready && !paused;

  word_reader #(.BITS(11), .COUNT(1536)) secret_reader (
      .clk, .run(running[TAKE_SECRET]), .full(secret_full), .busy(secret_busy),
      .take(takes_byte && !secret_full), .data(request_data),
      .valid(secret_valid), .word(secret_code)
  );
  secret_checker secret_bounds (
      .clk, .run(running[TAKE_SECRET]), .busy(checking), .too_large,
      .valid(secret_valid), .coefficient(secret), .index(loaded)
  );
  always_ff @(posedge clk) too_long <= !idle && (too_long || (takes_byte && secret_full));

  // The mask: 23 bits less B. All ones would give B + 1, and are skipped.
  logic mask_code_valid, mask_valid, unused_full, unused_busy;
  logic [22:0] mask_code, mask;

  word_reader #(.BITS(23), .COUNT(0)) mask_reader (
      .clk, .run(running[DRAW_MASK]), .full(unused_full), .busy(unused_busy),
      .take(squeezed_valid), .data(squeezed), .valid(mask_code_valid), .word(mask_code)
  );
  always_ff @(posedge clk) begin
    mask <= mask_code - 23'(tesla::MASK_BOUND);
    mask_valid <= running[DRAW_MASK] && mask_code_valid && !(&mask_code) && !loaded[9];
  end

  logic rejected, response_valid;
  logic [22:0] response_code;
  responder responses (
      .clk, .run(running[RESPOND]), .rejected, .sum_valid, .mask(operand), .sum,
      .code_valid(response_valid), .code(response_code), .w_valid, .w
  );

  logic z_sent, z_valid, c_sent, c_valid;
  logic [7:0] z_data, c_data;
  logic [8:0] z_index, c_position;
  response_writer z_writer (
      .clk, .run(running[SEND_RESPONSE]), .done(z_sent), .index(z_index), .code(operand),
      .out_valid(z_valid), .out_ready(send_ready), .out_data(z_data)
  );
  challenge_writer c_writer (
      .clk, .run(running[SEND_CHALLENGE]), .done(c_sent), .position(c_position), .present,
      .negative, .out_valid(c_valid), .out_ready(send_ready), .out_data(c_data)
  );

  host_port port (
      .clk, .reset, .in_valid, .in_ready, .in_end, .in_data,
      .out_valid, .out_ready, .out_end, .out_data,
      .request_valid, .request_ready(hash_ready && !paused), .request_end, .request_data,
      .send_valid(z_valid || (running[SEND_CHALLENGE] && c_valid)), .send_ready,
      .send_data(running[SEND_CHALLENGE] ? c_data : z_data),
      .reply(running[REPLY]), .status, .replied
  );

  tesla::job_t job;
  always_comb begin
    job = tesla::SAVE_DIGEST;
    if (step[TAKE_SECRET]) job = tesla::HASH_SECRET;
    if (step[CHECK_DIGEST]) job = tesla::HASH_KEY;
    if (step[TAKE_FRESH]) job = tesla::SAVE_FRESH;
    if (step[TAKE_MESSAGE]) job = tesla::HASH_MESSAGE;
    if (step[DRAW_MASK]) job = tesla::HASH_MASK;
    if (step[DRAW_CHALLENGE]) job = tesla::HASH_COMMITMENT;
  end

  logic hash, multiply, subtract;
  always_ff @(posedge clk) begin
    hash <= step[TAKE_DIGEST] || step[TAKE_SECRET] || step[CHECK_DIGEST] || step[TAKE_FRESH]
        || step[TAKE_MESSAGE] || step[DRAW_MASK] || step[DRAW_CHALLENGE];
    multiply <= step[MULTIPLY_SECRET] || step[COMMIT];
    subtract <= step[ADD_ERRORS] || step[RESPOND];
    if (reset || finished) {hash, multiply, subtract} <= 0;
  end

  // Each word of the secret pushes a term at position 0, negative if its index is odd. The last 19
  // have ten minus signs, so they sum to c = -1, and subtracting e c adds the errors.
  datapath #(.LANES(LANES), .FAST_HASH(FAST_HASH), .KEY_BITS(11), .KEY_PARTS(3)) shared (
      .clk, .idle, .hash, .job, .multiply, .subtract, .done(task_done), .failed(task_failed),
      .in_valid(request_valid && !paused), .in_ready(hash_ready), .in_end(request_end),
      .in_data(request_data), .attempt, .squeezed_valid, .squeezed,
      .load_operand(mask_valid || (secret_valid && loaded < 512)), .load_product(1'b0),
      .load_key(secret_valid), .loaded,
      .word(secret_valid ? 27'($signed(secret)) : 27'($signed(mask_valid ? mask : response_code))),
      .sum_valid, .first_sum(sum), .replace_operand(response_valid),
      .result_valid(w_valid), .result(w), .operand_index(z_index), .operand,
      .push_term(secret_valid), .new_term({loaded[0], 9'b0}), .oldest_term(unused_term),
      .list_drawn_terms(1'b1), .position(c_position), .present, .negative
  );

  // An honest key fails 256 attempts with a chance of 2^-140. The count must not wrap, or masks
  // would repeat.
  wire gives_up = rejected && attempt == 255;
  wire bad_secret = step[TAKE_SECRET] && (!secret_full || too_long || too_large);
  wire fails = task_failed || bad_secret || gives_up;
  wire accepts_key = step[REPLY] && status == tesla::OK;

  logic [STEPS-1:0] next;
  always_comb begin
    next = step << 1;
    if (rejected) next = 1 << DRAW_MASK;
    if (fails || step[SEND_CHALLENGE]) next = 1 << REPLY;
    if (step[REPLY] && !has_key && !accepts_key) next = 1 << TAKE_DIGEST;
  end

  sequencer #(.STEPS(STEPS)) steps (
      .clk, .reset, .next, .step, .running, .idle, .finished,
      .done(task_done || z_sent || c_sent || replied || (step[DRAW_MASK] && loaded[9]))
  );

  always_ff @(posedge clk) begin
    if (finished) begin
      if (step[TAKE_MESSAGE]) attempt <= 0;
      if (step[RESPOND]) attempt <= attempt + 1;
      if (accepts_key) has_key <= 1;
      if (!fails) status <= tesla::OK;
      else if (!has_key) status <= tesla::BAD_KEY;
      else status <= gives_up ? tesla::REJECTED : tesla::MALFORMED;
    end
    if (reset) has_key <= 0;
  end
endmodule
