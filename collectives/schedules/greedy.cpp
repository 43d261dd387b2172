// First-fit decreasing, as in bin packing: the longest messages choose first, and each takes the
// earliest phase in which one of its shortest routes is free. Suits any shape.
#include "collectives/schedules/greedy.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "collectives/schedules/routes.hpp"

namespace tutti {
namespace {

// A bit for each resource in each phase, so that 64 phases are tried at once.
class Bookings {
 public:
  explicit Bookings(uint32_t resources) : resources_(resources) {}

  size_t first_free_phase(const std::vector<uint32_t>& route) const {
    for (size_t block = 0; block < blocks_.size(); ++block) {
      uint64_t free = ~uint64_t{0};
      for (size_t index = 0; index < route.size() && free != 0; ++index) {
        free &= ~blocks_[block][route[index]];
      }
      if (free != 0) return block * 64 + std::countr_zero(free);
    }
    return blocks_.size() * 64;
  }

  void book(const std::vector<uint32_t>& route, size_t phase) {
    if (phase / 64 == blocks_.size()) blocks_.emplace_back(resources_);
    for (const uint32_t resource : route)
      blocks_[phase / 64][resource] |= uint64_t{1} << phase % 64;
  }

 private:
  uint32_t resources_;
  std::vector<std::vector<uint64_t>> blocks_;
};

// Each as the node to which it takes node 0.
std::vector<uint32_t> displacements_longest_first(const Topology& topology) {
  std::vector<uint32_t> displacements;
  for (uint32_t node = 1; node < topology.node_count(); ++node) displacements.push_back(node);
  // No two keys are equal, so every standard library gives the same order.
  std::ranges::sort(displacements, {}, [&](uint32_t node) {
    return std::pair(topology.diameter() - topology.distance(0, node), node);
  });
  return displacements;
}

uint32_t displaced(const Topology& topology, uint32_t node, uint32_t displacement) {
  const Coordinates start = topology.coordinates(node);
  const Coordinates shift = topology.coordinates(displacement);
  return topology.node_at(
      {(start.x + shift.x) % topology.width(), (start.y + shift.y) % topology.height()});
}

}  // namespace

Schedule greedy_schedule(const Topology& topology) {
  Schedule schedule;
  Bookings bookings(resource_count(topology));
  std::vector<uint32_t> resources;
  for (const uint32_t displacement : displacements_longest_first(topology)) {
    for (uint32_t source = 0; source < topology.node_count(); ++source) {
      ScheduledMessage chosen;
      size_t earliest = SIZE_MAX;
      const uint32_t destination = displaced(topology, source, displacement);
      for (const ScheduledMessage& route : shortest_routes(topology, source, destination)) {
        list_resources(topology, route, resources);
        const size_t phase = bookings.first_free_phase(resources);
        if (phase >= earliest) continue;
        earliest = phase;
        chosen = route;
      }
      list_resources(topology, chosen, resources);
      bookings.book(resources, earliest);
      if (earliest == schedule.size()) schedule.emplace_back();
      schedule[earliest].push_back(chosen);
    }
  }
  return schedule;
}

}  // namespace tutti
