// A table of residues in a block RAM. The first is in the lowest bits of CONTENTS.
module rom #(
    parameter int ADDRESS_BITS = 9,
    parameter logic [26*2**ADDRESS_BITS-1:0] CONTENTS = 0
) (
    input  logic                               clk,
    input  logic            [ADDRESS_BITS-1:0] address,
    output tesla::residue_t                    data
);
  logic [25:0] words[2**ADDRESS_BITS];
  initial for (int i = 0; i < 2 ** ADDRESS_BITS; i++) words[i] = CONTENTS[26*i+:26];

  always_ff @(posedge clk) data <= words[address];
endmodule
