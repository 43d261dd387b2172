// Reduce and allreduce.
//
// flat:    All post each piece, and whoever gets the result folds them all: one step, and p - 1
//          vectors read.
// sliced:  Each member folds one share of a piece and posts that: two steps, and under two vectors
//          read. It gives the same bits as flat.
// tree:    Up a binomial tree, piece by piece, so that a child fills one slot while its parent
// folds
//          another. Rank 0 posts the result.
#include <cstring>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/folding.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

Readers receivers(const Collective& call) {
  return call.kind == CollectiveKind::kReduce ? Readers(&call.root, 1) : Readers();
}

}  // namespace

Task reduce_flat(Board& board, const Collective& call) {
  const bool to_all = call.kind == CollectiveKind::kAllreduce;
  const bool gets = to_all || board.rank() == call.root;
  const bool posts = to_all || !gets;
  const size_t piece = to_all ? whole_piece(board, call.bytes, call.fold.element_bytes)
                              : streamed_piece(board, call.bytes, call.fold.element_bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next_from(to_all ? Board::kEveryone : call.root ^ 1U, piece);
    if (posts || folds_own_notice(board, call)) {
      co_await board.free(notice);
      call.source.read(0, offset, {board.room(notice), bytes});
      if (posts) board.post(notice, bytes, receivers(call));
    }
    if (gets) {
      const std::byte* own = own_input(board, call, board.room(notice), offset, bytes);
      co_await board.posted_by_all(notice);
      const Result result(board, call.destination, offset);
      fold_notices(board, call.fold, notice, board.members(), 0, own, result.data(), bytes);
      result.deliver(bytes);
    }
    board.release();
  }
}

Task reduce_sliced(Board& board, const Collective& call) {
  const bool gets = call.kind == CollectiveKind::kAllreduce || board.rank() == call.root;
  const size_t element_bytes = call.fold.element_bytes;
  const size_t piece = whole_piece(board, call.bytes, element_bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Share mine(bytes, board.members(), board.rank(), element_bytes);
    const Notice inputs = board.next(piece);
    const Notice sums = board.next(std::min(mine.most, piece));

    co_await board.free(inputs);
    const std::byte* own = board.room(inputs) + mine.offset;
    if (call.source.is_plain()) {
      own = call.source.data() + offset + mine.offset;
      const size_t end = mine.offset + mine.bytes;
      call.source.read(0, offset, {board.room(inputs), mine.offset});
      call.source.read(0, offset + end, {board.room(inputs) + end, bytes - end});
    } else {
      call.source.read(0, offset, {board.room(inputs), bytes});
    }
    board.post(inputs, bytes);

    if (mine.bytes != 0) {
      co_await board.posted_by_all(inputs);
      co_await board.free(sums);
      fold_notices(board, call.fold, inputs, board.members(), mine.offset, own, board.room(sums),
                   mine.bytes);
      board.post(sums, mine.bytes, receivers(call));
    }
    board.release_before(sums);

    for (uint32_t step = 0; gets && step < board.members(); ++step) {
      const uint32_t member = board.after(board.rank(), step);
      const Share share(bytes, board.members(), member, element_bytes);
      if (share.bytes == 0) continue;
      co_await board.posted(member, sums);
      call.destination.write(0, offset + share.offset, {board.data(member, sums), share.bytes});
    }
    board.release();
  }
}

Task reduce_tree(Board& board, const Collective& call) {
  const uint32_t rank = board.rank();
  const bool gets = call.kind == CollectiveKind::kAllreduce || rank == call.root;
  const size_t piece = streamed_piece(board, call.bytes, call.fold.element_bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next(piece);
    co_await board.free(notice);
    std::byte* sum = board.room(notice);
    call.source.read(0, offset, {sum, bytes});
    for (uint32_t bit = 1; (rank & bit) == 0 && rank + bit < board.members(); bit *= 2) {
      co_await board.posted(rank + bit, notice);
      call.fold(sum, board.data(rank + bit, notice), sum, bytes);
    }
    if (rank != 0) {
      board.post_to(rank & (rank - 1), notice, bytes);
    } else if (call.kind == CollectiveKind::kAllreduce || call.root != 0) {
      board.post(notice, bytes, receivers(call));
    }
    if (gets) {
      co_await board.posted(0, notice);
      call.destination.write(0, offset, {board.data(0, notice), bytes});
    }
    board.release();
  }
}

}  // namespace tutti::board
