// All-to-all schedules for rings and tori. The result depends on the shape alone, so the members
// of a group can each compute it and need not exchange it.
#pragma once

#include <cstdint>

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

// A schedule has a message for every pair, and on a ring nodes^2 / 8 phases.
constexpr uint32_t kMaxScheduledNodes = 256;

// No schedule has fewer phases than either of these.
struct PhaseBound {
  uint32_t endpoints;  // a node sends one message a phase
  uint32_t links;      // the hops along the longer side, shared evenly among its links

  uint32_t phases() const { return endpoints > links ? endpoints : links; }
};

PhaseBound phase_bound(const Topology& topology);

// Verified, with each phase in order of source. Throws InputError beyond kMaxScheduledNodes.
Schedule plan_schedule(const Topology& topology);

}  // namespace tutti
