#pragma once

#include <cstddef>

namespace tutti::card {

constexpr size_t kCopyChunkBytes = size_t{16} << 10U;

// What one non-blocking step achieved. If it is not done and copied nothing, the next step is
// pointless until the card has written to memory.
struct Progress {
  bool done = false;
  // Staged in or out, a chunk for each request at most. The card hears of a copy only in the next
  // step, so a simulated host can let the copy's time pass in between.
  size_t copied_bytes = 0;
};

}  // namespace tutti::card
