#include "collectives/schedules/planner.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "collectives/input_error.hpp"
#include "collectives/schedules/construction.hpp"
#include "collectives/schedules/eviction_search.hpp"
#include "collectives/schedules/greedy.hpp"
#include "collectives/schedules/phase_order.hpp"
#include "collectives/schedules/verifier.hpp"

namespace tutti {

PhaseBound phase_bound(const Topology& topology) {
  const uint32_t shorter = std::min(topology.width(), topology.height());
  const uint32_t longer = std::max(topology.width(), topology.height());
  // Each node's messages make this many hops along the longer side, where it has two links.
  const uint32_t hops = shorter * (longer * longer / 4);
  return {.endpoints = topology.node_count() - 1, .links = (hops + 1) / 2};
}

Schedule plan_schedule(const Topology& topology) {
  if (topology.node_count() > kMaxScheduledNodes) {
    throw InputError("fabric '" + topology.name() + "' is too large to schedule: at most " +
                     std::to_string(kMaxScheduledNodes) + " cards");
  }
  Schedule schedule =
      construction_applies(topology)
          ? construct_schedule(topology)
          : shorten_schedule(topology, greedy_schedule(topology), phase_bound(topology).phases());
  schedule = order_phases(topology, schedule);
  for (Phase& phase : schedule) std::ranges::sort(phase, {}, &ScheduledMessage::source);
  if (const auto fault = find_schedule_fault(topology, schedule)) {
    throw std::logic_error("the schedule for " + topology.name() + " is wrong: " + fault->text);
  }
  return schedule;
}

}  // namespace tutti
