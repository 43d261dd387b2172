#include "collectives/steps/pieces.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tutti::steps {

Range piece(const Problem& problem, Range whole, size_t parts, size_t index) {
  const size_t grain = whole.count >= parts * problem.grain ? problem.grain : 1;
  const size_t grains = whole.count / grain;
  const auto start = [&](size_t part) {
    if (part == parts) return whole.count;
    return (grains / parts * part + std::min(part, grains % parts)) * grain;
  };
  return whole.part(start(index), start(index + 1) - start(index));
}

Pieces cut(const Problem& problem, Range whole, size_t parts) {
  Pieces pieces;
  for (size_t index = 0; index < parts; ++index) {
    pieces.push_back(piece(problem, whole, parts, index));
  }
  return pieces;
}

Pieces segments(const Problem& problem, Range whole) {
  // A link moves about this much in the time that a host spends on a message.
  constexpr double kBytesWorthAMessage = 4096;
  constexpr size_t kMostSegments = 1024;
  const auto bytes = static_cast<double>(whole.count * problem.element_bytes);
  if (problem.segment_bytes != 0) {
    const double parts = std::ceil(bytes / static_cast<double>(problem.segment_bytes));
    return cut(problem, whole, std::clamp<size_t>(static_cast<size_t>(parts), 1, kMostSegments));
  }
  const auto best = static_cast<size_t>(std::sqrt(bytes * problem.ranks / kBytesWorthAMessage));
  return cut(problem, whole, std::bit_floor(std::clamp<size_t>(best, 1, kMostSegments)));
}

Pieces input_blocks(const Problem& problem) {
  Pieces blocks;
  for (uint32_t peer = 0; peer < problem.ranks; ++peer) blocks.push_back(problem.input_block(peer));
  return blocks;
}

Pieces output_blocks(const Problem& problem) {
  Pieces blocks;
  for (uint32_t peer = 0; peer < problem.ranks; ++peer)
    blocks.push_back(problem.output_block(peer));
  return blocks;
}

Range joined(std::span<const Range> pieces, size_t first, size_t end) {
  if (first >= end) return {};
  return pieces[first].first(pieces[end - 1].end() - pieces[first].offset);
}

bool end_to_end(std::span<const Range> pieces) {
  const auto apart = [](Range one, Range next) { return one.end() != next.offset; };
  return std::ranges::adjacent_find(pieces, apart) == pieces.end();
}

size_t total_count(std::span<const Range> pieces) {
  size_t total = 0;
  for (const Range& one : pieces) total += one.count;
  return total;
}

size_t largest_count(std::span<const Range> pieces) {
  return std::ranges::max(pieces, {}, &Range::count).count;
}

Pieces packed(std::span<const Range> pieces, Range room) {
  Pieces result;
  size_t offset = 0;
  for (const Range& one : pieces) {
    result.push_back(room.part(offset, one.count));
    offset += one.count;
  }
  return result;
}

}  // namespace tutti::steps
