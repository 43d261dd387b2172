// The queue behind every Stream, against a shift register. A reset may come in any cycle.
module stream (
    input logic clk,
    input logic wants_reset,
    input logic wants_push,
    input logic wants_pop,
    input logic [1:0] in_data,
    output logic covered
);
  logic powered = 0;
  wire reset = !powered || wants_reset;
  wire has_room, has_item;
  wire [1:0] out_data;
  wire push = wants_push && has_room;
  wire pop = wants_pop && has_item;
  tutti_stream #(.Width(2), .Depth(`Depth)) queue (.*);

  logic [$clog2(`Depth):0] count = 0;
  logic [2*`Depth-1:0] items = 0;  // The newest is lowest.
  always @(posedge clk) begin
    powered <= 1;
    count <= reset ? 0 : count + push - pop;
    if (push) items <= {items, in_data};
  end

  always @* if (powered) begin
    assert (has_room == (count < `Depth));
    assert (has_item == (count > 0));
    if (has_item) assert (out_data == items[2*count-2+:2]);
  end
  assign covered = powered && !has_room;
endmodule
