// Adds a y to a sum, four cycles after it is given them. Two DSPs take the top 18 bits of y, and
// logic takes the other five. 512 products stay under q 2^31 in size, so none is reduced.
module lane (
    input  logic                   clk,
    input  tesla::residue_t        a,
    input  logic            [27:0] three_a,
    input  logic            [22:0] y,         // Signed.
    input  logic                   draining,  // Takes `next_sum` in place of its own.
    input  logic            [57:0] next_sum,
    output logic            [57:0] sum
);
  function automatic logic [27:0] a_times(input logic [1:0] digit);
    a_times = digit[1] ? (digit[0] ? three_a : {1'b0, a, 1'b0}) : (digit[0] ? 28'(a) : 28'd0);
  endfunction

  logic signed [34:0] low_a;
  logic signed [26:0] high_a;
  logic [27:0] by_bits_32;
  logic [30:0] by_bits_410, by_low_y;
  logic [43:0] by_high_y;
  logic [48:0] product;

  always_ff @(posedge clk) begin
    low_a <= $signed({1'b0, a[16:0]}) * $signed(y[22:5]);
    high_a <= $signed({1'b0, a[25:17]}) * $signed(y[22:5]);
    by_bits_32 <= a_times(y[3:2]);
    by_bits_410 <= 31'(a_times(y[1:0])) + (y[4] ? 31'({a, 4'b0}) : 31'd0);

    by_high_y <= {high_a + 27'($signed(low_a[34:17])), low_a[16:0]};
    by_low_y <= by_bits_410 + 31'({by_bits_32, 2'b0});

    product <= {by_high_y + 44'(by_low_y[30:5]), by_low_y[4:0]};

    sum <= 58'($signed(product)) + (draining ? next_sum : sum);
  end
endmodule
