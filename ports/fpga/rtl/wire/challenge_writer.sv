// Walks challenge_sampler's table, and writes the gaps between terms in the Rice code: a zero for
// each 16 positions, a one, the other 4 bits, and the sign. Zeros fill the last byte.
module challenge_writer (
    input  logic clk,
    input  logic run,
    output logic done,

    output logic [8:0] position,
    input  logic       present,   // Two cycles later, like the next.
    input  logic       negative,

    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data
);
  logic [1:0] cycles_left;  // Until the table has answered.
  logic [3:0] gap;
  logic [4:0] terms;
  logic [5:0] code;
  logic [2:0] code_bits, byte_bits;

  wire all_found = terms == 5'(tesla::WEIGHT);
  wire writing = code_bits != 0 || (all_found && byte_bits != 0);
  assign done = all_found && !writing && !out_valid;

  always_ff @(posedge clk) begin
    if (cycles_left != 0) cycles_left <= cycles_left - 1;
    if (out_valid) begin
      out_valid <= !out_ready;
    end else if (writing) begin
      {code, out_data} <= {code, out_data} >> 1;
      if (code_bits != 0) code_bits <= code_bits - 1;
      {out_valid, byte_bits} <= 4'(byte_bits) + 1;
    end else if (cycles_left == 0 && !all_found) begin
      position <= position + 1;
      cycles_left <= 2;
      if (present) begin
        code <= {negative, gap, 1'b1};
        code_bits <= 6;
        terms <= terms + 1;
        gap <= 0;
      end else begin
        code_bits <= 3'(gap == 15);
        gap <= gap + 1;
      end
    end
    if (!run) begin
      {position, gap, terms, code, code_bits, byte_bits, out_valid} <= 0;
      cycles_left <= 2;
    end
  end
endmodule
