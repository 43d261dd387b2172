// Reduce-scatter.
//
// flat:    All post the vector, piece by piece, and each folds what a piece has of its own block.
// sliced:  A piece has the same stretch of every block, so that all members fold at once.
#include "runtime/board/algorithms.hpp"
#include "runtime/board/folding.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {

Task reduce_scatter_flat(Board& board, const Collective& call) {
  size_t total = 0;
  size_t own_start = 0;
  for (uint32_t member = 0; member < board.members(); ++member) {
    if (member == board.rank()) own_start = total;
    total += call.source.size(member);
  }
  const size_t own_end = own_start + call.source.size(board.rank());
  const size_t piece = whole_piece(board, total, call.fold.element_bytes);
  uint32_t block = 0;
  size_t taken = 0;  // Of that block.
  for (size_t offset = 0; offset < total; offset += piece) {
    const size_t bytes = part_of(total, offset, piece);
    const Notice notice = board.next(piece);
    co_await board.free(notice);
    for (size_t filled = 0; filled < bytes;) {
      const size_t part = part_of(call.source.size(block), taken, bytes - filled);
      call.source.read(block, taken, {board.room(notice) + filled, part});
      filled += part;
      taken += part;
      if (taken < call.source.size(block)) continue;
      ++block;
      taken = 0;
    }
    board.post(notice, bytes);

    const size_t first = std::max(offset, own_start);
    const size_t end = std::min(offset + bytes, own_end);
    if (first < end) {
      co_await board.posted_by_all(notice);
      const Result result(board, call.destination, first - own_start);
      fold_notices(board, call.fold, notice, board.members(), first - offset,
                   board.room(notice) + (first - offset), result.data(), end - first);
      result.deliver(end - first);
    }
    board.release();
  }
}

Task reduce_scatter_sliced(Board& board, const Collective& call) {
  const uint32_t rank = board.rank();
  const size_t longest = host::longest_block(call, rank, board.members());
  const size_t piece = std::min(longest, round_down(board.geometry().most_bytes() / board.members(),
                                                    call.fold.element_bytes));
  if (piece == 0) {
    co_await reduce_scatter_flat(board, call);
    co_return;
  }
  // Two members each post only the other's block, and at the same place in a tray.
  const auto place = [&](uint32_t member) { return board.members() == 2 ? 0 : member * piece; };
  // In place, a stretch of the result covers only what this piece and the earlier ones took.
  for (size_t offset = 0; offset < longest; offset += piece) {
    const Notice notice = board.next_from(Board::kEveryone, piece * board.members());
    co_await board.free(notice);
    for (uint32_t member = 0; member < board.members(); ++member) {
      if (member == rank && !folds_own_notice(board, call)) continue;
      const size_t bytes = part_of(call.source.size(member), offset, piece);
      call.source.read(member, offset, {board.room(notice) + place(member), bytes});
    }
    board.post(notice, piece * board.members());

    co_await board.posted_by_all(notice);
    if (const size_t bytes = part_of(call.source.size(rank), offset, piece); bytes != 0) {
      const std::byte* own =
          own_input(board, call, board.room(notice) + place(rank), offset, bytes);
      const Result result(board, call.destination, offset);
      fold_notices(board, call.fold, notice, board.members(), place(rank), own, result.data(),
                   bytes);
      result.deliver(bytes);
    }
    board.release();
  }
}

}  // namespace tutti::board
