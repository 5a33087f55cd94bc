// Forms z = y + s c, and tests z and w = v - e c. A failure only sets a flag, so a rejected attempt
// takes as long as a kept one.
module responder (
    input  logic clk,
    input  logic run,
    output logic rejected,

    input logic        sum_valid,
    input logic [22:0] mask,       // Signed, like the next.
    input logic [15:0] sum,

    output logic        code_valid,
    output logic [22:0] code,        // z + B - U, as a signature stores it.

    input logic            w_valid,
    input tesla::residue_t w
);
  logic response_valid;
  logic [23:0] response, shifted;  // A negative `shifted` reads as over 2^23.
  assign code = shifted[22:0];

  wire [22:0] dropped = w[22:0];
  wire is_short = shifted <= 24'(2 * tesla::RESPONSE_BOUND);
  wire rounds_safely = dropped >= 23'(tesla::ERROR_BOUND)
      && dropped < 23'(2 ** tesla::DROPPED_BITS - tesla::ERROR_BOUND)
      && w < 26'(tesla::Q - tesla::ERROR_BOUND);

  always_ff @(posedge clk) begin
    response <= 24'($signed(mask)) + 24'($signed(sum));
    shifted <= response + 24'(tesla::RESPONSE_BOUND);
    {code_valid, response_valid} <= {response_valid, sum_valid};
    if ((code_valid && !is_short) || (w_valid && !rounds_safely)) rejected <= 1;
    if (!run) {code_valid, response_valid, rejected} <= 0;
  end
endmodule
