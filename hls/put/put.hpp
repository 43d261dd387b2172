// A put writes into another card's host memory. Memory always has room, so puts need no grants;
// the hosts agree between them where a message may go.
#pragma once

#include "hls/network/packet.hpp"

namespace tutti {
namespace hls {

struct Put {
  uint32_t source = 0;
  uint32_t destination = 0;
  uint32_t words = 0;
  NodeAddress node;
  TailBytes tail_bytes;
};

template <int Bits>
struct PutOrder {
  Word<Bits> payload;
  Put put;
  Number number;
  bool small = false;  // The payload is here, not in host memory.
};

}  // namespace hls
}  // namespace tutti
