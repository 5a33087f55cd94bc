// Packs the 512 codes of z, of 23 bits each, into 1,472 bytes.
module response_writer (
    input  logic clk,
    input  logic run,
    output logic done,

    output logic [ 8:0] index,
    input  logic [22:0] code,   // Three cycles later.

    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data
);
  logic [6:0] left_over;  // The top of the code before.
  logic [4:0] offset;  // Of the next byte in `window`.
  logic [1:0] cycles_left;  // Until `code` is that of `index`.
  wire [29:0] window = {code, left_over};

  assign out_valid = run && cycles_left == 0 && !done;
  assign out_data  = window[offset+:8];

  always_ff @(posedge clk) begin
    if (cycles_left != 0) cycles_left <= cycles_left - 1;
    if (out_valid && out_ready) begin
      if (offset < 15) begin
        offset <= offset + 8;
      end else begin
        offset <= offset - 15;
        left_over <= code[22:16];
        {done, index} <= {done, index} + 1;
        cycles_left <= 3;
      end
    end
    if (!run) begin
      {done, index} <= 0;
      offset <= 7;
      cycles_left <= 3;
    end
  end
endmodule
