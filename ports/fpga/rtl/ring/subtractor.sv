// Takes sparse_multiplier's two sums from the two products, modulo q, and gives the results to be
// written in their place. Both of an index are done in the 19 cycles before the next sums come.
module subtractor #(
    parameter int SUM_BITS = 16  // At most 32, and a sum is at most 19q in size.
) (
    input  logic clk,
    input  logic run,
    output logic done,

    input logic                  sums_valid,
    input logic [2*SUM_BITS-1:0] sums,

    output logic            [9:0] read_address,
    input  tesla::residue_t       product,

    output logic                  write,
    output logic            [9:0] write_address,
    output tesla::residue_t       result
);
  logic [9:0] reads, writes;  // An index, and then which product.
  logic [31:0] difference;
  logic start, unused_busy;

  assign read_address  = {reads[0], reads[9:1]};
  assign write_address = {writes[0], writes[9:1]};

  wire [SUM_BITS-1:0] sum = reads[0] ? sums[SUM_BITS+:SUM_BITS] : sums[0+:SUM_BITS];
  wire subtracting = sums_valid || (write && !writes[0]);

  serial_reducer #(.STEPS(5)) reducer (
      .clk, .clear(!run), .start, .value(difference), .busy(unused_busy), .valid(write),
      .residue(result)
  );

  always_ff @(posedge clk) begin
    difference <= 32'(product) - 32'($signed(sum));
    start <= subtracting;
    if (subtracting) reads <= reads + 1;
    if (write) {done, writes} <= {done, writes} + 1;
    if (!run) {start, reads, done, writes} <= 0;
  end
endmodule
