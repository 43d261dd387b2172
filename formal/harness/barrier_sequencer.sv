// The kernel that decides when a barrier sends and ends.
`include "barrier_rules.svh"

module barrier_sequencer (
    input logic clk,
    input logic wants_post, wants_message, message_edge, has_room,
    input logic [1:0] any_run,
    output logic covered
);
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire sets, is_open, relays;
  wire [11:0] address;
  wire [31:0] value;
  barrier_host host (.*);

  wire may_post, peer_may_send, takes_post, takes_arrival, steps;
  wire [1:0] heard_runs;
  wire [3:0] kind;
  wire [4:0] step_edge;
  wire [15:0] step_run;
  wire posted = is_open && wants_post && may_post && takes_post;
  wire arrives = is_open && wants_message && takes_arrival && (message_edge || peer_may_send);
  barrier_rules rules (
      .heard(arrives && !message_edge), .completed(steps && kind != 0), .sent(steps && kind == 0),
      .sent_edge(step_edge[0]), .sent_run(step_run[1:0]), .peer_is_ahead(covered), .*);

  dut_sequencer sequencer (
      .clk, .reset,
      .settings_valid(sets), .settings_address(address), .settings_value(value),
      .patterns_valid(posted), .patterns_ready(takes_post), .patterns_slot(6'd0),
      .patterns_folds(1'b0), .patterns_spreads(1'b0), .patterns_settles(1'b0),
      .patterns_scans(1'b0),
      .arrivals_valid(arrives), .arrivals_ready(takes_arrival), .arrivals_slot(6'd0),
      .arrivals_edge(5'(message_edge)), .arrivals_run(message_edge ? any_run : heard_runs),
      .arrivals_news(3'd0),
      .steps_valid(steps), .steps_ready(has_room), .steps_kind(kind),
      .steps_header_edge(step_edge), .steps_header_sequence(step_run));
endmodule
