#include "collectives/irregular/pacing.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace tutti::irregular {
namespace {

struct Cue {
  size_t piece = 0;    // Of the stage: the one that it interrupts,
  uint64_t after = 0;  // this far in.
  uint32_t to = 0;

  auto operator<=>(const Cue&) const = default;
};

// Goes through a stage in order of time.
class Prompter {
 public:
  Prompter(const Stage& stage, uint32_t members, const Pace& pace)
      : stage_(stage), pace_(pace), sent_(members), last_sender_to_(members) {}

  void note(size_t index) {
    sent_[stage_[index].leg.from].push_back(index);
    last_sender_to_[stage_[index].leg.to] = stage_[index].leg.from;
  }

  // The receiver's last sender is asked first: if that one is late, so should this piece be.
  std::optional<Cue> cue_for(const Piece& piece) const {
    const auto members = static_cast<uint32_t>(sent_.size());
    for (uint32_t turn = 0; turn < members; ++turn) {
      const uint32_t from = (last_sender_to_[piece.leg.to] + turn) % members;
      if (from == piece.leg.from || sent_[from].empty()) continue;
      const uint64_t delay = pace_.delay({from, piece.leg.from});
      // No cue can come this soon, and leaving at once is nearer the mark.
      if (2 * piece.start < delay) continue;
      const uint64_t time = piece.start - std::min(piece.start, delay);
      const auto latest = std::find_if(sent_[from].rbegin(), sent_[from].rend(),
                                       [&](size_t index) { return stage_[index].start <= time; });
      if (latest == sent_[from].rend() || stage_[*latest].end() <= time) continue;
      const uint64_t after = time - stage_[*latest].start;
      return Cue{*latest, after - after % pace_.grain, piece.leg.from};
    }
    return std::nullopt;
  }

 private:
  const Stage& stage_;
  const Pace& pace_;
  std::vector<std::vector<size_t>> sent_;
  std::vector<uint32_t> last_sender_to_;
};

Piece take_front(Piece& piece, uint64_t size) {
  Piece front = piece;
  front.size = size;
  piece.offset += size;
  piece.start += size;
  piece.size -= size;
  return front;
}

}  // namespace

Itinerary itinerary(const Stage& stage, uint32_t members, const Pace& pace, uint32_t member) {
  Prompter prompter(stage, members, pace);
  std::vector<Cue> cues;
  std::vector<char> waits(stage.size());
  std::vector<uint64_t> free_from(members);
  for (size_t index = 0; index < stage.size(); ++index) {
    const Piece& piece = stage[index];
    uint64_t& free = free_from[piece.leg.from];
    const bool is_early = piece.start > free + pace.tolerance;
    if (const std::optional<Cue> cue = is_early ? prompter.cue_for(piece) : std::nullopt) {
      cues.push_back(*cue);
      waits[index] = 1;
      free = piece.start;
    }
    free += piece.size;
    prompter.note(index);
  }
  std::ranges::sort(cues);

  Itinerary result;
  auto cue = cues.begin();
  for (size_t index = 0; index < stage.size(); ++index) {
    Piece rest = stage[index];
    bool must_wait = waits[index] != 0;
    const auto add = [&](const Piece& piece) {
      if (piece.leg.from == member)
        result.moves.push_back({piece, std::exchange(must_wait, false)});
      if (piece.leg.to == member) ++result.arrivals;
    };
    for (; cue != cues.end() && cue->piece == index; ++cue) {
      const uint64_t before = stage[index].start + cue->after - rest.start;
      if (before != 0) add(take_front(rest, before));
      const Pair leg{rest.leg.from, cue->to};
      add({.block = leg, .leg = leg, .start = rest.start});
    }
    add(rest);
  }
  return result;
}

}  // namespace tutti::irregular
