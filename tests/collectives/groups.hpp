// The groups that patterns and trees are tried on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "collectives/topology.hpp"

namespace tutti::test {

inline std::vector<uint32_t> all_nodes(const Topology& fabric) {
  std::vector<uint32_t> nodes(fabric.node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

inline std::vector<uint32_t> random_nodes(const Topology& fabric, uint32_t count, uint32_t seed) {
  std::vector<uint32_t> nodes = all_nodes(fabric);
  std::shuffle(nodes.begin(), nodes.end(), std::mt19937(seed));
  nodes.resize(count);
  return nodes;
}

}  // namespace tutti::test
