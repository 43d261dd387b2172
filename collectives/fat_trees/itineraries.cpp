#include "collectives/fat_trees/itineraries.hpp"

#include <algorithm>
#include <utility>

#include "collectives/fat_trees/forwarding.hpp"
#include "collectives/switched/step_router.hpp"
#include "collectives/switched/tree_routines.hpp"

namespace tutti {
namespace {

using namespace switched;

Job hosts_of(const SwitchedFabric& fabric, std::span<const uint32_t> cards) {
  Job job;
  for (const uint32_t card : cards) job.push_back(fabric.hosts()[card]);
  return job;
}

void add_step(const SwitchedFabric& fabric, const Job& job, const Step& step,
              std::vector<Itinerary>& itineraries) {
  const auto place_of = [&](Node host) {
    return static_cast<uint16_t>(std::ranges::lower_bound(job, host) - job.begin());
  };
  for (Itinerary& itinerary : itineraries) itinerary.emplace_back();
  for (const Message& message : step) {
    const uint16_t from = place_of(message.source);
    const uint16_t to = place_of(message.destination);
    itineraries[to].back().from = from;
    Turn& turn = itineraries[from].back();
    turn.to = to;
    if (fabric.routing() == Routing::kSteps) {
      turn.alias = static_cast<uint8_t>(alias_of(fabric.shape(), message));
    }
  }
}

// The tables repeat with the spines within a pod, and with the cores beyond it.
uint32_t padded_size(const SwitchedFabric& fabric, std::span<const uint32_t> cards) {
  const auto size = static_cast<uint32_t>(cards.size());
  const uint32_t switches = fabric.switches_between(cards.front(), cards.back());
  if (fabric.routing() != Routing::kPadded || switches <= 1) return size;
  const uint32_t period = switches == 3 ? fabric.shape().spines : fabric.paths();
  return (size + period - 1) / period * period;
}

// A member's idle steps follow each other. It goes on once the last block of those steps has come.
void wait_out_idle_steps(std::vector<Itinerary>& itineraries) {
  for (Itinerary& itinerary : itineraries) {
    std::optional<std::pair<uint16_t, size_t>> last_heard;
    for (size_t step = 0; step < itinerary.size(); ++step) {
      Turn& turn = itinerary[step];
      if (!turn.to && turn.from) last_heard = {*turn.from, step};
      if (!turn.to || !last_heard) continue;
      turn.waits = true;
      itineraries[last_heard->first][last_heard->second].is_awaited = true;
      break;
    }
  }
}

}  // namespace

std::vector<Itinerary> shift_itineraries(const SwitchedFabric& fabric,
                                         std::span<const uint32_t> cards) {
  const Job job = hosts_of(fabric, cards);
  std::optional<FatTree> tree;
  if (fabric.routing() == Routing::kSteps) tree.emplace(make_fat_tree(fabric.shape()));
  const uint32_t modulus = padded_size(fabric, cards);
  std::vector<Itinerary> itineraries(job.size());
  for (uint32_t distance = 1; distance < modulus; ++distance) {
    Step step = shift_step(job, distance, modulus);
    if (tree) step = route_step(*tree, std::move(step));
    if (!step.empty()) add_step(fabric, job, step, itineraries);
  }
  wait_out_idle_steps(itineraries);
  return itineraries;
}

std::vector<Itinerary> phased_itineraries(const SwitchedFabric& fabric,
                                          std::span<const uint32_t> cards) {
  const Job job = hosts_of(fabric, cards);
  std::vector<Itinerary> itineraries(job.size());
  for (const Step& phase : tree_exchange(make_fat_tree(fabric.shape()), job)) {
    add_step(fabric, job, phase, itineraries);
  }
  return itineraries;
}

}  // namespace tutti
