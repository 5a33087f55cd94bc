// The registers between a core's pins and its logic. A request stays at its closing beat until the
// core has replied: `reply` skips what is left of the request, and then closes the output frame.
module host_port (
    input logic clk,
    input logic reset,

    input  logic       in_valid,
    output logic       in_ready,
    input  logic       in_end,
    input  logic [7:0] in_data,
    output logic       out_valid,
    input  logic       out_ready,
    output logic       out_end,
    output logic [7:0] out_data,

    output logic       request_valid,
    input  logic       request_ready,
    output logic       request_end,
    output logic [7:0] request_data,

    input  logic       send_valid,
    output logic       send_ready,
    input  logic [7:0] send_data,

    input  logic       reply,
    input  logic [7:0] status,
    output logic       replied
);
  wire closing = reply && request_valid && request_end;
  assign replied = closing && send_ready;

  stream_buffer #(.WIDTH(9)) requests (
      .clk, .clear(reset), .in_valid, .in_ready, .in_data({in_end, in_data}),
      .out_valid(request_valid), .out_ready(reply ? !request_end || send_ready : request_ready),
      .out_data({request_end, request_data})
  );
  stream_buffer #(.WIDTH(9)) replies (
      .clk, .clear(reset), .in_valid(send_valid || closing), .in_ready(send_ready),
      .in_data({reply, reply ? status : send_data}),
      .out_valid, .out_ready, .out_data({out_end, out_data})
  );
endmodule
