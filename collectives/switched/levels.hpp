#pragma once

#include "collectives/switched/network.hpp"

namespace tutti::switched {

constexpr uint32_t kLeafLevel = 1;
constexpr uint32_t kSpineLevel = 2;
constexpr uint32_t kCoreLevel = 3;
// Of hosts, and of switches that no traffic between leaves needs, such as a leaf without hosts.
constexpr uint32_t kNoLevel = 0;

// Each node's level, from the cabling alone. Throws InputError if the network is in pieces or has a
// cable within a level.
std::vector<uint32_t> find_levels(const Network& network);

}  // namespace tutti::switched
