// The switch of a card with two ports, with one table, run again and again under either rule.
//
// Each input sends one message in each phase that the table gives it, as early as it likes. Every
// header and word is marked with its input and phase, and must leave by the output that the table
// names, when that output has finished all its earlier phases.
`include "phase_table.svh"

module switch_whole (
    input logic clk,
    input logic [2:0] wants_send, is_tail, has_word, takes,
    output logic covered
);
  localparam int Phases = `kMaxPhases;
  localparam int PhaseBits = $clog2(Phases);
  localparam int MarkBits = PhaseBits + 1;  // One more, to tell a run from the next.
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire sets, is_written;
  wire [31:0] entry;
  wire [3*Phases-1:0] is_busy, is_sending;
  wire [6*Phases-1:0] feeders;
  wire [9*Phases-1:0] inputs;
  phase_table schedule (.*);

  for (genvar in = 0; in < 3 * Phases; in++) begin : g_input
    localparam int First = in / 3 * 3;
    wire [2:0] feeds;
    for (genvar out = 0; out < 3; out++) assign feeds[out] = inputs[3*(First+out)+:3] == in % 3;
    assign is_sending[in] = (feeds & is_busy[First+:3]) != 0;
  end

  // The host claims the switch before any member may send.
  logic [2:0] claimed = 0;
  always @(posedge clk) claimed <= {claimed, is_written};
  wire is_open = claimed[2];

  wire [2:0] head_in, word_in, head_fits, word_fits;
  wire [2:0] head_out, word_out, takes_head, takes_word, is_second;
  wire [MarkBits+1:0] marks[3], word_marks[3];
  wire [31:0] heads_out[3];
  wire [127:0] words_out[3];
  wire [1:0] signals_out[3];
  wire [2:0] length_out;

  for (genvar e = 0; e < 3; e++) begin : g_end
    logic [MarkBits-1:0] in_phase = 0, word_phase = 0, out_phase = 0;
    logic owes_word = 0, awaits_word = 0, ends = 0;
    wire in_is_idle = !is_sending[3*in_phase[PhaseBits-1:0]+e];
    assign head_in[e] = is_open && wants_send[e] && !owes_word && !in_is_idle && head_fits[e];
    assign word_in[e] = wants_send[e] && owes_word && word_fits[e];
    assign marks[e] = {2'(e), in_phase};
    assign word_marks[e] = {2'(e), word_phase};
    always @(posedge clk) begin
      if (in_is_idle || (head_in[e] && is_tail[e])) in_phase <= in_phase + 1;
      if (head_in[e]) word_phase <= in_phase;
      owes_word <= head_in[e] ? has_word[e] : owes_word && !word_in[e];
    end

    wire out_is_idle = !is_busy[3*out_phase[PhaseBits-1:0]+e];
    wire [MarkBits+1:0] expected = {inputs[9*out_phase[PhaseBits-1:0]+3*e+:2], out_phase};
    assign takes_head[e] = takes[e] && head_out[e] && !awaits_word && !out_is_idle;
    assign takes_word[e] = takes[e] && word_out[e] && awaits_word;
    assign is_second[e] = takes_word[e] && out_phase == 1 && is_busy[e];
    always @(posedge clk) begin
      if (takes_head[e]) {awaits_word, ends} <= {length_out[e], signals_out[e] == 3};
      if (takes_word[e]) awaits_word <= 0;
      if (out_is_idle || (takes_head[e] && !length_out[e] && signals_out[e] == 3) ||
          (takes_word[e] && ends)) out_phase <= out_phase + 1;
    end

    wire [Phases-1:0] own_phases;
    for (genvar phase = 0; phase < Phases; phase++) assign own_phases[phase] = is_busy[3*phase+e];
    always @* begin
      if (takes_head[e]) assert (heads_out[e][MarkBits+1:0] == expected);
      if (takes_word[e]) assert (words_out[e][MarkBits+1:0] == expected);
      if (head_out[e]) assert (own_phases != 0);
    end
  end

`define END(e) \
      .inputs_``e``_heads_valid(head_in[e]), .inputs_``e``_heads_ready(head_fits[e]), \
      .inputs_``e``_heads_position(32'(marks[e])), .inputs_``e``_heads_words(has_word[e]), \
      .inputs_``e``_heads_signal({2{is_tail[e]}}), \
      .inputs_``e``_words_valid(word_in[e]), .inputs_``e``_words_ready(word_fits[e]), \
      .inputs_``e``_words_data(128'(word_marks[e])), \
      .outputs_``e``_heads_valid(head_out[e]), .outputs_``e``_heads_ready(takes_head[e]), \
      .outputs_``e``_heads_position(heads_out[e]), .outputs_``e``_heads_words(length_out[e]), \
      .outputs_``e``_heads_signal(signals_out[e]), \
      .outputs_``e``_words_valid(word_out[e]), .outputs_``e``_words_ready(takes_word[e]), \
      .outputs_``e``_words_data(words_out[e])

  dut switch (
      .clk, .reset, `END(0), `END(1), `END(2),
      .settings_valid(sets), .settings_address(12'h050), .settings_value(entry),
      .claims_valid(is_written), .claims_data(1'b1),
      .runs_valid(is_open), .runs_first(0), .runs_end(Phases));

  // An output passes a word of its second message.
  assign covered = is_second != 0;
endmodule
