// Keccak's theta on a whole state. It is mapped apart, since Yosys otherwise copies its sums into
// the wide LUTs of chi, which takes thousands more.
(* keep_hierarchy *)
module theta (
    input  logic [1599:0] state,
    output logic [1599:0] mixed
);
  for (genvar x = 0; x < 5; x++) begin : columns
    wire [63:0] parity = state[64*x+:64] ^ state[64*(x+5)+:64] ^ state[64*(x+10)+:64]
        ^ state[64*(x+15)+:64] ^ state[64*(x+20)+:64];
  end

  for (genvar i = 0; i < 25; i++) begin : lanes
    wire [63:0] right = columns[(i+1)%5].parity;
    assign mixed[64*i+:64] = state[64*i+:64] ^ columns[(i+4)%5].parity ^ {right[62:0], right[63]};
  end
endmodule
