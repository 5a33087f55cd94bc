// Reads what challenge_writer writes, at a bit a cycle, and takes no byte that it does not need.
// It fails on a position past 511, on padding that is set, and if the stream ends early.
module challenge_reader (
    input  logic clk,
    input  logic run,
    output logic done,
    output logic failed,

    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,

    output logic         valid,
    output tesla::term_t term
);
  logic [7:0] bits;
  logic [3:0] bits_left;
  logic [5:0] field;  // One-hot: the unary part, the 4 low bits of the gap, the sign.
  logic [9:0] position;
  logic [4:0] terms;

  wire all_read = terms == 5'(tesla::WEIGHT);
  wire reading = !done && !all_read;
  wire [4:0] stride = field[0] ? {!bits[0], 4'b0} : field[5] ? 1 : bits[0] ? 5'(field[4:1]) : 0;

  assign in_ready = run && reading && bits_left == 0 && !in_end;
  assign valid = run && reading && bits_left != 0 && field[5];
  assign term = {bits[0], position[8:0]};

  always_ff @(posedge clk) begin
    if (reading) begin
      if (bits_left != 0) begin
        bits <= bits >> 1;
        bits_left <= bits_left - 1;
        position <= position + 10'(stride);
        if (bits[0] || !field[0]) field <= {field[4:0], field[5]};
        if (field[5]) terms <= terms + 1;
        if (position[9]) {done, failed} <= 2'b11;
      end else if (in_valid) begin
        bits <= in_data;
        bits_left <= 8;
        if (in_end) {done, failed} <= 2'b11;
      end
    end else if (!done) begin
      {done, failed} <= {1'b1, bits != 0};
    end
    if (!run) begin
      {bits_left, position, terms, done, failed} <= 0;
      field <= 1;
    end
  end
endmodule
