// The kernel that connects the switch's outputs, run again and again under either rule, with
// messages that take any time.
//
// An input's messages come in the order of their phases. So phases stay apart if an output is
// connected only to the input of its own next phase, once that input's earlier messages have left.
`include "phase_table.svh"

module switch_sequencer (
    input logic clk,
    input logic wants_run, wants_claim,
    input logic [`Ports:0] wants_tail,
    output logic covered
);
  localparam int Ends = `Ports + 1;
  localparam int Messages = Ends * `kMaxPhases;
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire sets, is_written;
  wire [31:0] entry;
  wire [Messages-1:0] is_busy;
  wire [2*Messages-1:0] feeders;
  wire [3*Messages-1:0] inputs;
  phase_table schedule (.*);

  wire finishes;
  wire [Ends-1:0] connects, takes_tail;
  wire [2*Ends-1:0] chosen;
  logic running = 0;
  logic [Ends-1:0] connected = 0;
  logic [Messages-1:0] passed = 0;
  wire starts = is_written && wants_run && !running;
  wire [Ends-1:0] tails = wants_tail & connected & takes_tail;
  wire [Messages-1:0] is_due = is_busy & ~passed;
  wire [Messages-1:0] is_next, overtakes;

  for (genvar own = 0; own < Messages; own++) begin : g_message
    localparam int Out = own % Ends;
    wire [Messages-1:0] same_output, same_input;
    for (genvar other = 0; other < Messages; other++) begin : g_other
      wire is_earlier = other / Ends < own / Ends;
      assign same_output[other] = is_earlier && other % Ends == Out;
      assign same_input[other] = is_earlier && inputs[3*other+:3] == inputs[3*own+:3];
    end
    assign is_next[own] = is_due[own] && (is_due & same_output) == 0;
    assign overtakes[own] = connects[Out] && is_next[own] && own >= Ends && is_due[Ends-1:0] != 0;
    always @* if (connects[Out] && is_next[own]) begin
      assert (chosen[2*Out+:2] == feeders[2*own+:2] && (is_due & same_input) == 0);
    end
  end

  for (genvar out = 0; out < Ends; out++) begin : g_output
    wire [Messages-1:0] own = {`kMaxPhases{Ends'(1 << out)}};
    always @* if (connects[out]) assert (running && !connected[out] && (is_due & own) != 0);
  end
  always @* if (finishes) assert (running && is_due == 0);

  always @(posedge clk) begin
    running <= starts || (running && !finishes);
    connected <= connects | (connected & ~tails);
    passed <= finishes ? 0 : passed | (is_next & {`kMaxPhases{tails}});
  end

`define END(e) \
      .connections_``e``_valid(connects[e]), .connections_``e``_data(chosen[2*e+:2]), \
      .tails_``e``_valid(tails[e]), .tails_``e``_ready(takes_tail[e]),

  dut_phase_sequencer sequencer (
      `END(0) `END(1) `END(2)
`ifdef HasYPorts
      `END(3) `END(4)
`endif
      .clk, .reset,
      .settings_valid(sets), .settings_address(12'h050), .settings_value(entry),
      .bad_entries_ready(1'b1), .claims_valid(is_written && wants_claim),
      .runs_valid(starts), .runs_first(0), .runs_end(`kMaxPhases), .finished_valid(finishes));

  // One port is in a later phase than another.
  assign covered = overtakes != 0;
endmodule
