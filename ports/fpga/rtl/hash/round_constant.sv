// What iota adds to lane 0 in a round.
module round_constant (
    input  logic [ 4:0] round,
    output logic [63:0] constant
);
  localparam logic [255:0] BITS = keccak::iota_bits(24);
  wire [6:0] bits = BITS[{round, 3'b0}+:7];

  always_comb begin
    constant = 0;
    for (int j = 0; j < 7; j++) constant[2**j-1] = bits[j];
  end
endmodule
