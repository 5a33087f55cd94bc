// Holds the key's PARTS polynomials side by side, and the 19 terms of a challenge. It gives one
// coefficient of each polynomial times the challenge every 19 cycles, unreduced and from index 0.
// Its addresses follow the challenge, which is public.
module sparse_multiplier #(
    parameter int BITS  = 11,  // Of a signed coefficient.
    parameter int PARTS = 3
) (
    input logic clk,
    input logic run,

    // The polynomials come one after another, with at least 3 cycles for each coefficient.
    input logic            load_key,
    input logic [     8:0] key_index,
    input logic [BITS-1:0] coefficient,

    input  logic         push_term,
    input  tesla::term_t new_term,
    output tesla::term_t oldest_term,

    output logic                      valid,
    output logic [PARTS*(BITS+5)-1:0] sums    // Signed. They hold until the next are valid.
);
  localparam int SUM_BITS = BITS + 5;

  logic [4:0] term_count;
  logic [8:0] index, address;
  logic finished;
  logic [2:0] negate, first_term;  // These have a bit for each stage.
  logic [3:0] last_term;
  logic [PARTS*BITS-1:0] stored;

  delay #(.WIDTH(10), .CYCLES(tesla::WEIGHT)) terms (
      .clk, .enable(push_term || (run && !finished)), .in(run ? oldest_term : new_term),
      .out(oldest_term)
  );
  ram #(.WIDTH(PARTS * BITS)) key (
      .clk, .write(load_key), .write_address(address),
      .write_data({coefficient, stored[PARTS*BITS-1:BITS]}),
      .read(1'b1), .read_address(address), .read_data(stored)
  );

  wire [9:0] distance = 10'(index) - 10'(oldest_term.position);  // x^n = -1 if it is negative.
  wire ends_sum = term_count == 5'(tesla::WEIGHT - 1);

  always_ff @(posedge clk) begin
    if (!finished) term_count <= ends_sum ? 0 : term_count + 1;
    if (ends_sum) {finished, index} <= {finished, index} + 1;
    address <= run ? distance[8:0] : key_index;
    negate <= {negate[1:0], oldest_term.negative ^ distance[9]};
    last_term <= {last_term[2:0], ends_sum};
    first_term <= {first_term[1:0], term_count == 0};
    valid <= last_term[3];
    if (!run) {term_count, finished, index, last_term, valid} <= 0;
  end

  for (genvar p = 0; p < PARTS; p++) begin : parts
    logic [BITS-1:0] addend;
    logic [SUM_BITS-1:0] sum;
    always_ff @(posedge clk) begin
      addend <= stored[p*BITS+:BITS] ^ {BITS{negate[1]}};
      sum <= SUM_BITS'($signed(addend)) + (first_term[2] ? 0 : sum) + SUM_BITS'(negate[2]);
      if (last_term[3]) sums[p*SUM_BITS+:SUM_BITS] <= sum;
    end
  end
endmodule
