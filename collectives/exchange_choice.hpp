#pragma once

#include <cstdint>

#include "collectives/collective_kind.hpp"
#include "collectives/exchange_method.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// The method that should be fastest for blocks of this many words, from what is equal on every
// member. It may be a scheduled one that the group turns out unable to use.
ExchangeMethod choose_exchange_method(CollectiveKind kind, const Topology& topology,
                                      uint32_t members, uint32_t words);

}  // namespace tutti
