// Cuts a byte stream into words of 9 to 32 bits, lowest bit first, at up to a byte a cycle.
// It takes the bytes of COUNT words and no more, or has no limit if COUNT is 0.
module word_reader #(
    parameter int BITS  = 23,
    parameter int COUNT = 512
) (
    input  logic clk,
    input  logic run,
    output logic full,  // It has all its bytes.
    output logic busy,  // A word is yet to leave.

    input logic       take,  // Never while it is full.
    input logic [7:0] data,

    output logic            valid,
    output logic [BITS-1:0] word
);
  logic [BITS+6:0] window;  // The newest byte is on top.
  logic [4:0] missing;  // Bits of the next word, less one.
  logic [2:0] offset;
  logic [10:0] count;
  logic complete;

  wire completes = take && missing < 8;
  assign busy = complete || valid;

  always_ff @(posedge clk) begin
    if (take) begin
      window  <= {data, window[BITS+6:8]};
      missing <= completes ? missing + 5'(BITS - 8) : missing - 8;
    end
    if (completes) begin
      count <= count + 1;
      full  <= COUNT != 0 && count == 11'(COUNT - 1);
    end
    offset <= missing[2:0];
    complete <= completes;
    valid <= complete;
    word <= BITS'(window >> offset);
    if (!run) begin
      {count, full, complete, valid} <= 0;
      missing <= 5'(BITS - 1);
    end
  end
endmodule
