// The way that a scheduled message takes, and what it keeps others from using.
#pragma once

#include <cstdint>
#include <vector>

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti {

struct Hop {
  uint32_t from;
  uint32_t port;  // of `from`, as Topology numbers them
  uint32_t to;
};

std::vector<Hop> hops_of(const Topology& topology, const ScheduledMessage& message);

// One, two or four: each half-ring tie doubles them.
std::vector<ScheduledMessage> shortest_routes(const Topology& topology, uint32_t source,
                                              uint32_t destination);

// A resource serves one message a phase: a node's sender, its receiver, or a directed link.
uint32_t resource_count(const Topology& topology);
// Replaces `resources`, in the order of travel. The caller's vector saves an allocation a step.
void list_resources(const Topology& topology, const ScheduledMessage& message,
                    std::vector<uint32_t>& resources);

}  // namespace tutti
