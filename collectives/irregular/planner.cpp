#include "collectives/irregular/planner.hpp"

#include <algorithm>

#include "collectives/card_costs.hpp"
#include "collectives/irregular/methods.hpp"
#include "collectives/schedules/planner.hpp"

namespace tutti::irregular {
namespace {

using enum ExchangeMethod;
using card_costs::kFrameWords;

// What a host takes to fit one block into a timetable, as the words that a link carries meanwhile.
constexpr uint64_t kPlanningWords = 100;
// What a cue takes beside its path: queues, and the read of the piece that waited for it.
constexpr uint64_t kCueCycles = 370;

// Rounding a row's blocks up to grains loses about a 32nd of the bound.
uint64_t grain_for(const Matrix& words) {
  constexpr uint64_t kGrainsInABlock = 16;
  const uint64_t frames = words.bound() / (kGrainsInABlock * words.members() * kFrameWords);
  return std::max<uint64_t>(frames, 1) * kFrameWords;
}

// If every shift waited for its longest block.
uint64_t lockstep_shifts(const Matrix& words) {
  const uint32_t members = words.members();
  uint64_t sum = 0;
  for (uint32_t shift = 1; shift < members; ++shift) {
    uint64_t longest = 0;
    for (uint32_t from = 0; from < members; ++from) {
      longest = std::max(longest, words.at(from, (from + shift) % members));
    }
    sum += longest;
  }
  return sum;
}

}  // namespace

// The factors are from simulations. On a torus, paths differ in length by more than a short piece,
// so a timetable keeps links less busy there; and without one they jam.
ExchangeMethod choose_method(const Matrix& words, const Paths& paths, uint64_t runs) {
  constexpr uint64_t kPhaseWords = 150;
  const Topology& topology = paths.topology();
  const bool is_torus = topology.switched() == nullptr;
  const uint64_t ends = words.bound();
  const uint64_t link = paths.busiest_link(words);
  const uint64_t lockstep = lockstep_shifts(words);

  const uint64_t timed = std::max(ends * 11, link * (is_torus ? 15 : 11)) / 10 +
                         words.nonempty_blocks() * kPlanningWords / runs;
  const uint64_t shifted = std::max((ends + lockstep) / 2, link * (is_torus ? 25 : 11) / 10);
  if (is_torus && words.members() == topology.node_count()) {
    const uint64_t phases = phase_bound(topology).phases();
    const uint64_t phased = phases * (lockstep * 9 / 10 / (words.members() - 1) + kPhaseWords);
    if (phased < std::min(timed, shifted)) return kPhased;
  }
  return timed < shifted ? kFirstFit : kShift;
}

Timetable plan(ExchangeMethod method, const Matrix& words, const Paths& paths) {
  if (method == kFirstFit) return first_fit(words, paths, grain_for(words));
  // So many senders at once, on average, fill the busiest link.
  const auto most_at_once = [&] {
    const uint64_t senders = words.total() / std::max<uint64_t>(paths.busiest_link(words), 1);
    return static_cast<uint32_t>(std::clamp<uint64_t>(senders, 1, words.members()));
  };
  Timetable timetable = method == kMaxSum     ? max_sum(words)
                        : method == kMaxMin   ? max_min(words)
                        : method == kSplit    ? split(words, grain_for(words))
                        : method == kTwoStage ? two_stage(words, kFrameWords)
                                              : staggered(words, most_at_once());
  for (Stage& stage : timetable) paths.assign(stage);
  return timetable;
}

Pace pace_of(ExchangeMethod method, const Paths& paths) {
  // The two stages are even, so the network's own back pressure keeps their order.
  return {.tolerance = method == kTwoStage ? UINT32_MAX : 4 * kFrameWords,
          .grain = kFrameWords,
          .delay = [&paths](Pair pair) {
            return (kCueCycles + paths.cycles_between(pair)) * 100 / card_costs::stream(100, 1);
          }};
}

}  // namespace tutti::irregular
