// x w / 2^30 mod q, for x in [0, 2q), after 10 cycles. It takes 7 DSPs.
//
// As q = 50538 2^10 + 1, the step t = (t >> 10) - 50538 (t mod 2^10) divides t by 2^10 modulo q.
// Three of them give (x w - k q) / 2^30 for some k in [0, 2^30), which lies in (-q, q / 10).
module montgomery_multiplier (
    input  logic                   clk,
    input  logic            [26:0] x,
    input  tesla::residue_t        w,
    output tesla::residue_t        product
);
  logic [33:0] low_low;
  logic [25:0] low_high;
  logic [26:0] high_low;
  logic [18:0] high_high;
  logic [27:0] middle;
  logic [52:0] outer, whole;

  always_ff @(posedge clk) begin
    low_low <= x[16:0] * w[16:0];
    low_high <= x[16:0] * w[25:17];
    high_low <= x[26:17] * w[16:0];
    high_high <= x[26:17] * w[25:17];

    middle <= 28'(low_high) + 28'(high_low);
    outer <= {high_high, low_low};

    whole <= {outer[52:17] + 36'(middle), outer[16:0]};
  end

  for (genvar i = 0; i < 3; i++) begin : steps
    localparam int IN_BITS = 54 - 10 * i;
    localparam int OUT_BITS = i == 2 ? 27 : IN_BITS - 10;
    logic [IN_BITS-1:0] in;  // These are signed.
    logic [OUT_BITS-1:0] shifted, out;
    logic [25:0] multiple;

    if (i == 0) begin : first
      assign in = {1'b0, whole};
    end else begin : later
      assign in = steps[i-1].out;
    end

    always_ff @(posedge clk) begin
      shifted <= OUT_BITS'($signed(in[IN_BITS-1:10]));
      multiple <= in[9:0] * 16'(tesla::Q >> 10);
      out <= shifted - OUT_BITS'(multiple);
    end
  end

  always_ff @(posedge clk) product <= tesla::to_residue(steps[2].out);
endmodule
