// The turns that dimension-order routing takes. The crossbar has wires for no others.
#pragma once

#include "hls/network/route.hpp"

namespace tutti {
namespace hls {

constexpr bool is_stream_engine(uint32_t engine) {
  return engine == static_cast<uint32_t>(Engine::kReduction) ||
         engine == static_cast<uint32_t>(Engine::kMulticast);
}

// From a link: straight on, from x to y, or to an engine. From an engine: to a link or to itself,
// or between the two that meet at a tree's root. Anything can be discarded.
template <int Ports>
constexpr bool is_turn(uint32_t input, uint32_t exit) {
  using Lane = Lanes<Ports>;
  if (exit == Lane::kExits - 1) return true;
  if (input < Lane::kOfLinks) {
    const uint32_t port = input / kChannels;
    return exit >= Ports || exit == (port ^ 1U) || port / 2 < exit / 2;
  }
  const uint32_t engine = Lane::engine_of(input);
  return exit < Ports || exit - Ports == engine ||
         (is_stream_engine(engine) && is_stream_engine(exit - Ports));
}

// For each input, a bit for each lane that it can leave by.
template <int Ports>
struct TurnTable {
  uint32_t lanes[Lanes<Ports>::kInputs] = {};

  constexpr TurnTable() {
    using Lane = Lanes<Ports>;
    for (uint32_t input = 0; input < Lane::kInputs; ++input) {
      for (uint32_t lane = 0; lane <= Lane::kDiscard; ++lane) {
        lanes[input] |= uint32_t{is_turn<Ports>(input, Lane::exit_of(lane))} << lane;
      }
    }
  }
};

}  // namespace hls
}  // namespace tutti
