// Ways to cut a vector.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "collectives/steps/problem.hpp"

namespace tutti::steps {

using Pieces = std::vector<Range>;

// Piece `index` of `parts` nearly equal ones, which lie end to end. Some are empty if there are
// fewer elements than parts.
Range piece(const Problem& problem, Range whole, size_t parts, size_t index);
Pieces cut(const Problem& problem, Range whole, size_t parts);
// For a pipeline along all the ranks: short enough to fill it soon, and long enough to be worth a
// message each.
Pieces segments(const Problem& problem, Range whole);

Pieces input_blocks(const Problem& problem);
Pieces output_blocks(const Problem& problem);

// Pieces first to end - 1, which must lie end to end, as one range.
Range joined(std::span<const Range> pieces, size_t first, size_t end);
bool end_to_end(std::span<const Range> pieces);
size_t total_count(std::span<const Range> pieces);
size_t largest_count(std::span<const Range> pieces);
// Pieces of the same sizes, end to end in `room`.
Pieces packed(std::span<const Range> pieces, Range room);

}  // namespace tutti::steps
