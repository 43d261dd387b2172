#pragma once

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// Valid on any shape, but seldom the shortest.
Schedule greedy_schedule(const Topology& topology);

}  // namespace tutti
