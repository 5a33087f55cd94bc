// The order of ntt_multiplier's work: 9 forward layers on polynomial 1, its pointwise products into
// polynomials 0 and 1, and 9 inverse layers on both. Each pass waits until the last has drained.
module ntt_schedule (
    input  logic       clk,
    input  logic       run,
    input  logic       drained,
    output logic       done,
    output logic       pointwise,
    output logic       inverse,      // Also set while `pointwise` is.
    // One butterfly:
    output logic       valid,
    output logic       polynomial,
    output logic [7:0] low_row,      // An index without its lowest bit.
    output logic [7:0] high_row,
    output logic       high_bank,    // The parity of the higher index.
    output logic [9:0] table_index
);
  logic issuing;
  logic [9:0] count;
  logic [3:0] layer;  // The two indices differ in this bit.

  wire [7:0] pair = count[7:0];
  wire [7:0] below = ~(8'hff << layer);
  wire [7:0] row = (pair & ~below) | (pair & below) >> 1;
  wire [7:0] row_span = 8'((9'd1 << layer) >> 1);
  // The inverse reads each layer's twiddles backwards.
  wire [8:0] twiddle = {1'b1, inverse ? ~pair : pair} >> layer;
  wire ends_pass = &{count[9] || !pointwise, count[8] || !inverse, pair};

  always_ff @(posedge clk) begin
    valid <= issuing;
    polynomial <= pointwise ? count[9] : count[8] || !inverse;
    low_row <= row;
    high_row <= pointwise ? count[8:1] : row | row_span;
    high_bank <= pointwise ? ^count[8:0] : !(^pair);
    table_index <= pointwise ? count : 10'(twiddle);

    count <= issuing ? count + 1 : 0;
    if (ends_pass) issuing <= 0;
    if (drained) begin
      issuing <= 1;
      if (pointwise) pointwise <= 0;
      else if (inverse && layer == 8) {done, issuing} <= 2'b10;
      else if (inverse) layer <= layer + 1;
      else if (layer == 0) {pointwise, inverse} <= 2'b11;
      else layer <= layer - 1;
    end

    if (!run) begin
      {done, pointwise, inverse, valid, count} <= 0;
      issuing <= 1;
      layer <= 8;
    end
  end
endmodule
