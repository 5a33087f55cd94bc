// Holds an operand y of 23 signed bits, and computes the products a1 y and a2 y: on LANES lanes, or
// by the NTT if LANES is 0. The products have the addresses 0 to 1023, and y has their low 9 bits.
// While it does not run, the core may read and replace all three.
module ring_multiplier #(
    parameter int LANES = 0
) (
    input  logic clk,
    input  logic run,
    output logic done,

    input logic        load_operand,   // For the next run. It may spoil the products.
    input logic        write_operand,  // Stores z, to be read back and sent.
    input logic        write_product,
    input logic [ 9:0] write_address,
    input logic [26:0] write_data,     // Signed.

    input  logic                   advance,
    input  logic            [ 9:0] read_address,
    output logic            [22:0] operand,       // Three cycles later.
    output tesla::residue_t        product        // Three advances later.
);
  logic storing_operand, storing_product;
  logic [9:0] target, source;
  logic [26:0] value;
  logic [8:0] operand_address;
  logic [22:0] stored_operand;

  // The NTT takes its input in the place of the second product.
  wire loads_product = LANES == 0 && load_operand;

  always_ff @(posedge clk) begin
    storing_operand <= load_operand || write_operand;
    storing_product <= loads_product || write_product;
    target <= {write_address[9] || loads_product, write_address[8:0]};
    value <= write_data;
    if (advance) source <= read_address;
    operand <= stored_operand;
  end

  ram #(.WIDTH(23)) operands (
      .clk, .write(storing_operand), .write_address(target[8:0]), .write_data(value[22:0]),
      .read(1'b1), .read_address(operand_address), .read_data(stored_operand)
  );

  if (LANES == 0) begin : by_ntt
    assign operand_address = source[8:0];
    ntt_multiplier multiplier (
        .clk, .run, .done, .write(storing_product), .write_address(target),
        .write_data(tesla::to_residue(value)), .advance, .read_address(source), .read_data(product)
    );
  end else if (LANES == 1 || LANES == 2 || LANES == 4 || LANES == 8) begin : by_lanes
    logic write;
    logic [8:0] wanted;
    logic [9:0] address;
    tesla::residue_t result, stored_product;
    wire unused_sign = value[26];

    assign operand_address = run ? wanted : source[8:0];
    lane_multiplier #(.LANES(LANES)) multiplier (
        .clk, .run, .done, .operand_address(wanted), .operand,
        .write, .write_address(address), .product(result)
    );
    ram #(.ADDRESS_BITS(10)) products (
        .clk, .write(write || storing_product), .write_address(write ? address : target),
        .write_data(write ? result : value[25:0]),
        .read(advance), .read_address(source), .read_data(stored_product)
    );
    always_ff @(posedge clk) if (advance) product <= stored_product;
  end else begin : refused
    $error("LANES must be 1, 2, 4 or 8, or 0 for the NTT");
  end
endmodule
