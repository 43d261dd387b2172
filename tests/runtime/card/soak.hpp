// Random collectives on a random fabric, with random noise on its cables.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tutti::test {

struct SoakTotals {
  size_t collectives = 0;
  size_t results = 0;  // One for each member of each, every byte compared.
  uint64_t bad_frames = 0;
  uint64_t replayed_frames = 0;
};

// Adds to `totals`. Throws at a wrong byte, a hang or an alarm.
void soak_fabric(uint64_t seed, uint32_t most_side, SoakTotals& totals);

}  // namespace tutti::test
