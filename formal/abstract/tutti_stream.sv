// Does all that a queue of any depth can do, and more. It keeps two promises only: room stays until
// a push, and an item stays, unchanged, until a pop.
module tutti_stream #(
    parameter int Width = 8,
    parameter int Depth = 2
) (
    input logic clk,
    input logic reset,
    input logic push,
    input logic [Width-1:0] in_data,
    output logic has_room,
    input logic pop,
    output logic [Width-1:0] out_data,
    output logic has_item
);
  wire any_room = $anyseq;
  wire any_item = $anyseq;
  wire [Width-1:0] any_data = $anyseq;

  always @(posedge clk) begin
    has_room <= reset || (has_room && !push) || any_room;
    has_item <= !reset && ((has_item && !pop) || any_item);
    if (pop || !has_item) out_data <= any_data;
  end

  always @* if (!reset) assert ((has_room || !push) && (has_item || !pop));
endmodule
