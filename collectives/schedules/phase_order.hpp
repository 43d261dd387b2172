#pragma once

#include <cstdint>

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// A message reaches each port of its path one hop late, and every port keeps the phases in order,
// so those delays add up along chains of messages. This is the longest chain, in hops, for long
// blocks.
uint32_t accumulated_delay(const Topology& topology, const Schedule& schedule);

// The same phases, in an order that makes that delay short.
Schedule order_phases(const Topology& topology, const Schedule& schedule);

}  // namespace tutti
