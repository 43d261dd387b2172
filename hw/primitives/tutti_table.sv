// One read port of Table<T, Size>: LUT RAM, read within the cycle. A write shows in the next.
// It starts as zeros, and takes no write during a reset.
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
  (* ram_style = "distributed" *) logic [Width-1:0] cells[Size];

  initial for (int index = 0; index < Size; index++) cells[index] = '0;

  always_ff @(posedge clk) if (write & ~reset) cells[write_index] <= in_data;
  assign out_data = cells[read_index];
endmodule
