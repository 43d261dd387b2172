#pragma once

#include <cstddef>

namespace tutti::card {

// What one non-blocking step achieved. If it is not done and copied nothing, the next step is
// pointless until the card has written to memory.
struct Progress {
  bool done = false;
  // Staged in or out, a few tens of KiB at most. The card hears of a copy only in the next step,
  // so a simulated host can let the copy's time pass in between.
  size_t copied_bytes = 0;
};

}  // namespace tutti::card
