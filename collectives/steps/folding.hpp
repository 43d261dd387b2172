// Phases that several reductions share.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "collectives/steps/hypercube.hpp"
#include "collectives/steps/pieces.hpp"
#include "collectives/steps/writer.hpp"

namespace tutti::steps {

// The lower rank's operand goes on the left.
void fold_in_order(Writer& list, bool own_is_lower, Range own, Range other, Range into);

// A rank that sits out sends its `input`. Its mate receives that into `spare`, and folds the two
// into `result`. Returns where the corner's vector is.
Range fold_pairs(Writer& list, const Hypercube& cube, Range input, Range spare, Range result);

// Every rank gets the fold of all inputs, with the same order of operands. `radix` is a power of 2.
void fold_by_doubling(const Problem& problem, Writer& list, Range input, Range result,
                      uint32_t radix);

// One round of halving, as parts of the result.
struct Halving {
  uint32_t partner = 0;  // A corner.
  Range kept;
  Range given;
};
// Nearest corners first, which keeps rank order. Each corner ends with the whole fold of the last
// round's kept part, in `result`. A rank that sits out has no rounds.
std::vector<Halving> fold_by_halving(const Problem& problem, Writer& list, const Hypercube& cube,
                                     Range result);

// Rank n gets the fold of piece n. The operation must commute.
void fold_round_ring(const Problem& problem, Writer& list, const Pieces& inputs, Range result);

// Segment by segment: folds the input onto what the previous rank sends, and passes it on.
void fold_along_chain(const Problem& problem, Writer& list, std::optional<uint32_t> previous,
                      std::optional<uint32_t> next, std::optional<Range> result);

}  // namespace tutti::steps
