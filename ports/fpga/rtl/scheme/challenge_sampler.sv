// Draws a challenge from the hash: 16-bit words give positions and signs, and repeats are skipped.
// It marks the terms in a table of all positions, which can then be read in order, with no sort.
module challenge_sampler (
    input  logic clk,
    input  logic wipe,  // For at least 512 cycles before each run.
    input  logic run,
    output logic done,

    input  logic       in_valid,
    output logic       in_ready,
    input  logic [7:0] in_data,

    output logic         drawn,
    output tesla::term_t term,

    // While it neither runs nor wipes. The answer takes two cycles.
    input  logic [8:0] position,
    output logic       present,
    output logic       negative
);
  typedef enum logic [1:0] {LOW_BYTE, HIGH_BYTE, LOOK_UP, DECIDE} phase_t;
  phase_t phase;
  logic [4:0] count;
  logic [8:0] place;
  logic minus;
  (* ram_style = "distributed" *) logic [1:0] marks[512];

  assign term = {minus, place};
  assign done = count == 5'(tesla::WEIGHT);
  assign in_ready = phase == LOW_BYTE || phase == HIGH_BYTE;
  assign drawn = phase == DECIDE && !present;
  wire [1:0] mark = marks[place];

  always_ff @(posedge clk) begin
    if (wipe || drawn) marks[place] <= {!wipe, minus};
    {present, negative} <= mark;

    if (!run) begin
      place <= wipe ? place + 1 : position;
      phase <= LOW_BYTE;
      count <= 0;
    end else begin
      case (phase)
        LOW_BYTE: begin
          place[7:0] <= in_data;
          if (in_valid && !done) phase <= HIGH_BYTE;
        end
        HIGH_BYTE: begin
          {minus, place[8]} <= {in_data[7], in_data[0]};
          if (in_valid) phase <= LOOK_UP;
        end
        LOOK_UP: phase <= DECIDE;
        default: begin
          if (drawn) count <= count + 1;
          phase <= LOW_BYTE;
        end
      endcase
    end
  end
endmodule
