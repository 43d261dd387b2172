// A receiver whose credits come late, in batches or never, but count only what was sent to it.
module far_receiver (
    input logic clk,
    input logic packet_sent,
    input logic [$clog2(`kFrameWords):0] words,
    output logic [$clog2(`kChannelWords):0] word_credit,
    output logic [$clog2(`kChannelPackets):0] packet_credit,
    output logic is_full
);
  logic [$clog2(`kChannelWords):0] sent_words = 0;
  logic [$clog2(`kChannelPackets):0] sent_packets = 0;
  wire [$clog2(`kChannelWords):0] held_words = sent_words - word_credit;
  wire [$clog2(`kChannelPackets):0] held_packets = sent_packets - packet_credit;
  wire frees_word = $anyseq;
  wire frees_packet = $anyseq;

  always @(posedge clk) begin
    if (packet_sent) sent_words <= sent_words + words;
    if (packet_sent) sent_packets <= sent_packets + 1;
    if (frees_word && held_words != 0) word_credit <= word_credit + 1;
    if (frees_packet && held_packets != 0) packet_credit <= packet_credit + 1;
  end

  assign is_full = held_words == `kChannelWords && held_packets == `kChannelPackets;
  always @* if (packet_sent) assume (words <= `kFrameWords);
  always @* assert (held_words <= `kChannelWords && held_packets <= `kChannelPackets);
endmodule
