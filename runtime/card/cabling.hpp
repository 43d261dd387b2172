#pragma once

#include <cstdint>

#include "collectives/topology.hpp"

namespace tutti::card {

inline bool is_cabled(const Topology& topology, uint32_t node, uint32_t port) {
  return topology.switched() != nullptr ? port == 0 : topology.neighbour(node, port).has_value();
}

}  // namespace tutti::card
