// Barriers. A notice with no payload is the flag, and its position the epoch.
//
// flat:           All post, and all read all. One step of p - 1 reads; best with few members, or
// few
//                 processors.
// tree:           Gathers up a tree of radix 4 and releases down it.
// pairwise:       Exchanges with rank XOR 2^k. Ranks over a power of two report to a mate first,
// and
//                 are released last.
// dissemination:  Signals rank + 2^k, for ceil(lg p) rounds.
#include <bit>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/tree.hpp"

namespace tutti::board {

Task barrier_flat(Board& board, const Collective& /*call*/) {
  const Notice notice = board.next_from(Board::kEveryone, 0);
  co_await board.free(notice);
  board.post(notice, 0);
  co_await board.posted_by_all(notice);
  board.release();
}

Task barrier_tree(Board& board, const Collective& /*call*/) {
  const Tree tree(board, 0, 4);
  const Notice up = board.next();
  const Notice down = board.next();
  for (const uint32_t child : tree.children()) co_await board.posted(child, up);
  if (board.rank() != 0) {
    co_await board.free(up);
    board.post_to(tree.parent, up);
    co_await board.posted(tree.parent, down);
  }
  if (!tree.children().empty()) {
    co_await board.free(down);
    board.post(down, 0, tree.children());
  }
  board.release();
}

Task barrier_pairwise(Board& board, const Collective& /*call*/) {
  const uint32_t corners = std::bit_floor(board.members());
  const uint32_t mate = board.rank() ^ corners;
  const Notice arrival = board.next();
  if (board.rank() >= corners) {
    co_await board.free(arrival);
    board.post_to(mate, arrival);
    board.skip(static_cast<uint64_t>(std::countr_zero(corners)));
    const Notice dismissal = board.next();
    co_await board.posted(mate, dismissal);
    board.release();
    co_return;
  }
  if (mate < board.members()) co_await board.posted(mate, arrival);
  board.release();
  for (uint32_t bit = 1; bit < corners; bit *= 2) {
    const Notice notice = board.next();
    co_await board.free(notice);
    board.post_to(board.rank() ^ bit, notice);
    co_await board.posted(board.rank() ^ bit, notice);
    board.release();
  }
  const Notice dismissal = board.next();
  if (mate < board.members()) {
    co_await board.free(dismissal);
    board.post_to(mate, dismissal);
  }
  board.release();
}

Task barrier_dissemination(Board& board, const Collective& /*call*/) {
  for (uint32_t far = 1; far < board.members(); far *= 2) {
    const Notice notice = board.next();
    co_await board.free(notice);
    board.post_to(board.after(board.rank(), far), notice);
    co_await board.posted(board.after(board.rank(), board.members() - far), notice);
    board.release();
  }
}

}  // namespace tutti::board
