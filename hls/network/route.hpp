// Dimension-order routing on a ring or torus: along x, then along y, the shorter way round.
#pragma once

#include "hls/network/packet.hpp"

namespace tutti {
namespace hls {

// How a router numbers things. A lane is a channel of a port, or an engine; packets come from one
// and leave by one. An exit is a port or an engine. The last lane and exit discard.
template <int Ports>
struct Lanes {
  static_assert(Ports == 2 || Ports == 4, "a card has 2 ports for a ring, or 4 for a torus");
  static constexpr int kOfLinks = Ports * kChannels;
  static constexpr int kInputs = kOfLinks + kEngines;
  static constexpr int kDiscard = kInputs;
  static constexpr int kExits = Ports + kEngines + 1;
  using Index = UInt<index_bits(kInputs + 1)>;

  static constexpr uint32_t exit_of(uint32_t lane) {
    return lane < kOfLinks ? lane / kChannels : lane - kOfLinks + Ports;
  }
};

struct Place {
  NodeAddress own;
  NodeAddress last;
};

// The port and channel that lead along one dimension, as a lane. `from` is the packet's input.
inline uint32_t lane_along(uint32_t first_port, Field axis, const Place& place, NodeAddress target,
                           uint32_t from) {
  const uint32_t own = axis.get(place.own);
  const uint32_t goal = axis.get(target);
  const uint32_t last = axis.get(place.last);
  const uint32_t gap = goal > own ? goal - own : own - goal;
  // Neighbours split the packets that go half way round between the two directions.
  const bool upward = 2 * gap == last + 1 ? own % 2 == 0 : (goal > own) == (2 * gap <= last);
  const uint32_t port = first_port + (upward ? 0 : 1);
  const bool wraps = own == (upward ? last : 0);
  const bool has_wrapped = from == (port ^ 1U) * kChannels + 1;
  return port * kChannels + (wraps || has_wrapped ? 1 : 0);
}

template <int Ports>
uint32_t route(const Place& place, const Header& header, uint32_t from) {
  const bool along_x = node::kX.get(header.node) != node::kX.get(place.own);
  const bool along_y = node::kY.get(header.node) != node::kY.get(place.own);
  if (node::kX.get(header.node) > node::kX.get(place.last) ||
      node::kY.get(header.node) > node::kY.get(place.last) || (along_y && Ports == 2)) {
    return Lanes<Ports>::kDiscard;
  }
  if (along_x) return lane_along(0, node::kX, place, header.node, from);
  if (along_y) return lane_along(2, node::kY, place, header.node, from);
  return Lanes<Ports>::kOfLinks + static_cast<uint32_t>(header.engine);
}

}  // namespace hls
}  // namespace tutti
