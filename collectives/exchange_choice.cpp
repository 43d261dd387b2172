#include "collectives/exchange_choice.hpp"

#include <algorithm>

#include "collectives/card_costs.hpp"
#include "collectives/fat_trees/switched_fabric.hpp"
#include "collectives/schedules/planner.hpp"

namespace tutti {
namespace {

// Shorter blocks fit in the links' buffers, so they lose less to congestion than to phases.
constexpr uint32_t kLeastPhasedWords = 128;
// The time that direct methods take, against that of their busiest link.
constexpr uint64_t kPhasedPercent = 125;
constexpr uint64_t kShiftPercent = 250;

bool ring_is_faster(const Topology& topology, uint32_t members, uint32_t words, bool phased) {
  const uint64_t block = card_costs::stream(words, 1);
  const uint64_t blocks = std::max<uint64_t>(
      members - 1, uint64_t{phase_bound(topology).links} * members / topology.node_count());
  const bool is_scheduled =
      phased && members == topology.node_count() && members <= kMaxScheduledNodes;
  return (members - 1) * std::max<uint64_t>(block, card_costs::kRelay) * 100 <
         blocks * block * (is_scheduled ? kPhasedPercent : kShiftPercent);
}

// A ring never shares a cable, but each of its steps waits for the one before.
bool ring_is_faster(const SwitchedFabric& fabric, uint32_t words) {
  const uint64_t block = card_costs::stream(words, 1);
  return card_costs::kRelay * uint64_t{fabric.shape().spines} < block * fabric.shape().hosts;
}

}  // namespace

ExchangeMethod choose_exchange_method(CollectiveKind kind, const Topology& topology,
                                      uint32_t members, uint32_t words) {
  using enum CollectiveKind;
  if (const SwitchedFabric* fabric = topology.switched()) {
    return kind == kAllgather && ring_is_faster(*fabric, words) ? ExchangeMethod::kRing
                                                                : ExchangeMethod::kShift;
  }
  const bool phased = (kind == kAlltoall || kind == kAllgather) && words >= kLeastPhasedWords;
  if (kind == kAllgather && ring_is_faster(topology, members, words, phased)) {
    return ExchangeMethod::kRing;
  }
  return phased ? ExchangeMethod::kPhased : ExchangeMethod::kShift;
}

}  // namespace tutti
