// Reduces a value in [-q 2^STEPS, q 2^STEPS) modulo q, by non-restoring division at a bit a cycle.
// The residue is `valid` STEPS + 2 cycles after `start`, whatever the value.
module serial_reducer #(
    parameter int STEPS = 5
) (
    input  logic                         clk,
    input  logic                         clear,
    input  logic                         start,
    input  logic            [26+STEPS:0] value,
    output logic                         busy,
    output logic                         valid,
    output tesla::residue_t              residue
);
  localparam int COUNT_BITS = $clog2(STEPS + 1);

  logic [26:0] remainder;  // In [-q, q).
  logic [STEPS-1:0] rest;
  logic [COUNT_BITS-1:0] steps_left;
  wire negative = remainder[26];

  always_ff @(posedge clk) begin
    if (start) begin
      {remainder, rest} <= value;
      steps_left <= COUNT_BITS'(STEPS);
    end else begin
      remainder <= {remainder[25:0], rest[STEPS-1]} + (negative ? 27'(tesla::Q) : 27'(-tesla::Q));
      rest <= rest << 1;
      steps_left <= steps_left - 1;
    end
    busy <= !clear && (start || (busy && steps_left != 0));
    valid <= !clear && busy && steps_left == 0;
    residue <= tesla::to_residue(remainder);
  end
endmodule
