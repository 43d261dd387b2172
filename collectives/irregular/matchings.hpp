// Matchings of senders to receivers, among the entries of a matrix that are not zero.
#pragma once

#include <vector>

#include "collectives/irregular/matrix.hpp"
#include "collectives/irregular/timetable.hpp"

namespace tutti::irregular {

using Matching = std::vector<Pair>;

// Each takes time in proportion to the cube of the members.
Matching heaviest_matching(const Matrix& weights);
// As many pairs as possible, and among such matchings the one whose least weight is greatest.
Matching widest_matching(const Matrix& weights);

}  // namespace tutti::irregular
