// Holds two polynomials, and turns (anything, y) into (a1 y, a2 y), at a butterfly a cycle.
//
// A coefficient's bank is the parity of its index, so a butterfly has one end in each bank.
// A pointwise product is an inverse butterfly with u = 0, whose twiddle is a value of a1 or a2.
module ntt_multiplier (
    input  logic clk,
    input  logic run,
    output logic done,

    // While it does not run. An address is a polynomial's number, and then an index.
    input  logic                  write,
    input  logic            [9:0] write_address,
    input  tesla::residue_t       write_data,
    input  logic                  advance,
    input  logic            [9:0] read_address,
    output tesla::residue_t       read_data       // Two advances later.
);
  localparam int LATENCY = 16;  // From the schedule to a butterfly's result.

  logic pointwise, inverse, valid, polynomial, high_bank;
  logic [7:0] low_row, high_row;
  logic [9:0] table_index;
  logic [LATENCY:0] under_way;

  ntt_schedule schedule (
      .clk, .run, .drained(under_way[LATENCY-:2] == 2'b10), .done, .pointwise, .inverse, .valid,
      .polynomial, .low_row, .high_row, .high_bank, .table_index
  );

  tesla::residue_t stored_twiddle, stored_factor, twiddle, u, low, high;
  rom #(.ADDRESS_BITS(9), .CONTENTS(tables::TWIDDLES)) twiddles (
      .clk, .address(table_index[8:0]), .data(stored_twiddle)
  );
  rom #(.ADDRESS_BITS(10), .CONTENTS(tables::TRANSFORMED_FACTORS)) factors (
      .clk, .address(table_index), .data(stored_factor)
  );
  butterfly arithmetic (.clk, .inverse, .u, .v(read_data), .twiddle, .low, .high);

  logic late_polynomial, late_high_bank, read_bank;
  logic [7:0] late_low_row, late_high_row;
  delay #(.WIDTH(18), .CYCLES(LATENCY)) place_delay (
      .clk, .enable(1'b1), .in({polynomial, high_bank, low_row, high_row}),
      .out({late_polynomial, late_high_bank, late_low_row, late_high_row})
  );

  for (genvar b = 0; b < 2; b++) begin : banks
    wire reads_high = high_bank == 1'(b);
    wire writes_high = late_high_bank == 1'(b);
    wire [8:0] source = {polynomial || pointwise, reads_high ? high_row : low_row};
    logic writing;
    logic [8:0] target;
    tesla::residue_t in, out;

    always_ff @(posedge clk) begin
      if (run) begin
        writing <= under_way[LATENCY-1] && (writes_high || !pointwise);
        target <= {late_polynomial, writes_high ? late_high_row : late_low_row};
        in <= writes_high ? high : low;
      end else begin
        writing <= write && ^write_address[8:0] == 1'(b);
        target <= write_address[9:1];
        in <= write_data;
      end
    end

    ram bank (
        .clk, .write(writing), .write_address(target), .write_data(in),
        .read(advance), .read_address(run ? source : read_address[9:1]), .read_data(out)
    );
  end

  always_ff @(posedge clk) begin
    under_way <= run ? {under_way[LATENCY-1:0], valid} : 0;
    twiddle <= pointwise ? stored_factor : stored_twiddle;
    u <= pointwise ? 0 : read_bank ? banks[0].out : banks[1].out;
    if (advance) begin
      read_bank <= run ? high_bank : ^read_address[8:0];
      read_data <= read_bank ? banks[1].out : banks[0].out;
    end
  end
endmodule
