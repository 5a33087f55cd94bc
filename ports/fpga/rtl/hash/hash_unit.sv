// Every hash of the scheme, and the 160 bytes that are kept between them.
//
//   job              input                                       output
//   SAVE_DIGEST      32 bytes of the stream                      saved as tr
//   SAVE_FRESH       32 bytes of the stream                      saved as the fresh bytes
//   HASH_SECRET      X("hardware-seed", the stream)              saved as the seed
//   HASH_KEY         X("key", the products, in 4 bytes each)     compared with tr
//   HASH_MESSAGE     X("message", tr, the stream)                saved as mu
//   HASH_MASK        SHAKE256(seed, fresh bytes, mu, attempt)    the output stream
//   HASH_COMMITMENT  X("challenge", mu, the products >> d)       the output stream
//
// The beat that closes the stream is left for the core. The last two jobs are never `done`.
module hash_unit #(
    parameter bit FAST_HASH = 0
) (
    input  logic        clk,
    input  logic        run,
    input  tesla::job_t job,     // Stable from the cycle before `run`.
    output logic        done,
    output logic        failed,  // The stream ended before 32 bytes, or tr differs.

    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,
    input  logic [7:0] attempt,

    output logic            [9:0] product_address,
    output logic                  advance,          // A product comes three advances later.
    input  tesla::residue_t       product,

    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data
);
  typedef enum logic [3:0] {
    LABEL, RECALL, STREAM, PRODUCTS, ATTEMPT, CLOSE,  // These feed the hash.
    COPY, SAVE, COMPARE, EMIT, FINISH
  } phase_t;

  // Slots of 32 bytes, in the order that the mask reads them. mu takes two.
  localparam logic [2:0] SEED = 0, FRESH = 1, MU = 2, MU_END = 3, TR = 4;

  // Each is read from its highest byte down to a closing zero, so `letter` starts at its length.
  localparam logic [2047:0] LABELS = {
    504'("postern/1/ring-tesla-2/challenge"), 8'b0,
    504'("postern/1/ring-tesla-2/message"), 8'b0,
    504'("postern/1/ring-tesla-2/key"), 8'b0,
    504'("postern/1/ring-tesla-2/hardware-seed"), 8'b0
  };

  phase_t phase, after_label, after_recall, after_close;
  logic [1:0] label;
  logic [5:0] letter;
  logic [2:0] slot;
  logic [4:0] offset;
  logic whole;  // Whether a product takes 4 bytes.
  logic [1:0] product_byte;
  logic [10:0] products_asked;
  logic [2:0] products_coming;

  (* ram_style = "distributed" *) logic [7:0] saved[160];
  wire [7:0] recalled = saved[{slot, offset}];
  wire ends_slot = offset == 31;

  logic feed_valid, feed_ready, squeezed;
  logic [7:0] feed;
  wire fed = feed_valid && feed_ready;
  wire [31:0] product_word = 32'(product);

  shake256 #(.FAST_HASH(FAST_HASH)) shake (
      .clk, .clear(!run), .in_valid(feed_valid), .in_ready(feed_ready), .in_end(phase == CLOSE),
      .in_data(feed), .out_valid(squeezed), .out_ready(phase != EMIT || out_ready), .out_data
  );

  always_comb begin
    case (phase)
      LABEL: {feed_valid, feed} = {1'b1, LABELS[{label, letter, 3'b0}+:8]};
      RECALL: {feed_valid, feed} = {1'b1, recalled};
      STREAM: {feed_valid, feed} = {in_valid && !in_end, in_data};
      PRODUCTS: begin
        feed_valid = products_coming[2];
        feed = whole ? product_word[8*product_byte+:8] : 8'(product >> tesla::DROPPED_BITS);
      end
      default: {feed_valid, feed} = {phase == ATTEMPT || phase == CLOSE, attempt};
    endcase
  end

  wire copying = run && phase == COPY && in_valid && !in_end;
  wire saving = run && phase == SAVE && squeezed;
  wire next_product = feed_ready && (!whole || product_byte == 3);

  assign in_ready = run && !in_end && (phase == COPY || (phase == STREAM && feed_ready));
  assign out_valid = run && phase == EMIT && squeezed;
  assign product_address = products_asked[9:0];
  assign advance = phase != PRODUCTS || next_product;
  assign done = phase == FINISH;

  always_ff @(posedge clk) begin
    if (copying || saving) saved[{slot, offset}] <= phase == COPY ? in_data : out_data;

    case (phase)
      LABEL:
      if (feed_ready) begin
        letter <= letter - 1;
        if (letter == 0) phase <= after_label;
      end
      RECALL:
      if (feed_ready) begin
        {slot, offset} <= {slot, offset} + 1;
        if (ends_slot && slot >= MU_END) begin
          phase <= after_recall;
          slot  <= MU;
        end
      end
      STREAM: if (in_valid && in_end) phase <= CLOSE;
      PRODUCTS: begin
        if (feed_ready) product_byte <= product_byte + 1;
        if (next_product) begin
          products_asked  <= products_asked + 1;
          products_coming <= {products_coming[1:0], !products_asked[10]};
          if (products_coming[2:1] == 2'b10) phase <= CLOSE;
        end
      end
      ATTEMPT: if (fed) phase <= CLOSE;
      CLOSE: if (fed) phase <= after_close;
      COPY:
      if (in_valid) begin
        offset <= offset + 1;
        failed <= in_end;
        if (in_end || ends_slot) phase <= FINISH;
      end
      SAVE, COMPARE:
      if (squeezed) begin
        {slot, offset} <= {slot, offset} + 1;
        if (phase == COMPARE && out_data != recalled) failed <= 1;
        if (ends_slot && slot != MU) phase <= FINISH;
      end
      default: ;
    endcase

    if (!run) begin
      {offset, product_byte, products_asked, products_coming, failed} <= 0;
      whole <= job == tesla::HASH_KEY;
      phase <= LABEL;
      case (job)
        tesla::SAVE_DIGEST: begin
          phase <= COPY;
          slot  <= TR;
        end
        tesla::SAVE_FRESH: begin
          phase <= COPY;
          slot  <= FRESH;
        end
        tesla::HASH_SECRET: begin
          {label, letter, slot} <= {2'd0, 6'd36, SEED};
          after_label <= STREAM;
          after_close <= SAVE;
        end
        tesla::HASH_KEY: begin
          {label, letter, slot} <= {2'd1, 6'd26, TR};
          after_label <= PRODUCTS;
          after_close <= COMPARE;
        end
        tesla::HASH_MESSAGE: begin
          {label, letter, slot} <= {2'd2, 6'd30, TR};
          after_label <= RECALL;
          after_recall <= STREAM;
          after_close <= SAVE;
        end
        tesla::HASH_MASK: begin
          phase <= RECALL;
          slot <= SEED;
          after_recall <= ATTEMPT;
          after_close <= EMIT;
        end
        default: begin
          {label, letter, slot} <= {2'd3, 6'd32, MU};
          after_label <= RECALL;
          after_recall <= PRODUCTS;
          after_close <= EMIT;
        end
      endcase
    end
  end
endmodule
