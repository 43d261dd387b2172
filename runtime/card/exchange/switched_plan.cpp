#include "runtime/card/exchange/switched_plan.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "hls/interface/registers.hpp"

namespace tutti::card {
namespace {

static_assert(SwitchedFabric::kMaxCards == hls::node::kX.max() + 1);
static_assert(SwitchedFabric::kAliases == hls::node::kY.max() + 1);

// A simulator has many drivers in one process, and each would plan for all the members.
Itinerary shared_itinerary(const SwitchedFabric& fabric, const std::vector<uint32_t>& cards,
                           uint32_t place, bool phased) {
  static std::mutex mutex;
  static std::tuple<std::string, std::vector<uint32_t>, bool> planned_for;
  static std::vector<Itinerary> itineraries;
  const std::lock_guard lock(mutex);
  if (const auto wanted = std::tie(fabric.name(), cards, phased); planned_for != wanted) {
    itineraries = phased ? phased_itineraries(fabric, cards) : shift_itineraries(fabric, cards);
    planned_for = wanted;
  }
  return itineraries[place];
}

}  // namespace

const Itinerary& SwitchedPlan::itinerary(const Topology& topology, std::span<const uint32_t> nodes,
                                         uint32_t place, ExchangeMethod method) {
  const bool phased = method == ExchangeMethod::kPhased;
  std::optional<Itinerary>& known = phased ? phases_ : shifts_;
  if (!known) {
    std::vector<uint32_t> cards(nodes.begin(), nodes.end());
    std::ranges::sort(cards);
    known = shared_itinerary(*topology.switched(), cards, place, phased);
  }
  return *known;
}

}  // namespace tutti::card
