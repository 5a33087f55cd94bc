// The slides' column-wise schoolbook product, for LANES coefficients of a1 y or a2 y at a time.
//
// At step j, every lane gets a[j], and lane l gets y[first + l - j] from the lane before it.
// The steps from -LANES to -1 have a = 0. They fill the lanes with y, and drain the last sums into
// a queue, from which they are reduced while the next are formed.
module lane_multiplier #(
    parameter int LANES = 1
) (
    input  logic clk,
    input  logic run,
    output logic done,

    output logic [ 8:0] operand_address,
    input  logic [22:0] operand,          // Two cycles later.

    output logic                  write,
    output logic            [9:0] write_address,
    output tesla::residue_t       product
);
  logic [9:0] step;  // j, which is negative if its top bit is set.
  logic [9:0] first, factor_address;
  logic [2:0] wrapped;  // x^n = -1. This and `priming` have a bit for each stage.
  logic [6:0] priming;
  tesla::residue_t stored_factor, factor, a;
  logic [27:0] three_a;
  logic [23*LANES-1:0] ys;
  logic [58*LANES+57:0] sums;

  rom #(.ADDRESS_BITS(10), .CONTENTS(tables::FACTORS)) factors (
      .clk, .address(factor_address), .data(stored_factor)
  );

  always_ff @(posedge clk) begin
    step <= step == 511 ? 10'(-LANES) : step + 1;
    if (step == 511) first <= first + 10'(LANES);
    priming <= {priming[5:0], step[9]};
    if (!run) begin
      step <= 10'(-LANES);
      first <= 0;
      priming <= '1;
    end

    {wrapped[0], operand_address} <= 10'(first[8:0]) - step;
    wrapped[2:1] <= wrapped[1:0];
    factor_address <= {first[9], step[8:0]};
    factor <= priming[1] ? 0 : stored_factor;

    a <= factor;
    three_a <= 28'(factor) + 28'({factor, 1'b0});
    ys <= ys << 23;
    ys[22:0] <= (operand ^ {23{wrapped[2]}}) + 23'(wrapped[2]);
  end

  wire draining = priming[6];
  assign sums[58*LANES+:58] = 0;
  for (genvar l = 0; l < LANES; l++) begin : lanes
    lane multiply_add (
        .clk, .a, .three_a, .y(ys[23*l+:23]), .draining,
        .next_sum(sums[58*(l+1)+:58]), .sum(sums[58*l+:58])
    );
  end

  // Eight sums take 280 cycles to reduce, so the queue is empty before the next come.
  (* ram_style = "distributed" *) logic [57:0] queue[8];
  logic [3:0] queued, taken;
  logic has_sums, reducing, start_reducing;

  serial_reducer #(.STEPS(31)) reducer (
      .clk, .clear(!run), .start(start_reducing), .value(queue[taken[2:0]]), .busy(reducing),
      .valid(write), .residue(product)
  );

  always_ff @(posedge clk) begin
    if (!draining) has_sums <= 1;
    if (draining && has_sums) begin
      queue[queued[2:0]] <= sums[57:0];
      queued <= queued + 1;
    end
    start_reducing <= queued != taken && !reducing && !start_reducing;
    if (start_reducing) taken <= taken + 1;
    if (write) {done, write_address} <= {done, write_address} + 1;
    if (!run) {has_sums, queued, taken, start_reducing, done, write_address} <= 0;
  end
endmodule
