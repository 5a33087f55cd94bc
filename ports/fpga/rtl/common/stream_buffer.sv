// Passes a beat a cycle, with both `in_ready` and the output in registers.
// Only valid data reaches `out_data`, so an idle source shows nothing.
module stream_buffer #(
    parameter int WIDTH = 8
) (
    input  logic             clk,
    input  logic             clear,
    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,
    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  logic [WIDTH-1:0] spare;  // Holds a beat while `in_ready` is low.
  wire has_beat = in_valid || !in_ready;

  always_ff @(posedge clk) begin
    if (in_ready) spare <= in_data;
    if (!out_valid || out_ready) begin
      if (has_beat) out_data <= in_ready ? in_data : spare;
      out_valid <= has_beat;
      in_ready  <= 1;
    end else if (in_valid) begin
      in_ready <= 0;
    end
    if (clear) begin
      out_valid <= 0;
      in_ready  <= 1;
    end
  end
endmodule
