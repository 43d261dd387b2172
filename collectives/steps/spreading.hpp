// Phases that spread the pieces of a vector, one for each place, over all ranks. Places count from
// the problem's root.
#pragma once

#include <cstdint>

#include "collectives/steps/pieces.hpp"
#include "collectives/steps/writer.hpp"

namespace tutti::steps {

// What a place has at the start. It is not sent those pieces again.
enum class Holding : uint8_t { kOwnPiece, kSubtree };

// From the root down a binomial tree, which leaves Holding::kSubtree. Pieces lie end to end.
void scatter_pieces(const Problem& problem, Writer& list, const Pieces& pieces);

// Pieces lie end to end.
void spread_by_doubling(const Problem& problem, Writer& list, const Pieces& pieces,
                        Holding holding);
// The rank's own piece is taken from `own`, and copied to its place meanwhile.
void spread_round_ring(const Problem& problem, Writer& list, const Pieces& pieces, Holding holding,
                       Range own);

// A ring moves long pieces in this many lanes, so that one lane's work hides another's latency.
size_t ring_lanes(const Problem& problem, const Pieces& pieces);

}  // namespace tutti::steps
