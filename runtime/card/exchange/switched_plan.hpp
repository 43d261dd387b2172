// One member's itineraries on a fat tree, each planned when it is first needed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "collectives/exchange_method.hpp"
#include "collectives/fat_trees/itineraries.hpp"
#include "collectives/topology.hpp"

namespace tutti::card {

class SwitchedPlan {
 public:
  // All but the method are the same in every call. `place` counts the members on lower nodes.
  const Itinerary& itinerary(const Topology& topology, std::span<const uint32_t> nodes,
                             uint32_t place, ExchangeMethod method);

 private:
  std::optional<Itinerary> shifts_;
  std::optional<Itinerary> phases_;
};

}  // namespace tutti::card
