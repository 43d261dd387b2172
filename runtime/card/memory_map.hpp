// How the driver divides card-reachable memory. The map is the same on every card of a job.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "hls/interface/commands.hpp"
#include "hls/interface/exchange.hpp"

namespace tutti::card {

// In bytes: the rings, a little staging for each slot, message cells for each peer, and the
// heap.
struct MemoryMap {
  static constexpr uint32_t kMostCells = 31;
  // For all peers together, so a large fabric has fewer for each.
  static constexpr uint32_t kMessageWords = 32768;
  static constexpr size_t kPageBytes = 4096;

  MemoryMap(uint32_t bytes_in_word, uint32_t nodes)
      : word_bytes(bytes_in_word),
        cells_per_peer(std::min(kMostCells, kMessageWords / nodes - 1)),
        own_ring_bytes(size_t{2} * hls::kProgressWords * word_bytes),
        // An exchange needs a step for each member, and a word each way.
        own_staging_bytes(
            std::max(own_ring_bytes,
                     whole_pages(size_t{nodes} * (hls::exchange_step::kBytes + 2 * word_bytes)))),
        heap(whole_pages(freed_count(nodes))) {}

  static size_t whole_pages(size_t bytes) {
    return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
  }

  // A group can always stage through this, so it never waits for another group's memory.
  size_t own_staging(uint32_t slot) const { return hls::kRingsBytes + slot * own_staging_bytes; }
  // Where `peer` says how many of this card's notes it has taken.
  size_t freed_count(uint32_t peer) const {
    return own_staging(hls::kGroupSlots) + size_t{peer} * (cells_per_peer + 1) * word_bytes;
  }
  // Where `peer` puts its note with this number.
  size_t cell(uint32_t peer, uint64_t number) const {
    return freed_count(peer) + (1 + number % cells_per_peer) * word_bytes;
  }
  size_t minimum_bytes() const { return heap; }

  uint32_t word_bytes;
  uint32_t cells_per_peer;
  size_t own_ring_bytes;
  size_t own_staging_bytes;
  size_t heap;
};

}  // namespace tutti::card
