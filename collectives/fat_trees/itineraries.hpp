// In what order, and by which routes, the members of a group on a fat tree send their blocks.
// Members are named by their place in the order of their cards.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "collectives/fat_trees/switched_fabric.hpp"

namespace tutti {

// One member's part in one step.
struct Turn {
  std::optional<uint16_t> to;
  std::optional<uint16_t> from;
  uint8_t alias = 0;
  // A card cannot idle, so after steps without a block to send it waits for a block to arrive.
  bool waits = false;
  bool is_awaited = false;
};

// Every member has a turn in each step.
using Itinerary = std::vector<Turn>;

// The phases of a tree take long to plan, and there are up to a quarter as many as pairs.
constexpr uint32_t kMaxPhasedMembers = 256;

// `cards` ascend. These give an itinerary for each.
// In step d, each member sends to the one d places on, as the fabric's routing has it.
std::vector<Itinerary> shift_itineraries(const SwitchedFabric& fabric,
                                         std::span<const uint32_t> cards);
// The phases of Faraj and Yuan, which never share a cable however few there are.
std::vector<Itinerary> phased_itineraries(const SwitchedFabric& fabric,
                                          std::span<const uint32_t> cards);

}  // namespace tutti
