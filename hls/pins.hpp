// The card as the outside sees it: an AXI4-Lite slave, an AXI4 master and an AXI-Stream link for
// each port. Every AXI channel is a stream; the outside writes the Ports and reads the Streams.
#pragma once

#include "hls/interface/registers.hpp"
#include "hls/primitives/kernel.hpp"

namespace tutti {
namespace hls {

enum class AxiResponse : uint8_t { kOkay, kExclusiveOkay, kSlaveError, kDecodeError };

struct LiteAddress {
  UInt<reg::kAddressBits> address;
};

struct LiteWriteData {
  uint32_t data = 0;
  UInt<4> strobe;
};

struct LiteReadData {
  uint32_t data = 0;
  AxiResponse response = AxiResponse::kOkay;
};

struct WriteResponse {
  AxiResponse response = AxiResponse::kOkay;
};

// Bursts increment by whole, aligned words, never cross 4 KiB, and share one ID: reads return in
// order, and writes reach memory in order.
struct Burst {
  uint64_t address = 0;
  uint8_t length = 0;  // Beats less one.
};

template <int Bits>
struct WriteBeat {
  Word<Bits> data;
  UInt<Bits / 8> strobe;
  bool last = false;
};

template <int Bits>
struct ReadBeat {
  Word<Bits> data;
  AxiResponse response = AxiResponse::kOkay;
  bool last = false;
};

template <int Bits>
struct LinkBeat {
  Word<Bits> data;
  bool last = false;
};

template <int Bits, int Ports>
struct CardPins {
  Port<LiteAddress> lite_write_address;
  Port<LiteWriteData> lite_write_data;
  Stream<WriteResponse> lite_write_response;
  Port<LiteAddress> lite_read_address;
  Stream<LiteReadData> lite_read_data;

  Stream<Burst> dma_read_address;
  Port<ReadBeat<Bits>> dma_read_data;
  Stream<Burst> dma_write_address;
  Stream<WriteBeat<Bits>> dma_write_data;
  Port<WriteResponse> dma_write_response;

  // The card takes a beat in every cycle, since a cable cannot be stalled.
  Port<LinkBeat<Bits>> link_in[Ports];
  Stream<LinkBeat<Bits>> link_out[Ports];
};

}  // namespace hls
}  // namespace tutti
