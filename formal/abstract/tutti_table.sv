// A table that may hold anything.
module tutti_table #(
    parameter int Width = 8,
    parameter int Size  = 32
) (
    input logic clk,
    input logic reset,
    input logic write,
    input logic [$clog2(Size)-1:0] write_index,
    input logic [Width-1:0] in_data,
    input logic [$clog2(Size)-1:0] read_index,
    output logic [Width-1:0] out_data
);
  assign out_data = $anyseq;
endmodule
