// A CRC that may come out as anything.
module tutti_crc32c #(
    parameter int Bits = 128
) (
    input  logic [    31:0] in_crc,
    input  logic [Bits-1:0] data,
    output logic [    31:0] out_crc
);
  assign out_crc = $anyseq;
endmodule
