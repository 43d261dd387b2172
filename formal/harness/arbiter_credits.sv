// The router's arbiter, under any traffic and any routes. On the channel that is watched, it sends
// no more than the far buffers hold, and returns a credit just when a header leaves its own.
`include "far_receiver.svh"

module arbiter_credits (
    input logic clk,
    input logic has_room, reports,
    output logic covered
);
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire sends, frees, freed_channel, takes_report;
  wire [1:0] channel;
  wire [$clog2(`kFrameWords):0] words;
  wire [$clog2(`kChannelWords):0] word_credit;
  wire [$clog2(`kChannelPackets):0] packet_credit;
  far_receiver receiver (.packet_sent(sends && channel == 1), .is_full(covered), .*);

  dut_arbiter arbiter (
      .clk, .reset,
      .exits_0_valid(sends), .exits_0_ready(has_room), .exits_0_channel(channel),
      .exits_0_words(words),
      .credits_0_valid(reports && takes_report), .credits_0_ready(takes_report),
      .credits_0_channels_1_words(word_credit), .credits_0_channels_1_packets(packet_credit),
      .freed_packets_0_valid(frees), .freed_packets_0_data(freed_channel));

  (* hierconn *) wire \arbiter.u_from_links_1.pop ;
  always @* assert (\arbiter.u_from_links_1.pop == (frees && freed_channel == 1));
endmodule
