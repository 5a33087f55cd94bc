// SHAKE256 on byte streams. It absorbs until a beat with `in_end`, pads, and then gives bytes
// until `clear`.
module shake256 #(
    parameter bit FAST_HASH = 0
) (
    input  logic       clk,
    input  logic       clear,
    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,
    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data
);
  logic waiting, ended, ready, has_room, squeezing, padding, ends_block;
  logic [7:0] data, offset, squeezed;

  // The closing beat stays in this buffer, and stands for each byte of padding.
  stream_buffer #(.WIDTH(9)) input_buffer (
      .clk, .clear, .in_valid, .in_ready, .in_data({in_end, in_data}),
      .out_valid(waiting), .out_ready(ready && !ended), .out_data({ended, data})
  );
  stream_buffer output_buffer (
      .clk, .clear, .in_valid(squeezing && ready), .in_ready(has_room), .in_data(squeezed),
      .out_valid, .out_ready, .out_data
  );

  wire step = ready && waiting && has_room;
  // Padding is 0x1f, zeros, and the top bit of the block's last byte.
  wire [7:0] pad = {ends_block && !squeezing, 2'b0, {5{!padding}}};
  wire [7:0] in_byte = ended ? pad : data;

  // The state is large, so its reset gets a register. The first byte takes as long to reach it.
  logic clear_state;

  always_ff @(posedge clk) begin
    clear_state <= clear;
    if (clear) begin
      {offset, ends_block, padding, squeezing} <= 0;
    end else if (step) begin
      offset <= ends_block ? 0 : offset + 1;
      ends_block <= offset == 134;
      padding <= ended;
      if (ended && ends_block) squeezing <= 1;
    end
  end

  if (FAST_HASH) begin : fast
    keccak_by_rounds sponge (
        .clk, .clear(clear_state), .ready, .step, .ends_block, .in_byte, .out_byte(squeezed)
    );
  end else begin : compact
    keccak_by_slices sponge (
        .clk, .clear(clear_state), .squeezing, .ready, .step, .ends_block, .in_byte,
        .out_byte(squeezed)
    );
  end
endmodule
