// The router's crossbar returns credits only for words that have left the channel's buffer,
// whatever the arbiter tells it to move.
module crossbar_credits (
    input logic clk,
    output logic covered
);
  logic reset = 1;
  always @(posedge clk) reset <= 0;

  wire frees;
  wire [$clog2(`kFrameWords):0] words;
  dut_crossbar crossbar (.clk, .reset, .freed_words_1_valid(frees), .freed_words_1_data(words));

  (* hierconn *) wire \crossbar.u_from_links_1.pop ;
  logic [$clog2(`kFrameWords):0] unreported = 0;
  wire [$clog2(`kFrameWords):0] left = unreported + \crossbar.u_from_links_1.pop ;
  always @(posedge clk) unreported <= frees ? 0 : left;

  always @* if (frees) assert (words == left);
  assign covered = frees && words == `kFrameWords;
endmodule
