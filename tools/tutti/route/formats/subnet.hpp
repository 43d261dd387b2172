// An InfiniBand subnet, as ibnetdiscover describes it.
#pragma once

#include <string_view>
#include <vector>

#include "collectives/switched/network.hpp"

namespace tutti::route {

constexpr uint32_t kLastUnicastLid = 0xbfff;

struct Address {
  uint64_t node_guid = 0;
  uint64_t port_guid = 0;
  uint32_t lid = 0;   // the first; 0 until a subnet manager has given one
  uint32_t lids = 1;  // 2 to the power of the LMC
  uint32_t port = 0;  // of the adapter
};

// Each cabled port of an adapter or a router is a host. Nodes are named by their descriptions, and
// numbered in the order of those, so nothing depends on where the discovery began.
struct Subnet {
  switched::Network network;
  std::vector<Address> addresses;  // by node
};

// Throws InputError, with the line.
Subnet parse_subnet(std::string_view text);

}  // namespace tutti::route
