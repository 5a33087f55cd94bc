// The small sponge: a slice of 25 bits a cycle, and 1,609 cycles a block.
//
// Each lane is a delay line, and rho is a choice between two of its taps. A pass over the slices
// does rho, pi, chi and iota of one round, and theta of the next. It starts with slice 63 as well
// as ending with it, since theta needs that slice's parities for slice 0.
//
// The pass that ends round 23 is the exchange: before its theta, it adds the block buffer to the
// state, or copies the state there. Bytes move through the buffer during the other 23 passes.
module keccak_by_slices (
    input  logic       clk,
    input  logic       clear,
    input  logic       squeezing,   // Rises after the step that ends the last block of input.
    output logic       ready,
    input  logic       step,        // Takes `out_byte` if squeezing, and gives `in_byte` if not.
    input  logic       ends_block,  // With `step`.
    input  logic [7:0] in_byte,
    output logic [7:0] out_byte
);
  localparam int RATE = 17;  // In lanes.

  logic passing;
  logic [4:0] round;
  logic [6:0] tick;  // Slice z is read at tick z + 1, is in `rotated` at z + 2, `mixed` at z + 3.
  logic exchange_due, holds_input, state_is_zero;
  logic [7:0] entering;
  logic [3:0] bits_left;  // Of `entering`, less one: negative when it is empty.
  wire moving_byte = !bits_left[3];
  logic moving_slices, adding_block, adding_top;

  assign ready = !exchange_due && !moving_byte;

  always_ff @(posedge clk) begin
    entering <= step ? in_byte : entering >> 1;
    if (step) bits_left <= 7;
    else if (moving_byte) bits_left <= bits_left - 1;
    if (step && ends_block) begin
      exchange_due <= 1;
      holds_input  <= !squeezing;
    end

    adding_top <= tick == 0;
    adding_block <= round == 23 && holds_input;
    moving_slices <= round == 23 && tick != 0 && tick <= 64;

    if (!passing) begin
      passing <= exchange_due && !moving_byte;
    end else if (tick != 66) begin
      tick <= tick + 1;
    end else begin
      tick <= 0;
      round <= round == 23 ? 0 : round + 1;
      passing <= round != 22;
      if (round == 23) begin
        state_is_zero <= 0;
        holds_input   <= 0;
        exchange_due  <= holds_input && squeezing;
      end
    end

    if (clear) begin
      {passing, tick, exchange_due, moving_slices} <= 0;
      round <= 23;
      bits_left <= '1;
      state_is_zero <= 1;
    end
  end

  logic [24:0] rotated, chi, mixed;
  logic [4:0] parity, last_parity;
  logic [RATE:0] block_ends;  // The buffer's lanes form one chain while a byte moves.
  logic [63:0] constant;
  logic iota;
  round_constant constants (.round, .constant);
  wire [63:0] constant_by_tick = {constant[62:0], constant[63]};

  assign block_ends[RATE] = entering[0];
  assign parity = mixed[4:0] ^ mixed[9:5] ^ mixed[14:10] ^ mixed[19:15] ^ mixed[24:20];

  always_ff @(posedge clk) begin
    iota <= constant_by_tick[tick[5:0]];
    last_parity <= parity;
  end

  for (genvar i = 0; i < 25; i++) begin : lanes
    localparam int BY = keccak::rotation(i);
    localparam int A = keccak::source(i % 5, i / 5);
    localparam int B = keccak::source(i % 5 + 1, i / 5);
    localparam int C = keccak::source(i % 5 + 2, i / 5);
    localparam logic [63:0] WRAPS = {64{1'b1}} >> (63 - BY);  // By tick.

    wire theta = mixed[i] ^ parity[(i+4)%5] ^ last_parity[(i+1)%5];
    logic near, far;
    delay #(.CYCLES(BY + 1)) to_near (.clk, .enable(passing), .in(theta), .out(near));
    delay #(.CYCLES(64)) to_far (.clk, .enable(passing), .in(near), .out(far));
    always_ff @(posedge clk) rotated[i] <= !tick[6] && WRAPS[tick[5:0]] ? near : far;
    assign chi[i] = !state_is_zero && (rotated[A] ^ (!rotated[B] && rotated[C]) ^ (i == 0 && iota));

    if (i < RATE) begin : rate
      logic [63:0] block;
      assign block_ends[i] = block[0];
      always_ff @(posedge clk) begin
        if (moving_byte || moving_slices)
          block <= {moving_byte ? block_ends[i+1] : chi[i], block[63:1]};
        mixed[i] <= chi[i] ^ (adding_block && (adding_top ? block[63] : block_ends[i]));
      end
      if (i == 0) begin : first
        assign out_byte = block[7:0];
      end
    end else begin : capacity
      always_ff @(posedge clk) mixed[i] <= chi[i];
    end
  end
endmodule
