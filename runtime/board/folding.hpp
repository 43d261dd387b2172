// What the reductions share. All fold in rank order, so any operation will do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/board/board.hpp"
#include "runtime/host/collective.hpp"

namespace tutti::board {

// Among more than two members, a result is written before all inputs are read. So a member whose
// input is in place, or packed, folds the copy that is on its board.
inline bool folds_own_notice(const Board& board, const host::Collective& call) {
  return board.members() > 2 && (call.in_place || !call.source.is_plain());
}

// A stretch of this member's input, just before it is folded. `on_board` is where that copy is.
inline const std::byte* own_input(Board& board, const host::Collective& call,
                                  const std::byte* on_board, size_t offset, size_t bytes) {
  if (folds_own_notice(board, call)) return on_board;
  const bool scatters = call.kind == CollectiveKind::kReduceScatter;
  const host::Operand source = call.source.block(scatters ? board.rank() : 0);
  if (source.is_plain() && !(scatters && call.in_place)) return source.data() + offset;
  source.read(0, offset, {board.scratch(), bytes});
  return board.scratch();
}

// Folds a stretch of the first `count` members' notices, with `own` in place of this member's.
inline void fold_notices(const Board& board, const host::Folder& fold, const Notice& notice,
                         uint32_t count, size_t offset, const std::byte* own, std::byte* result,
                         size_t bytes) {
  const auto input = [&](uint32_t member) {
    return member == board.rank() ? own : board.fetch(member, notice, bytes, offset).data();
  };
  if (count == 1) std::memcpy(result, input(0), bytes);
  for (uint32_t member = 1; member < count; ++member) {
    fold(member == 1 ? input(0) : result, input(member), result, bytes);
  }
}

// Where to fold a stretch of the destination.
class Result {
 public:
  Result(Board& board, const host::Operand& destination, size_t offset)
      : destination_(destination),
        offset_(offset),
        data_(destination.is_plain() ? destination.data() + offset : board.scratch()) {}

  std::byte* data() const { return data_; }
  void deliver(size_t bytes) const {
    if (!destination_.is_plain()) destination_.write(0, offset_, {data_, bytes});
  }

 private:
  const host::Operand& destination_;
  size_t offset_;
  std::byte* data_;
};

}  // namespace tutti::board
