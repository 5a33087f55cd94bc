// What signing and verifying share: the hash, the products with a1 and a2, the products with the
// challenge, and the challenge itself. A core runs one task at a time, with an idle cycle between.
module datapath #(
    parameter int LANES = 0,
    parameter bit FAST_HASH = 0,
    parameter int KEY_BITS = 11,  // Signed.
    parameter int KEY_PARTS = 3   // The last two are subtracted from the products.
) (
    input  logic        clk,
    input  logic        idle,
    input  logic        hash,      // Does `job`. HASH_COMMITMENT goes on to draw the challenge.
    input  tesla::job_t job,
    input  logic        multiply,  // The products become a1 and a2 times the operand.
    input  logic        subtract,  // They lose the key times the list of terms.
    output logic        done,
    output logic        failed,

    // For hash_unit.
    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,
    input  logic [7:0] attempt,
    output logic       squeezed_valid,  // The bytes of a mask do not wait.
    output logic [7:0] squeezed,

    // Words go to the addresses 0, 1, 2 and so on, from the last idle cycle.
    input  logic        load_operand,
    input  logic        load_product,
    input  logic        load_key,
    input  logic [26:0] word,          // Signed.
    output logic [10:0] loaded,

    // While it subtracts: for each index, the operand and the first key polynomial times the terms,
    // and then the two new products. `word` may replace the operand within 6 cycles.
    output logic                           sum_valid,
    output logic            [KEY_BITS+4:0] first_sum,
    input  logic                           replace_operand,
    output logic                           result_valid,
    output tesla::residue_t                result,

    // While no task runs, the operand can be read too.
    input  logic [ 8:0] operand_index,
    output logic [22:0] operand,

    // The list of terms, which a drawn challenge also enters.
    input  logic         push_term,
    input  tesla::term_t new_term,
    output tesla::term_t oldest_term,
    input  logic         list_drawn_terms,

    // The table of the drawn challenge.
    input  logic [8:0] position,
    output logic       present,
    output logic       negative
);
  localparam int SUM_BITS = KEY_BITS + 5;

  logic hashed, multiplied, subtracted, sampled, drawing, advance, sampler_ready, drawn;
  logic [9:0] hash_address, subtractor_source, subtractor_target;
  logic [KEY_PARTS*SUM_BITS-1:0] sums;
  tesla::residue_t product;
  tesla::term_t drawn_term;

  assign done = hashed || multiplied || subtracted || sampled;
  assign first_sum = sums[SUM_BITS-1:0];

  always_ff @(posedge clk) begin
    drawing <= job == tesla::HASH_COMMITMENT;
    if (idle) loaded <= 0;
    else if (load_operand || load_product || load_key) loaded <= loaded + 1;
  end

  hash_unit #(.FAST_HASH(FAST_HASH)) hashes (
      .clk, .run(hash), .job, .done(hashed), .failed,
      .in_valid, .in_ready, .in_end, .in_data, .attempt,
      .product_address(hash_address), .advance, .product,
      .out_valid(squeezed_valid), .out_ready(sampler_ready), .out_data(squeezed)
  );

  challenge_sampler sampler (
      .clk, .wipe(multiply), .run(hash && drawing), .done(sampled),
      .in_valid(squeezed_valid), .in_ready(sampler_ready), .in_data(squeezed),
      .drawn, .term(drawn_term), .position, .present, .negative
  );

  ring_multiplier #(.LANES(LANES)) dense (
      .clk, .run(multiply), .done(multiplied),
      .load_operand, .write_operand(replace_operand), .write_product(load_product || result_valid),
      .write_address(subtract ? subtractor_target : loaded[9:0]),
      .write_data(result_valid ? 27'(result) : word),
      .advance,
      .read_address(subtract ? subtractor_source : hash ? hash_address : 10'(operand_index)),
      .operand, .product
  );

  wire lists_drawn = list_drawn_terms && drawn;
  sparse_multiplier #(.BITS(KEY_BITS), .PARTS(KEY_PARTS)) sparse (
      .clk, .run(subtract), .load_key, .key_index(loaded[8:0]), .coefficient(word[KEY_BITS-1:0]),
      .push_term(push_term || lists_drawn), .new_term(lists_drawn ? drawn_term : new_term),
      .oldest_term, .valid(sum_valid), .sums
  );

  subtractor #(.SUM_BITS(SUM_BITS)) differences (
      .clk, .run(subtract), .done(subtracted),
      .sums_valid(sum_valid), .sums(sums[KEY_PARTS*SUM_BITS-1-:2*SUM_BITS]),
      .read_address(subtractor_source), .product,
      .write(result_valid), .write_address(subtractor_target), .result
  );
endmodule
