// Cuts time into slots of a grain, and gives each block the earliest slots in which its sender, its
// receiver and the links of one of its paths are all free. The blocks of the busiest go first, so
// that those never idle.
//
// Source:  Greedy edge colouring.
// Suits:   Any matrix, on any network.
// Cost:    For each piece, a few operations on 64 slots at a time.
#include <algorithm>
#include <bit>
#include <span>

#include "collectives/irregular/methods.hpp"

namespace tutti::irregular {
namespace {

// Which slots each sender, receiver and link has given away.
class Calendar {
 public:
  static constexpr uint64_t kPageSlots = 64;

  explicit Calendar(uint32_t resources) : resources_(resources) {}

  // A bit for each slot of the page in which one of them is taken.
  uint64_t taken(std::span<const uint32_t> resources, uint64_t page) {
    if (bits_.size() <= page * resources_) bits_.resize((page + 1) * resources_);
    uint64_t slots = 0;
    for (const uint32_t resource : resources) slots |= bits_[page * resources_ + resource];
    return slots;
  }

  // How many slots from `first` are free on them all, up to `most`.
  uint64_t free_run(std::span<const uint32_t> resources, uint64_t first, uint64_t most) {
    for (uint64_t slot = first; slot < first + most; slot += kPageSlots - slot % kPageSlots) {
      const uint64_t ahead = taken(resources, slot / kPageSlots) >> slot % kPageSlots;
      if (ahead != 0) return std::min(most, slot - first + std::countr_zero(ahead));
    }
    return most;
  }

  // The slots must have been found free.
  void take(std::span<const uint32_t> resources, uint64_t first, uint64_t end) {
    while (first < end) {
      const uint64_t count = std::min(end - first, kPageSlots - first % kPageSlots);
      const uint64_t slots = UINT64_MAX >> (kPageSlots - count) << first % kPageSlots;
      for (const uint32_t resource : resources) {
        bits_[first / kPageSlots * resources_ + resource] |= slots;
      }
      first += count;
    }
  }

 private:
  uint32_t resources_;
  std::vector<uint64_t> bits_;
};

std::vector<Pair> busiest_first(const Matrix& matrix) {
  const uint32_t members = matrix.members();
  std::vector<std::pair<uint64_t, uint32_t>> ends;  // Senders, then receivers.
  for (uint32_t member = 0; member < members; ++member) {
    ends.emplace_back(~matrix.sent_by(member), member);
    ends.emplace_back(~matrix.received_by(member), members + member);
  }
  std::ranges::sort(ends);
  std::vector<Pair> blocks;
  std::vector<char> listed(ends.size());
  for (const auto& [load, end] : ends) {
    const bool sends = end < members;
    for (uint32_t shift = 1; shift < members; ++shift) {
      const Pair pair =
          sends ? Pair{end, (end + shift) % members} : Pair{(end - shift) % members, end - members};
      if (matrix.at(pair.from, pair.to) != 0 &&
          listed[sends ? members + pair.to : pair.from] == 0) {
        blocks.push_back(pair);
      }
    }
    listed[end] = 1;
  }
  return blocks;
}

class Fitter {
 public:
  Fitter(uint32_t members, const Paths& paths, uint64_t grain)
      : members_(members), paths_(paths), grain_(grain), calendar_(2 * members + paths.links()) {}

  void place(Pair pair, uint64_t size, Stage& stage) {
    const uint32_t ends[] = {paths_.links() + pair.from, paths_.links() + members_ + pair.to};
    paths_.find(pair, routes_);
    uint64_t slot = 0;
    for (uint64_t offset = 0; offset < size; offset += stage.back().size) {
      slot = first_free(ends, slot);
      const uint64_t most = calendar_.free_run(ends, slot, divide_up(size - offset, grain_));
      uint32_t best = 0;
      uint64_t longest = 0;
      for (uint32_t path = 0; path < routes_.count && longest < most; ++path) {
        const uint64_t run = calendar_.free_run(routes_.links_of(path), slot, most);
        if (run > longest) best = path;
        longest = std::max(longest, run);
      }
      calendar_.take(ends, slot, slot + longest);
      calendar_.take(routes_.links_of(best), slot, slot + longest);
      stage.push_back(
          {pair, pair, offset, std::min(size - offset, longest * grain_), slot * grain_, best});
    }
  }

 private:
  // Nothing is free before `earliest`.
  uint64_t first_free(std::span<const uint32_t> ends, uint64_t earliest) {
    for (uint64_t page = earliest / Calendar::kPageSlots;; ++page) {
      const uint64_t open = ~calendar_.taken(ends, page);
      uint64_t usable = 0;
      for (uint32_t path = 0; path < routes_.count && usable != open; ++path) {
        usable |= open & ~calendar_.taken(routes_.links_of(path), page);
      }
      if (usable != 0) return page * Calendar::kPageSlots + std::countr_zero(usable);
    }
  }

  uint32_t members_;
  const Paths& paths_;
  uint64_t grain_;
  Calendar calendar_;
  Routes routes_;
};

}  // namespace

Timetable first_fit(const Matrix& matrix, const Paths& paths, uint64_t grain) {
  Fitter fitter(matrix.members(), paths, grain);
  Stage stage;
  for (const Pair pair : busiest_first(matrix)) {
    fitter.place(pair, matrix.at(pair.from, pair.to), stage);
  }
  sort_by_start(stage);
  return {std::move(stage)};
}

}  // namespace tutti::irregular
