// How the driver divides card-reachable memory. The map is the same on every card of a job.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hls/interface/commands.hpp"

namespace tutti::card {

// In bytes: the rings, a small staging ring for each slot, and then the heap.
struct MemoryMap {
  explicit MemoryMap(uint32_t word_bytes)
      : own_staging_bytes(size_t{2} * hls::kProgressWords * word_bytes),
        heap(own_staging(hls::kGroupSlots)) {}

  // A group can always stage through this, so it never waits for another group's memory.
  size_t own_staging(uint32_t slot) const { return hls::kRingsBytes + slot * own_staging_bytes; }
  size_t minimum_bytes() const { return heap; }

  size_t own_staging_bytes;
  size_t heap;
};

}  // namespace tutti::card
