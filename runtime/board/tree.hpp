#pragma once

#include <array>
#include <cstdint>

#include "runtime/board/board.hpp"

namespace tutti::board {

// A member's place in a complete tree, filled level by level from the root on.
class Tree {
 public:
  // The radix is 2 to 4.
  Tree(const Board& board, uint32_t root, uint32_t radix) {
    const uint32_t place = board.after(board.rank(), root == 0 ? 0 : board.members() - root);
    if (place != 0) parent = board.after(root, (place - 1) / radix);
    for (uint32_t child = place * radix + 1; child < board.members() && count_ < radix; ++child) {
      children_[count_++] = board.after(root, child);
    }
    for (uint32_t above = place; above != 0; above = (above - 1) / radix) ++depth;
    for (uint32_t above = board.members() - 1; above != 0; above = (above - 1) / radix) ++height;
  }

  Readers children() const { return {children_.data(), count_}; }

  uint32_t parent = 0;  // Unless this is the root.
  uint32_t depth = 0;
  uint32_t height = 0;  // The greatest depth.

 private:
  std::array<uint32_t, 4> children_ = {};
  uint32_t count_ = 0;
};

}  // namespace tutti::board
