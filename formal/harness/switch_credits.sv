// The switch's crossbar on one port, under any connections: it sends no more than the far buffers
// hold.
`include "far_receiver.svh"

module switch_credits (
    input logic clk,
    input logic reports,
    output logic covered
);
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire packet_sent, takes_report;
  wire [1:0] signal;
  wire [$clog2(`kFrameWords):0] words;
  wire [$clog2(`kChannelWords):0] word_credit;
  wire [$clog2(`kChannelPackets):0] packet_credit;
  far_receiver receiver (.is_full(covered), .*);

  dut_phase_crossbar crossbar (
      .clk, .reset,
      .outputs_1_heads_valid(packet_sent), .outputs_1_heads_words(words),
      .outputs_1_heads_signal(signal),
      .credits_0_valid(reports && takes_report), .credits_0_ready(takes_report),
      .credits_0_words(word_credit), .credits_0_packets(packet_credit));

  // The exchange engine sends an empty packet only as a whole message.
  always @* if (packet_sent && words == 0) assume (signal == 3);
endmodule
