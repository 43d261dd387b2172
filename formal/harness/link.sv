// Three packets of one word cross a link on which any frame may be lost or damaged, in either
// direction. A timeout comes every 16 cycles. The CRC is taken to catch all damage.
module link (
    input logic clk,
    input logic [1:0] loses, damages,
    output logic covered
);
  localparam int CrcBit = 224;
  logic reset = 1, starts = 0;
  always @(posedge clk) {reset, starts} <= {1'b0, reset};

  logic [3:0] timer = 0;
  wire times_out = &timer;
  always @(posedge clk) timer <= timer + 1;

  logic [2:0] sent = 0, delivered = 0, last_word = 0;
  wire [1:0] head_fits, word_fits, has_beat, is_last, has_verdict, is_good, has_word, has_report;
  wire [1:0] replayed;
  wire [255:0] beats[2], words[2];
  wire [31:0] positions[2];
  wire sends = !reset && sent < 3 && head_fits[0] && word_fits[0];

  // A frame's fate is chosen at its first beat.
  logic [1:0] in_frame = 0, was_lost = 0;
  wire [1:0] is_lost = in_frame & was_lost | ~in_frame & loses;
  always @(posedge clk) begin
    in_frame <= has_beat & ~is_last | ~has_beat & in_frame;
    was_lost <= is_lost;
  end

  for (genvar e = 0; e < 2; e++) begin : g_end
    dut port (
        .clk, .reset,
        .packets_heads_valid(sends && e == 0), .packets_heads_ready(head_fits[e]),
        .packets_heads_position(32'(sent)), .packets_heads_words(1'b1),
        .packets_heads_channel(2'd0),
        .packets_words_valid(sends && e == 0), .packets_words_ready(word_fits[e]),
        .packets_words_data(256'(sent)),
        .scheduled_heads_valid(1'b0), .scheduled_words_valid(1'b0), .freed_packets_valid(1'b0),
        .freed_words_0_valid(1'b0), .freed_words_1_valid(1'b0), .freed_scheduled_valid(1'b0),
        .opening_valid(starts), .opening_happened(1'b1),
        .notices_valid(starts || (times_out && e == 0)), .notices_kind(3'd3),  // A question.
        .cable_out_valid(has_beat[e]), .cable_out_ready(1'b1), .cable_out_data(beats[e]),
        .cable_out_last(is_last[e]),
        .cable_in_valid(has_beat[1-e] && !is_lost[1-e]), .cable_in_last(is_last[1-e]),
        .cable_in_data(beats[1-e] ^ (256'(damages[1-e]) << CrcBit)),
        .frames_heads_valid(has_verdict[e]), .frames_heads_ready(1'b1),
        .frames_heads_good(is_good[e]), .frames_heads_header_position(positions[e]),
        .frames_words_valid(has_word[e]), .frames_words_ready(1'b1), .frames_words_data(words[e]),
        .reports_valid(has_report[e]), .reports_ready(1'b1), .reports_replayed(replayed[e]),
        .credits_ready(1'b1), .switch_credits_ready(1'b1), .hearings_ready(1'b1));
  end

  // A word comes out two cycles before its verdict.
  logic [2:0] judged_word = 0;
  logic has_replayed = 0;
  wire delivers = has_verdict[1] && is_good[1];
  always @(posedge clk) begin
    sent <= sent + sends;
    delivered <= delivered + delivers;
    if (has_word[1]) last_word <= words[1][2:0];
    judged_word <= last_word;
    if (has_report[0] && replayed[0]) has_replayed <= 1;
  end

  always @* if (delivers) assert (positions[1][2:0] == delivered && judged_word == delivered);
  assign covered = delivers && has_replayed && delivered == 0;
endmodule
