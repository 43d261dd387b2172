// When each piece of each block is sent. A link carries one unit of size in one unit of time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tutti::irregular {

struct Pair {
  uint32_t from = 0;
  uint32_t to = 0;

  bool operator==(const Pair&) const = default;
};

struct Piece {
  Pair block;
  Pair leg;  // The block's own ends, unless it is relayed.
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t start = 0;  // From the start of its stage.
  uint32_t path = 0;   // Where the network offers several.

  uint64_t end() const { return start + size; }
};

// In order of start. A stage begins once the one before has ended on every member.
using Stage = std::vector<Piece>;
using Timetable = std::vector<Stage>;

// Pieces with equal keys keep their order, as they must on every member.
template <class Key>
void sort_by(Stage& stage, const Key& key_of) {
  std::vector<std::pair<uint64_t, size_t>> order;
  order.reserve(stage.size());
  for (const Piece& piece : stage) order.emplace_back(key_of(piece), order.size());
  std::ranges::sort(order);
  Stage sorted;
  sorted.reserve(stage.size());
  for (const auto& [key, index] : order) sorted.push_back(stage[index]);
  stage = std::move(sorted);
}

inline void sort_by_start(Stage& stage) {
  sort_by(stage, [](const Piece& piece) { return piece.start; });
}

inline uint64_t length_of(const Timetable& timetable) {
  uint64_t length = 0;
  for (const Stage& stage : timetable) {
    uint64_t end = 0;
    for (const Piece& piece : stage) end = std::max(end, piece.end());
    length += end;
  }
  return length;
}

}  // namespace tutti::irregular
