#pragma once

#include <cstddef>

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// Takes phases out of a valid schedule until `target` remain or a fixed budget of steps is spent.
// Throws std::invalid_argument if the fabric has more than 256 nodes.
Schedule shorten_schedule(const Topology& topology, const Schedule& schedule, size_t target);

}  // namespace tutti
