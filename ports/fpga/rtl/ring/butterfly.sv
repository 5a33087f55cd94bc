// One butterfly a cycle, each of which takes 14 cycles. `twiddle` is w 2^30.
//   forward: (u + w v, u - w v)        inverse: (u + v, w (v - u))
module butterfly (
    input  logic            clk,
    input  logic            inverse,  // Stable while any butterfly is under way.
    input  tesla::residue_t u,
    input  tesla::residue_t v,
    input  tesla::residue_t twiddle,
    output tesla::residue_t low,
    output tesla::residue_t high
);
  logic [26:0] kept, kept_late, multiplicand, sum;  // In [0, 2q).
  logic [26:0] early_difference, difference;  // Signed, in (-q, q).
  tesla::residue_t twiddle_late, product;

  delay #(.WIDTH(26), .CYCLES(2)) twiddle_delay (
      .clk, .enable(1'b1), .in(twiddle), .out(twiddle_late)
  );
  delay #(.WIDTH(27), .CYCLES(11)) kept_delay (.clk, .enable(1'b1), .in(kept), .out(kept_late));
  montgomery_multiplier multiplier (.clk, .x(multiplicand), .w(twiddle_late), .product);

  wire [26:0] excess = sum - 27'(tesla::Q);

  always_ff @(posedge clk) begin
    kept <= 27'(u) + (inverse ? 27'(v) : 27'd0);
    early_difference <= 27'(v) - (inverse ? 27'(u) : 27'd0);
    multiplicand <= early_difference + 27'(tesla::Q);

    sum <= kept_late + (inverse ? 27'd0 : 27'(product));
    difference <= inverse ? 27'(product) : kept_late - 27'(product);
    low <= excess[26] ? sum[25:0] : excess[25:0];
    high <= tesla::to_residue(difference);
  end
endmodule
