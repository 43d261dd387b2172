#pragma once

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// True if each side is 1 or a multiple of 4, and the longer is at least 8.
bool construction_applies(const Topology& topology);

// Meets the lower bound. Throws std::invalid_argument unless construction_applies().
Schedule construct_schedule(const Topology& topology);

}  // namespace tutti
