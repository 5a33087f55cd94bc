// Runs a core's steps, from step 0, with one idle cycle before each. Every unit goes back to its
// start while it is not running, so that cycle is the only reset that the units need.
module sequencer #(
    parameter int STEPS = 2
) (
    input  logic             clk,
    input  logic             reset,
    input  logic             done,     // Ignored in the idle cycle.
    input  logic [STEPS-1:0] next,     // One-hot, like the two below.
    output logic [STEPS-1:0] step,
    output logic [STEPS-1:0] running,  // `step`, or zero while idle.
    output logic             idle,
    output logic             finished
);
  assign finished = done && !idle;

  always_ff @(posedge clk) begin
    if (reset) step <= 1;
    else if (finished) step <= next;
    idle <= reset || finished;
    running <= reset || finished ? 0 : step;
  end
endmodule
