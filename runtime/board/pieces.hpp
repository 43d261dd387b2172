// How long messages are cut to fit slots.
#pragma once

#include <algorithm>
#include <cstddef>

#include "runtime/board/board.hpp"
#include "runtime/host/collective.hpp"

namespace tutti::board {

using host::part_of;

// Whole lines where the elements allow.
inline size_t round_down(size_t bytes, size_t element_bytes) {
  if (bytes >= kLineBytes && kLineBytes % element_bytes == 0) return bytes & ~(kLineBytes - 1);
  return bytes - bytes % element_bytes;
}

// For members that all write and then all read: as long as a slot holds.
inline size_t whole_piece(const Board& board, size_t bytes, size_t element_bytes = 1) {
  const size_t most = board.geometry().most_bytes();
  return bytes <= most ? bytes : round_down(most, element_bytes);
}

// For a reader that works while the writer does: short enough for it to start early.
inline size_t streamed_piece(const Board& board, size_t bytes, size_t element_bytes = 1) {
  constexpr size_t kPieces = 8;
  const Geometry& geometry = board.geometry();
  if (bytes <= geometry.short_bytes) return bytes;
  const size_t wanted = std::max({bytes / kPieces, size_t{geometry.short_bytes}, element_bytes});
  return round_down(std::min(wanted, geometry.most_bytes()), element_bytes);
}

// In an exchange: copies a piece of the block that a member gives itself.
inline void keep_own(const Board& board, const host::Collective& call, size_t offset,
                     size_t piece) {
  if (call.in_place) return;
  const host::Operand from = call.source.block(host::gives_blocks(call.kind) ? board.rank() : 0);
  const host::Operand to = call.destination.block(host::gets_blocks(call.kind) ? board.rank() : 0);
  host::copy(from, to, offset, part_of(from.size(), offset, piece));
}

// One of `count` near-equal shares of a piece.
struct Share {
  Share(size_t piece_bytes, uint32_t count, uint32_t index, size_t element_bytes = 1) {
    const size_t unit = kLineBytes % element_bytes == 0 ? kLineBytes : element_bytes;
    most = (piece_bytes + unit * count - 1) / (unit * count) * unit;
    offset = std::min(piece_bytes, most * index);
    bytes = part_of(piece_bytes, offset, most);
  }

  size_t most;
  size_t offset;
  size_t bytes;
};

}  // namespace tutti::board
