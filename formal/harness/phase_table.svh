// A schedule in which no input feeds two outputs at once, and the host that writes it.
// Vectors are by phase, then by end: the host, then the ports.
module phase_table (
    input logic clk, reset,
    output logic sets,
    output logic [31:0] entry,
    output logic is_written,
    output logic [(`Ports+1)*`kMaxPhases-1:0] is_busy,
    output logic [2*(`Ports+1)*`kMaxPhases-1:0] feeders,
    output logic [3*(`Ports+1)*`kMaxPhases-1:0] inputs
);
  localparam int Ends = `Ports + 1;
`ifdef AnySchedule
  wire [15*`kMaxPhases-1:0] routes = $anyconst;
`else
  // A digit for each output. Every input changes outputs, and every port has an idle phase.
  wire [59:0] routes = {15'o07404, 15'o74500, 15'o05454, 15'o56045};
`endif

  // To the host from any port; to a port from the host, from straight behind, or from x into y.
  function automatic [2:0] input_of(input [2:0] out, input [1:0] feeder);
    if (out == 0) input_of = 3'd1 + feeder;
    else if (out >= 3 && feeder >= 2) input_of = feeder - 3'd1;
    else input_of = !feeder[0] ? 3'd0 : out[0] ? out + 3'd1 : out - 3'd1;
  endfunction

  wire [16*`kMaxPhases-1:0] entries;
  for (genvar phase = 0; phase < `kMaxPhases; phase++) begin : g_phase
    assign entries[16*phase+3*Ends+:16-3*Ends] = 0;
    for (genvar out = 0; out < Ends; out++) begin : g_output
      localparam int Own = Ends * phase + out;
      assign {is_busy[Own], feeders[2*Own+:2]} = routes[15*phase+3*out+:3] & 3'(`Ports + 3);
      assign inputs[3*Own+:3] = input_of(out, feeders[2*Own+:2]);
      assign entries[16*phase+3*out+:3] = {is_busy[Own], feeders[2*Own+:2]};
      for (genvar other = Ends * phase; other < Own; other++) begin : g_other
        wire shares_input = inputs[3*Own+:3] == inputs[3*other+:3];
        always @* assume (!(is_busy[Own] && is_busy[other] && shares_input));
      end
    end
  end

  logic [$clog2(`kMaxPhases):0] written = 0;
  assign is_written = written == `kMaxPhases;
  assign sets = !reset && !is_written;
  assign entry = {16'(written), entries[16*written[$clog2(`kMaxPhases)-1:0]+:16]};
  always @(posedge clk) written <= written + sets;
endmodule
