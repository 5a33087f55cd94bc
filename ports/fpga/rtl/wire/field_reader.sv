// Reads COUNT words from a request. It fails if one is over LARGEST, or if the request ends first.
module field_reader #(
    parameter int BITS = 23,
    parameter int COUNT = 512,
    parameter int LARGEST = 0
) (
    input  logic clk,
    input  logic run,
    output logic done,
    output logic failed,

    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,

    output logic            valid,
    output logic [BITS-1:0] word
);
  logic full, busy;
  assign in_ready = run && !full && !in_end;
  wire cut = in_valid && in_end && !full;

  word_reader #(.BITS(BITS), .COUNT(COUNT)) words (
      .clk, .run, .full, .busy, .take(in_valid && in_ready), .data(in_data), .valid, .word
  );

  always_ff @(posedge clk) begin
    done   <= run && (full || cut) && !busy;
    failed <= run && (failed || cut || (valid && word > BITS'(LARGEST)));
  end
endmodule
