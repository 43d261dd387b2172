#pragma once

#include <cstdint>

#include "collectives/card_costs.hpp"
#include "collectives/collective_kind.hpp"
#include "collectives/exchange_method.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// The method that should be fastest for blocks of this many words.
constexpr ExchangeMethod choose_exchange_method(CollectiveKind kind, const Topology& topology,
                                                uint32_t members, uint32_t words) {
  if (kind == CollectiveKind::kAlltoall && words >= 256) return ExchangeMethod::kPhased;
  if (kind == CollectiveKind::kAllgather && words >= 256 && members > 3)
    return ExchangeMethod::kRing;
  (void)topology;
  return ExchangeMethod::kShift;
}

}  // namespace tutti
