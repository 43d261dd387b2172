// Scan and exscan. Both algorithms give the same bits.
//
// flat:   All post each piece, and each folds those of the ranks below it.
// chain:  Each folds its own onto what the rank below posted, and posts that.
#include "runtime/board/algorithms.hpp"
#include "runtime/board/folding.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {

Task scan_flat(Board& board, const Collective& call) {
  const uint32_t count = board.rank() + (call.kind == CollectiveKind::kScan ? 1 : 0);
  const bool posts = board.rank() + 1 < board.members();
  const size_t piece = streamed_piece(board, call.bytes, call.fold.element_bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next_from(0, piece);
    if (posts || folds_own_notice(board, call)) {
      co_await board.free(notice);
      call.source.read(0, offset, {board.room(notice), bytes});
      if (posts) board.post(notice, bytes);
    }
    if (count != 0) {
      const std::byte* own = own_input(board, call, board.room(notice), offset, bytes);
      co_await board.posted_by_first(count, notice);
      const Result result(board, call.destination, offset);
      fold_notices(board, call.fold, notice, count, 0, own, result.data(), bytes);
      result.deliver(bytes);
    }
    board.release();
  }
}

Task scan_chain(Board& board, const Collective& call) {
  const uint32_t rank = board.rank();
  const size_t piece = streamed_piece(board, call.bytes, call.fold.element_bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next(piece);
    co_await board.free(notice);
    std::byte* sum = board.room(notice);
    call.source.read(0, offset, {sum, bytes});
    if (rank != 0) {
      co_await board.posted(rank - 1, notice);
      call.fold(board.data(rank - 1, notice), sum, sum, bytes);
    }
    if (rank + 1 < board.members()) board.post_to(rank + 1, notice, bytes);
    if (call.kind == CollectiveKind::kScan) {
      call.destination.write(0, offset, {sum, bytes});
    } else if (rank != 0) {
      call.destination.write(0, offset, {board.data(rank - 1, notice), bytes});
    }
    board.release();
  }
}

}  // namespace tutti::board
