// A block RAM. No user relies on what it reads from a word that is being written.
module ram #(
    parameter int WIDTH = 26,
    parameter int ADDRESS_BITS = 9
) (
    input  logic                    clk,
    input  logic                    write,
    input  logic [ADDRESS_BITS-1:0] write_address,
    input  logic [       WIDTH-1:0] write_data,
    input  logic                    read,
    input  logic [ADDRESS_BITS-1:0] read_address,
    output logic [       WIDTH-1:0] read_data
);
  (* no_rw_check *) logic [WIDTH-1:0] words[2**ADDRESS_BITS];

  always_ff @(posedge clk) begin
    if (write) words[write_address] <= write_data;
    if (read) read_data <= words[read_address];
`ifdef VERILATOR
    // A simulation would give the old word, and so hide a user that does rely on it.
    if (read && write && read_address == write_address) read_data <= ~words[read_address];
`endif
  end
endmodule
