// Where a member's stretch lies in a notice that has one for each.
#pragma once

#include <cstdint>

#include "runtime/board/board.hpp"
#include "runtime/host/collective.hpp"

namespace tutti::board {

// Two members use the same index for each other, so that an all-to-all in place has sent a stretch
// before it is overwritten.
inline uint32_t pair_index(const Board& board, uint32_t peer) {
  return board.after(board.rank(), peer);
}

inline uint32_t peer_at(const Board& board, uint32_t index) {
  return index >= board.rank() ? index - board.rank() : index + board.members() - board.rank();
}

inline uint32_t dealers(const host::Collective& call) {
  return call.kind == CollectiveKind::kAlltoall ? Board::kEveryone : call.root;
}

}  // namespace tutti::board
