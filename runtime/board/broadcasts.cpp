// Broadcasts.
//
// pull:       The root posts each piece once, and all read it there.
// tree:       A member takes the whole message from its parent before it posts it for its children.
// pipelined:  A binary tree, whose members pass each piece on as it comes.
// segmented:  Each member fetches one share of a piece from the root, and posts it for the others.
//
// The last three spare the root's board, for machines on which its readers would crowd each other.
#include <cstring>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/pieces.hpp"
#include "runtime/board/tree.hpp"

namespace tutti::board {
namespace {

// Posts the message if `from` is this member, and otherwise reads it there.
Task stream(Board& board, const Collective& call, uint32_t from, Readers readers) {
  const size_t piece = streamed_piece(board, call.bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next_from(from, piece);
    if (board.rank() == from) {
      co_await board.free(notice);
      call.source.read(0, offset, {board.room(notice), bytes});
      board.post(notice, bytes, readers);
    } else {
      co_await board.posted(from, notice);
      call.destination.write(0, offset, board.fetch(from, notice, bytes));
    }
    board.release();
  }
}

}  // namespace

Task broadcast_pull(Board& board, const Collective& call) {
  return stream(board, call, call.root, {});
}

Task broadcast_tree(Board& board, const Collective& call) {
  const Tree tree(board, call.root, 4);
  const size_t pieces = (call.bytes - 1) / streamed_piece(board, call.bytes) + 1;
  for (uint32_t level = 0; level < tree.height; ++level) {
    if (level + 1 == tree.depth) {
      co_await stream(board, call, tree.parent, tree.children());
    } else if (level == tree.depth && !tree.children().empty()) {
      co_await stream(board, call, board.rank(), tree.children());
    } else {
      board.skip(pieces);
    }
  }
}

Task broadcast_pipelined(Board& board, const Collective& call) {
  const Tree tree(board, call.root, 2);
  const bool is_root = board.rank() == call.root;
  const size_t piece = streamed_piece(board, call.bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next(piece);
    if (!is_root) co_await board.posted(tree.parent, notice);
    if (!tree.children().empty()) {
      co_await board.free(notice);
      if (is_root) {
        call.source.read(0, offset, {board.room(notice), bytes});
      } else {
        std::memcpy(board.room(notice), board.data(tree.parent, notice), bytes);
      }
      board.post(notice, bytes, tree.children());
    }
    if (!is_root) call.destination.write(0, offset, {board.data(tree.parent, notice), bytes});
    board.release();
  }
}

Task broadcast_segmented(Board& board, const Collective& call) {
  const uint32_t sharers = board.members() - 1;
  const uint32_t place = (board.rank() + sharers - call.root) % board.members();
  const size_t piece = whole_piece(board, call.bytes);
  for (size_t offset = 0; offset < call.bytes; offset += piece) {
    const size_t bytes = part_of(call.bytes, offset, piece);
    const Notice notice = board.next(piece);
    co_await board.free(notice);
    if (board.rank() == call.root) {
      call.source.read(0, offset, {board.room(notice), bytes});
      board.post(notice, bytes);
      board.release();
      continue;
    }
    co_await board.posted(call.root, notice);
    const Share own(bytes, sharers, place);
    std::memcpy(board.room(notice), board.data(call.root, notice) + own.offset, own.bytes);
    board.post(notice, own.bytes);
    for (uint32_t step = 0; step < sharers; ++step) {
      const uint32_t other = (place + step) % sharers;
      const uint32_t member = board.after(call.root, other + 1);
      const Share share(bytes, sharers, other);
      co_await board.posted(member, notice);
      call.destination.write(0, offset + share.offset, {board.data(member, notice), share.bytes});
    }
    board.release();
  }
}

}  // namespace tutti::board
