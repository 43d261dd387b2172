// Stream<T, Depth>: a queue whose oldest item shows on out_data from the cycle after its push.
// Push only while has_room, and pop only while has_item; both are registers.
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
  localparam int IndexBits = $clog2(Depth);
  // One LUT holds 64 cells of a bit; deeper queues would need a mux behind several.
  localparam int MaxLutRamDepth = 64;

  logic [IndexBits-1:0] head;
  logic [IndexBits-1:0] tail;
  wire [IndexBits-1:0] after_head = head + 1'b1;
  wire [IndexBits-1:0] after_tail = tail + 1'b1;
  // Push and pop settle late in the cycle, so they feed no adder or comparator.
  wire one_item = after_head == tail;
  wire one_free = after_tail == head;

  always_ff @(posedge clk) begin
    if (push) tail <= after_tail;
    if (pop) head <= after_head;
    has_item <= push | (has_item & ~(pop & one_item));
    has_room <= pop | (has_room & ~(push & one_free));
    if (reset) begin
      head <= '0;
      tail <= '0;
      has_item <= 1'b0;
      has_room <= 1'b1;
    end
  end

  if (Depth <= MaxLutRamDepth) begin : g_lut_ram
    (* ram_style = "distributed" *) logic [Width-1:0] cells[Depth];

    always_ff @(posedge clk) if (push) cells[tail] <= in_data;
    assign out_data = cells[head];
  end else begin : g_block_ram
    // An item that is the oldest as it arrives cannot be read back in time, so it goes round.
    (* ram_style = "block", no_rw_check *) logic [Width-1:0] cells[Depth];
    logic [Width-1:0] stored;
    logic [Width-1:0] newest;
    logic shows_newest;
    wire [IndexBits-1:0] next_head = pop ? after_head : head;

    always_ff @(posedge clk) begin
      if (push) cells[tail] <= in_data;
      stored <= cells[next_head];
      if (push) newest <= in_data;
      shows_newest <= ~has_item | (pop & one_item);
    end
    assign out_data = shows_newest ? newest : stored;
  end
endmodule
