#include "collectives/irregular/verifier.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace tutti::irregular {
namespace {

std::string name_of(Pair block) {
  return "the block from " + std::to_string(block.from) + " to " + std::to_string(block.to);
}

// Who holds each stretch of a block, and since which stage.
class Whereabouts {
 public:
  Whereabouts(uint32_t origin, uint64_t size) : size_(size), holders_{{0, {origin, 0}}} {}

  bool move(const Piece& piece, size_t stage) {
    if (piece.offset >= size_ || piece.size > size_ - piece.offset) return false;
    const auto end = cut(piece.offset + piece.size);
    for (auto part = cut(piece.offset); part != end; ++part) {
      Holder& holder = part->second;
      if (holder.member != piece.leg.from || holder.since > stage) return false;
      holder = {piece.leg.to, stage + 1};
    }
    return true;
  }

  bool is_all_at(uint32_t member) const {
    return std::ranges::all_of(holders_, [&](const auto& part) {
      return part.first == size_ || part.second.member == member;
    });
  }

 private:
  struct Holder {
    uint32_t member;
    size_t since;
  };

  std::map<uint64_t, Holder>::iterator cut(uint64_t offset) {
    return holders_.emplace(offset, std::prev(holders_.upper_bound(offset))->second).first;
  }

  uint64_t size_;
  std::map<uint64_t, Holder> holders_;
};

std::string check_delivery(const Matrix& matrix, const Timetable& timetable) {
  const uint32_t members = matrix.members();
  std::vector<Whereabouts> blocks;
  for (uint32_t from = 0; from < members; ++from) {
    for (uint32_t to = 0; to < members; ++to) {
      blocks.emplace_back(from, from == to ? 0 : matrix.at(from, to));
    }
  }
  for (size_t stage = 0; stage < timetable.size(); ++stage) {
    for (const Piece& piece : timetable[stage]) {
      const auto [from, to] = piece.block;
      if (std::max({from, to, piece.leg.from, piece.leg.to}) >= members) return "an unknown member";
      if (piece.size == 0) return "an empty piece of " + name_of(piece.block);
      if (!blocks[size_t{from} * members + to].move(piece, stage)) {
        return "a piece of " + name_of(piece.block) + " is not its sender's to send";
      }
    }
  }
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    const Pair block{index / members, index % members};
    if (!blocks[index].is_all_at(block.to)) return name_of(block) + " does not arrive whole";
  }
  return {};
}

std::string check_overlaps(const Stage& stage, const Promises& promises) {
  if (!std::ranges::is_sorted(stage, {}, &Piece::start)) return "pieces are out of order";
  std::map<std::pair<std::string_view, uint32_t>, uint64_t> busy_until;
  std::vector<uint64_t> ends;
  std::string fault;
  Routes routes;
  for (const Piece& piece : stage) {
    const auto use = [&](std::string_view kind, uint32_t number) {
      if (std::exchange(busy_until[{kind, number}], piece.end()) <= piece.start) return;
      fault = std::string(kind) + " " + std::to_string(number) + " has two pieces at once";
    };
    use("sender", piece.leg.from);
    if (promises.receivers_take_one) use("receiver", piece.leg.to);
    if (promises.links_carry_one != nullptr) {
      promises.links_carry_one->find(piece.leg, routes);
      if (piece.path >= routes.count) return "an unknown path";
      for (const uint32_t link : routes.links_of(piece.path)) use("link", link);
    }
    std::erase_if(ends, [&](uint64_t end) { return end <= piece.start; });
    ends.push_back(piece.end());
    if (ends.size() > promises.most_at_once) return "too many pieces at once";
    if (!fault.empty()) break;
  }
  return fault;
}

bool sends_the_same(const Stage& stage, uint32_t member, const std::vector<Move>& moves) {
  auto move = moves.begin();
  for (const Piece& piece : stage) {
    for (uint64_t sent = 0; piece.leg.from == member && sent != piece.size; ++move) {
      if (move == moves.end()) return false;
      const Piece& part = move->piece;
      if (part.size != 0 &&
          std::tuple(part.block, part.leg, part.path, part.offset) !=
              std::tuple(piece.block, piece.leg, piece.path, piece.offset + sent)) {
        return false;
      }
      sent += part.size;
    }
  }
  return move == moves.end();
}

}  // namespace

std::string check_timetable(const Matrix& matrix, const Timetable& timetable,
                            const Promises& promises) {
  std::string fault = check_delivery(matrix, timetable);
  for (const Stage& stage : timetable) {
    if (fault.empty()) fault = check_overlaps(stage, promises);
  }
  return fault;
}

std::string check_itineraries(const Stage& stage, std::span<const Itinerary> itineraries) {
  struct State {
    size_t next = 0;
    uint32_t cues = 0;
    uint32_t arrivals = 0;
  };
  std::vector<State> states(itineraries.size());
  for (bool moved = true; std::exchange(moved, false);) {
    for (size_t member = 0; member < states.size(); ++member) {
      State& state = states[member];
      const std::vector<Move>& moves = itineraries[member].moves;
      while (state.next < moves.size() && (!moves[state.next].waits || state.cues != 0)) {
        const Move& move = moves[state.next++];
        if (move.waits) --state.cues;
        State& receiver = states.at(move.piece.leg.to);
        ++receiver.arrivals;
        if (move.piece.size == 0) ++receiver.cues;
        moved = true;
      }
    }
  }
  for (uint32_t member = 0; member < states.size(); ++member) {
    if (states[member].next != itineraries[member].moves.size()) {
      return "member " + std::to_string(member) + " waits for ever";
    }
  }
  for (uint32_t member = 0; member < states.size(); ++member) {
    const std::string name = "member " + std::to_string(member);
    if (!sends_the_same(stage, member, itineraries[member].moves)) {
      return name + " does not send its pieces";
    }
    if (states[member].arrivals != itineraries[member].arrivals || states[member].cues != 0) {
      return name + " does not expect what comes";
    }
  }
  return {};
}

}  // namespace tutti::irregular
