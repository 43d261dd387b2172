// Dimension-order routing on a ring or torus: along x, then along y, the shorter way round.
// Behind a switch, x alone names a card, and every other card is beyond port 0.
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

  static constexpr uint32_t engine_of(uint32_t lane) { return (lane - kOfLinks) % 8; }
  static constexpr uint32_t exit_of(uint32_t lane) {
    return lane < kOfLinks ? lane / kChannels : lane - kOfLinks + Ports;
  }
};

// A card's place along one dimension, worked out once so that routing only compares.
template <int Bits>
class Axis {
 public:
  Axis() = default;
  Axis(uint32_t own, uint32_t last) : own_(own), last_(last), is_last_(own == last) {
    // Neighbours split the packets that go half way round between the two directions.
    const uint32_t farthest = own + (last + 1 - own % 2) / 2;
    reaches_round_ = farthest > last;
    farthest_upward_ = reaches_round_ ? farthest - last - 1 : farthest;
  }

  bool contains(UInt<Bits> goal) const { return goal <= last_; }
  bool is_at(UInt<Bits> goal) const { return goal == own_; }

  // The port and channel that lead to `goal`, as a lane. `from` is the packet's input.
  uint32_t lane_to(UInt<Bits> goal, uint32_t first_port, uint32_t from) const {
    const bool above = goal > own_;
    const bool within = goal <= farthest_upward_;
    const bool upward = reaches_round_ ? above || within : above && within;
    const uint32_t port = first_port + (upward ? 0 : 1);
    const bool wraps = upward ? is_last_ : own_ == 0;
    const bool has_wrapped = from == (port ^ 1U) * kChannels + 1;
    return port * kChannels + (wraps || has_wrapped ? 1 : 0);
  }

 private:
  UInt<Bits> own_;
  UInt<Bits> last_;
  UInt<Bits> farthest_upward_;
  bool is_last_ = true;
  bool reaches_round_ = false;
};

struct Place {
  Axis<node::kX.width> x;
  Axis<node::kY.width> y;
  bool switched = false;
};

inline Place place_of(NodeAddress own, NodeAddress last) {
  return {{node::kX.get(own), node::kX.get(last)}, {node::kY.get(own), node::kY.get(last)}};
}

template <int Ports>
uint32_t route(const Place& place, const Header& header, uint32_t from) {
  const uint32_t x = node::kX.get(header.node);
  const uint32_t y = node::kY.get(header.node);
  // Switches take y as the choice of a route.
  const bool has_y = place.switched || (place.y.contains(y) && (Ports != 2 || place.y.is_at(y)));
  if (!place.x.contains(x) || !has_y || static_cast<int>(header.engine) >= kEngines) {
    return Lanes<Ports>::kDiscard;
  }
  if (!place.x.is_at(x)) return place.switched ? 0 : place.x.lane_to(x, 0, from);
  if (!place.switched && !place.y.is_at(y)) return place.y.lane_to(y, 2, from);
  return Lanes<Ports>::kOfLinks + static_cast<uint32_t>(header.engine);
}

}  // namespace hls
}  // namespace tutti
