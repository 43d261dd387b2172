// A host that opens slot 0 with two edges and two rounds, in any pattern.
module barrier_host (
    input logic clk, reset,
    output logic sets,
    output logic [11:0] address,
    output logic [31:0] value,
    output logic is_open,
    output logic relays  // Edge 0 is awaited in an earlier round than that which sends on edge 1.
);
  // By edge: whether it belongs to the second round.
  wire [1:0] sends_late = $anyconst;
  wire [1:0] waits_late = $anyconst;
  assign relays = sends_late[1] && !waits_late[0];

  logic [3:0] step = 0;
  assign sets = !reset && step < 9;
  assign is_open = step == 9;
  always @(posedge clk) step <= step + sets;
  always @* case (step)
    0: {address, value} = {12'h040, 32'h840};  // Generation 1.
    1: {address, value} = {12'h100, 5'd0, 27'd0};
    2: {address, value} = {12'h104, 5'd1, 27'd0};
    3: {address, value} = {12'h180, 30'd0, ~sends_late};
    4: {address, value} = {12'h184, 30'd0, ~waits_late};
    5: {address, value} = {12'h188, 32'h00};
    6: {address, value} = {12'h190, 30'd0, sends_late};
    7: {address, value} = {12'h194, 30'd0, waits_late};
    default: {address, value} = {12'h198, 32'h80};
  endcase
endmodule

// Barrier after barrier in slot 0, as seen on edge 0. The other edge may bring anything.
//
// The peer sends run n at any time after it has the card's run n - 1. The card is proved to keep
// that rule too, so what is assumed of a peer holds for every card.
module barrier_rules (
    input logic clk,
    input logic relays,
    input logic posted, completed, heard, sent, sent_edge,
    input logic [1:0] sent_run,
    output logic may_post, peer_may_send,
    output logic [1:0] heard_runs,
    output logic peer_is_ahead
);
  logic running = 0;
  logic [1:0] completed_runs = 0, sent_runs = 0;
  always @(posedge clk) begin
    running <= posted || (running && !completed);
    completed_runs <= completed_runs + completed;
    heard_runs <= heard_runs + heard;
    sent_runs <= sent_runs + (sent && sent_edge == 0);
  end
  assign may_post = !running;
  assign peer_may_send = heard_runs != 2'(sent_runs + 1);
  assign peer_is_ahead = completed && heard_runs == 2'(completed_runs + 2);

  always @* begin
    // A barrier ends once, and not before the edge has brought its message.
    if (completed) assert (running && heard_runs != completed_runs);
    // Messages leave in order, not before the host has entered, and not without their credit.
    if (sent && sent_edge == 0) begin
      assert (sent_run == sent_runs && sent_runs != 2'(completed_runs + running));
      assert (heard_runs != 2'(sent_runs - 1));
    end
    // A later round's message vouches for those of the earlier one.
    if (sent && sent_edge == 1 && relays) assert (2'(heard_runs - sent_run - 1) < 2);
  end
endmodule
