// Key generation's test: the 19 largest magnitudes of s sum to at most U, and those of e1 and e2
// to at most L. A secret that fails it could show in z, or make signatures that do not verify.
//
// Each coefficient is passed along the sorted list of the largest so far, in 22 cycles whatever its
// value. The least of the twenty drops out.
module secret_checker (
    input  logic clk,
    input  logic run,
    output logic busy,
    output logic too_large,

    input logic        valid,
    input logic [10:0] coefficient,  // Signed.
    input logic [10:0] index         // In s, e1 and e2, end to end.
);
  logic [10:0] carried, oldest;
  logic [14:0] total;
  logic [4:0] cycle;
  logic list_is_empty, is_error, sorting;

  wire [10:0] listed = list_is_empty ? 0 : oldest;
  wire displaces = carried > listed;
  wire [14:0] bound = is_error ? 15'(tesla::ERROR_BOUND) : 15'(tesla::SECRET_BOUND);

  delay #(.WIDTH(11), .CYCLES(tesla::WEIGHT)) largest (
      .clk, .enable(sorting), .in(displaces ? carried : listed), .out(oldest)
  );

  always_ff @(posedge clk) begin
    cycle <= cycle + 1;
    if (valid) begin
      carried <= coefficient[10] ? -coefficient : coefficient;
      list_is_empty <= index[8:0] == 0;
      is_error <= index[10:9] != 0;
      if (index[8:0] == 0) total <= 0;
      cycle <= 0;
      busy <= 1;
    end else if (sorting) begin
      if (displaces) carried <= listed;
      sorting <= cycle != 5'(tesla::WEIGHT);
    end else if (busy) begin
      if (cycle == 0) begin
        total   <= total + 15'(carried);
        sorting <= 1;
      end else if (cycle == 5'(tesla::WEIGHT + 1)) begin
        total <= total - 15'(carried);
      end else begin
        if (total > bound) too_large <= 1;
        busy <= 0;
      end
    end
    if (!run) {busy, sorting, too_large} <= 0;
  end
endmodule
