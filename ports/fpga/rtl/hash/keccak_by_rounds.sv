// The fast sponge: a round a cycle. Bytes pass through the rate as through a ring, so a block takes
// 136 cycles to move and 24 to permute.
module keccak_by_rounds (
    input  logic       clk,
    input  logic       clear,
    output logic       ready,
    input  logic       step,        // Takes `out_byte`, and adds `in_byte` in its place.
    input  logic       ends_block,  // With `step`.
    input  logic [7:0] in_byte,
    output logic [7:0] out_byte
);
  logic [1599:0] state, mixed, next_state;
  logic [4:0] round;
  logic [63:0] iota;
  round_constant constants (.round, .constant(iota));

  theta first_step (.state, .mixed);

  for (genvar i = 0; i < 25; i++) begin : rho
    localparam int BY = keccak::rotation(i);
    wire [63:0] lane = mixed[64*i+:64] << BY | mixed[64*i+:64] >> (64 - BY);
  end

  for (genvar i = 0; i < 25; i++) begin : pi_chi_iota
    localparam int A = keccak::source(i % 5, i / 5);
    localparam int B = keccak::source(i % 5 + 1, i / 5);
    localparam int C = keccak::source(i % 5 + 2, i / 5);
    assign next_state[64*i+:64] =
        rho[A].lane ^ (~rho[B].lane & rho[C].lane) ^ (i == 0 ? iota : 0);
  end

  assign out_byte = state[7:0];

  always_ff @(posedge clk) begin
    if (clear) begin
      state <= 0;
      round <= 0;
      ready <= 1;
    end else if (!ready) begin
      state <= next_state;
      round <= round == 23 ? 0 : round + 1;
      ready <= round == 23;
    end else if (step) begin
      state[1087:0] <= {out_byte ^ in_byte, state[1087:8]};
      ready <= !ends_block;
    end
  end
endmodule
