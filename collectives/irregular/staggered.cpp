// Spreads the senders over a window of time, so that the network as a whole is never overloaded.
// Each sends without a pause from its own start, and wraps round at the window's end.
//
// Source:  In the manner of Adler et al. With the matrix known, prefix sums replace random starts.
// Suits:   Unequal senders on a network whose limit is global, such as a bisection.
// Cost:    The window: the longer of the largest row, and the total over the limit.
#include <algorithm>

#include "collectives/irregular/methods.hpp"

namespace tutti::irregular {

Timetable staggered(const Matrix& matrix, uint32_t most_at_once) {
  const uint32_t members = matrix.members();
  uint64_t window = divide_up(matrix.total(), most_at_once);
  for (uint32_t from = 0; from < members; ++from) window = std::max(window, matrix.sent_by(from));

  Stage stage;
  uint64_t now = 0;
  for (uint32_t from = 0; from < members; ++from) {
    for (uint32_t shift = 1; shift < members; ++shift) {
      const Pair pair{from, (from + shift) % members};
      const uint64_t size = matrix.at(pair.from, pair.to);
      for (uint64_t offset = 0; offset < size; offset += stage.back().size) {
        stage.push_back({pair, pair, offset, std::min(size - offset, window - now), now});
        now = stage.back().end() % window;
      }
    }
  }
  sort_by_start(stage);
  return {std::move(stage)};
}

}  // namespace tutti::irregular
