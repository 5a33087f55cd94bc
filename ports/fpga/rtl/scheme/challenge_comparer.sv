// Looks up each term of a signature in challenge_sampler's table. Both have 19 different positions,
// so the challenges are equal if every term is there with its sign.
module challenge_comparer (
    input  logic clk,
    input  logic run,
    output logic done,
    output logic differs,

    input logic term_negative,  // Of another term in each cycle.
    input logic present,        // The answer for that term, two cycles later.
    input logic negative
);
  logic [4:0] cycle;
  logic [1:0] expected;

  assign done = cycle == 5'(tesla::WEIGHT + 2);

  always_ff @(posedge clk) begin
    expected <= {expected[0], term_negative};
    if (!done) begin
      cycle <= cycle + 1;
      if (cycle >= 2 && (!present || negative != expected[1])) differs <= 1;
    end
    if (!run) {cycle, differs} <= 0;
  end
endmodule
