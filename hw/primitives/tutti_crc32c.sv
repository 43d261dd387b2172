// crc32c(crc, word): CRC-32C of `data`, lowest bit first, continuing from in_crc, with no
// inversions. Combinational: each bit of the result is the parity of about half of the input.
module tutti_crc32c #(
    parameter int Bits = 128
) (
    input  logic [    31:0] in_crc,
    input  logic [Bits-1:0] data,
    output logic [    31:0] out_crc
);
  localparam logic [31:0] ReflectedPolynomial = 32'h82F63B78;

  // Bit i: whether a one at data[i] has reached bit 0 of the remainder when the word ends.
  function automatic logic [Bits:0] lowest_taps(input logic [31:0] polynomial);
    logic [31:0] remainder;
    remainder = 32'd1;
    for (int position = Bits; position >= 0; position--) begin
      lowest_taps[position] = remainder[0];
      remainder = (remainder >> 1) ^ (remainder[0] ? polynomial : 32'd0);
    end
  endfunction
  localparam logic [Bits:0] Feedback = lowest_taps(ReflectedPolynomial);

  // Feedback enters at each bit of the polynomial, and moves down a place in each step.
  function automatic logic [Bits-1:0] taps(input logic [31:0] polynomial_above);
    taps = '0;
    for (int distance = 0; distance < 32; distance++) begin
      if (polynomial_above[distance]) taps = taps ^ (Feedback[Bits:1] >> distance);
    end
  endfunction

  wire [Bits-1:0] message = {data[Bits-1:32], data[31:0] ^ in_crc};

  for (genvar result = 0; result < 32; result++) begin : g_result
    localparam logic [Bits-1:0] Taps = taps(ReflectedPolynomial >> result);
    assign out_crc[result] = ^(message & Taps);
  end
endmodule
