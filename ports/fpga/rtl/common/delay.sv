// Gives what went in CYCLES enabled cycles ago. It has no reset, so it fits shift-register LUTs.
module delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1
) (
    input  logic             clk,
    input  logic             enable,
    input  logic [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);
  logic [WIDTH*CYCLES-1:0] line;
  assign out = line[WIDTH*CYCLES-1-:WIDTH];

  if (CYCLES == 1) begin : single
    always_ff @(posedge clk) if (enable) line <= in;
  end else begin : several
    always_ff @(posedge clk) if (enable) line <= {line[WIDTH*(CYCLES-1)-1:0], in};
  end
endmodule
