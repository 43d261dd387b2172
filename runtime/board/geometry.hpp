// The layout of one member's board: a word that says how far its owner has read, then two rings of
// slots. A slot is a header and a payload, which starts in the header's cache line if it fits
// there.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tutti::board {

constexpr size_t kLineBytes = 64;

struct Header {
  uint64_t position;  // Written last.
  uint64_t detail;
};

constexpr size_t kInlineBytes = kLineBytes - sizeof(Header);

// Counts are powers of two and at least 4, and sizes are multiples of a line. Without long slots,
// long messages take many short ones.
struct Geometry {
  // Processors fetch lines in pairs.
  static constexpr size_t kFirstSlot = 2 * kLineBytes;

  constexpr size_t short_stride() const { return 2 * kLineBytes + short_bytes; }
  constexpr size_t long_stride() const { return 2 * kLineBytes + long_bytes; }
  constexpr uint32_t slots() const { return short_slots + long_slots; }
  constexpr size_t slot_offset(uint32_t slot) const {
    return kFirstSlot + (slot < short_slots
                             ? slot * short_stride()
                             : short_slots * short_stride() + (slot - short_slots) * long_stride());
  }
  constexpr size_t tray_offset() const { return slot_offset(slots()); }
  constexpr size_t bytes() const { return tray_offset() + (has_tray ? long_stride() : 0); }
  // Also the longest element that can be folded.
  constexpr size_t most_bytes() const { return long_slots != 0 ? long_bytes : short_bytes; }

  uint32_t short_slots = 0;
  uint32_t short_bytes = 0;
  uint32_t long_slots = 0;
  uint32_t long_bytes = 0;
  // One more long slot, which two members in shared memory hand back and forth.
  bool has_tray = false;
};

}  // namespace tutti::board
