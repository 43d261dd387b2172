// The whole engine, from packets in to packets and completions out. Messages for the slot's last
// owner may come at any time.
`include "barrier_rules.svh"

module barrier_engine (
    input logic clk,
    input logic wants_post, wants_message, message_edge, is_stale, takes_message, takes_completion,
    input logic [1:0] any_run,
    output logic covered
);
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire sets, is_open, relays;
  wire [11:0] address;
  wire [31:0] value;
  barrier_host host (.*);

  wire may_post, peer_may_send, takes_post, takes_heard, offers_message, offers_completion;
  wire [1:0] heard_runs;
  wire [4:0] out_edge;
  wire [15:0] out_run;
  wire from_peer = !message_edge && !is_stale;
  wire posted = is_open && wants_post && may_post && takes_post;
  wire arrives = is_open && wants_message && takes_heard && (!from_peer || peer_may_send);
  barrier_rules rules (
      .heard(arrives && from_peer), .completed(offers_completion && takes_completion),
      .sent(offers_message && takes_message), .sent_edge(out_edge[0]), .sent_run(out_run[1:0]),
      .peer_is_ahead(covered), .*);

  dut engine (
      .clk, .reset,
      .settings_0_valid(sets), .settings_0_address(address), .settings_0_value(value),
      .settings_1_valid(sets), .settings_1_address(address), .settings_1_value(value),
      .settings_2_valid(1'b0), .contributions_valid(1'b0), .fold_results_valid(1'b0),
      .patterns_valid(posted), .patterns_ready(takes_post), .patterns_slot(6'd0),
      .patterns_folds(1'b0), .patterns_spreads(1'b0), .patterns_settles(1'b0),
      .patterns_opens(1'b0), .patterns_has_value(1'b0), .patterns_scans(1'b0),
      .heard_heads_valid(arrives), .heard_heads_ready(takes_heard), .heard_words_valid(1'b0),
      .heard_heads_slot(6'd0), .heard_heads_edge(5'(message_edge)),
      .heard_heads_generation(5'(!is_stale)),
      .heard_heads_sequence(16'(from_peer ? heard_runs : any_run)),
      .heard_heads_signal(2'd0), .heard_heads_words(6'd0), .stale_ready(1'b1),
      .sent_heads_valid(offers_message), .sent_heads_ready(takes_message),
      .sent_heads_edge(out_edge), .sent_heads_sequence(out_run),
      .host_heads_valid(offers_completion), .host_heads_ready(takes_completion));
endmodule
