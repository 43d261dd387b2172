// The whole card, with every pin free. The assertions are in abstract/tutti_stream.sv.
module card (
    input logic clk,
    output logic covered
);
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire sends;
  dut card (.clk, .reset, .link_out_0_valid(sends));
  assign covered = !reset && sends;
endmodule
