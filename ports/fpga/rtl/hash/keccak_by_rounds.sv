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
  logic [1599:0] state, next_state;
  logic [4:0] round;
  logic [63:0] iota;
  round_constant constants (.round, .constant(iota));

  for (genvar x = 0; x < 5; x++) begin : columns
    wire [63:0] parity = state[64*x+:64] ^ state[64*(x+5)+:64] ^ state[64*(x+10)+:64]
        ^ state[64*(x+15)+:64] ^ state[64*(x+20)+:64];
  end

  for (genvar i = 0; i < 25; i++) begin : theta_rho
    localparam int BY = keccak::rotation(i);
    wire [63:0] right = columns[(i+1)%5].parity;
    wire [63:0] mixed = state[64*i+:64] ^ columns[(i+4)%5].parity ^ {right[62:0], right[63]};
    wire [63:0] lane = mixed << BY | mixed >> (64 - BY);
  end

  for (genvar i = 0; i < 25; i++) begin : pi_chi_iota
    localparam int A = keccak::source(i % 5, i / 5);
    localparam int B = keccak::source(i % 5 + 1, i / 5);
    localparam int C = keccak::source(i % 5 + 2, i / 5);
    assign next_state[64*i+:64] =
        theta_rho[A].lane ^ (~theta_rho[B].lane & theta_rho[C].lane) ^ (i == 0 ? iota : 0);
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
