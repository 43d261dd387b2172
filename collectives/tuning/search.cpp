#include "collectives/tuning/search.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tutti::tuning {
namespace {

class Search {
 public:
  Search(const Contest& contest, const SearchOptions& options)
      : contest_(contest), options_(options) {}

  Outcome run() && {
    std::optional<Reign> last;
    for (const uint64_t bytes : options_.sizes) {
      if (contest_.begin) contest_.begin(bytes);
      const Reign next = {bytes, winner(bytes, hopefuls(bytes), last ? last->choice : 0)};
      if (!last) outcome_.reigns.push_back({0, next.choice});
      if (last && last->choice != next.choice) outcome_.reigns.push_back(crossover(*last, next));
      last = next;
    }
    return std::move(outcome_);
  }

 private:
  std::vector<size_t> hopefuls(uint64_t bytes) {
    std::vector<std::optional<double>> prices;
    double cheapest = std::numeric_limits<double>::infinity();
    for (size_t choice = 0; choice < contest_.choices; ++choice) {
      prices.push_back(contest_.predict ? contest_.predict(bytes, choice) : std::nullopt);
      cheapest = std::min(cheapest, prices.back().value_or(cheapest));
    }
    std::vector<size_t> kept;
    for (size_t choice = 0; choice < contest_.choices; ++choice) {
      if (prices[choice].value_or(0) <= options_.hopeless * cheapest) kept.push_back(choice);
    }
    outcome_.pruned += contest_.choices - kept.size();
    return kept;
  }

  size_t winner(uint64_t bytes, const std::vector<size_t>& choices, size_t incumbent) {
    size_t best = play(bytes, choices, incumbent);
    const bool has_first = std::ranges::count(choices, 0) != 0;
    for (uint32_t match = 0; has_first && best != 0 && match < options_.rematches; ++match) {
      best = play(bytes, {0, best}, best);
    }
    return best;
  }

  // A tie changes nothing, or noise would fill the table with crossovers.
  size_t play(uint64_t bytes, const std::vector<size_t>& choices, size_t incumbent) {
    if (choices.size() == 1) return choices.front();
    const std::vector<double> times = contest_.measure(bytes, choices);
    outcome_.timed += choices.size();
    const auto best = std::ranges::min_element(times);
    for (const size_t favourite : {size_t{0}, incumbent}) {
      const auto place =
          static_cast<size_t>(std::ranges::find(choices, favourite) - choices.begin());
      if (place < times.size() && times[place] <= *best * (1 + options_.margin)) return favourite;
    }
    return choices[static_cast<size_t>(best - times.begin())];
  }

  Reign crossover(Reign below, Reign above) {
    const std::vector<size_t> rivals = {below.choice, above.choice};
    for (uint32_t halving = 0; halving < options_.halvings; ++halving) {
      const uint64_t half = (above.from_bytes - below.from_bytes) / 2;
      const uint64_t middle = below.from_bytes + half - half % options_.unit;
      if (middle == below.from_bytes) break;
      (winner(middle, rivals, below.choice) == below.choice ? below : above).from_bytes = middle;
    }
    return above;
  }

  const Contest& contest_;
  const SearchOptions& options_;
  Outcome outcome_;
};

}  // namespace

Outcome search(const Contest& contest, const SearchOptions& options) {
  return Search(contest, options).run();
}

}  // namespace tutti::tuning
