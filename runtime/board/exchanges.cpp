// The collectives in which blocks change hands.
//
// pull:  For gather and allgather. Each posts its block, piece by piece.
// deal:  For scatter and all-to-all. A notice has the same stretch of the blocks for many members.
#include <algorithm>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/dealing.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

// Below this, more notices with fewer blocks in each are cheaper.
constexpr size_t kLeastDealtBytes = 1024;

// One notice's worth of a deal.
struct Hand {
  size_t offset;  // In each block.
  size_t piece;
  uint32_t first_index;
  uint32_t indices;

  size_t room() const { return piece * indices; }
};

void post_hand(Board& board, const Collective& call, const Notice& notice, const Hand& hand) {
  size_t end = 0;
  for (uint32_t index = 0; index < hand.indices; ++index) {
    const uint32_t peer = peer_at(board, hand.first_index + index);
    const size_t bytes = part_of(call.source.size(peer), hand.offset, hand.piece);
    if (peer == board.rank() || bytes == 0) continue;
    call.source.read(peer, hand.offset, {board.room(notice) + index * hand.piece, bytes});
    end = index * hand.piece + bytes;
  }
  board.post(notice, end);
}

void take_hand(const Board& board, const Collective& call, const Notice& notice, const Hand& hand,
               uint32_t dealer) {
  const uint32_t block = call.kind == CollectiveKind::kAlltoall ? dealer : 0;
  const size_t bytes = part_of(call.destination.size(block), hand.offset, hand.piece);
  const size_t place = (pair_index(board, dealer) - hand.first_index) * hand.piece;
  call.destination.write(block, hand.offset, board.fetch(dealer, notice, bytes, place));
}

Task gather_rest(Board& board, const Collective& call, Remainder rest) {
  const bool to_all = call.kind == CollectiveKind::kAllgather;
  const bool gets = to_all || board.rank() == call.root;
  // Trays change hands even when they are empty.
  const bool is_pair = board.members() == 2;
  const size_t piece =
      to_all ? whole_piece(board, rest.longest) : streamed_piece(board, rest.longest);
  for (size_t offset = rest.offset; offset < rest.longest; offset += piece) {
    const Notice notice = board.next_from(to_all ? Board::kEveryone : call.root ^ 1U, piece);
    const size_t own = part_of(call.source.size(), offset, piece);
    if ((own != 0 || is_pair) && (to_all || !gets)) {
      co_await board.free(notice);
      call.source.read(0, offset, {board.room(notice), own});
      board.post(notice, own, to_all ? Readers() : Readers(&call.root, 1));
    }
    if (gets) keep_own(board, call, offset, piece);
    for (uint32_t step = 1; gets && step < board.members(); ++step) {
      const uint32_t member = board.after(board.rank(), step);
      const size_t bytes = part_of(call.destination.size(member), offset, piece);
      if (bytes == 0 && !is_pair) continue;
      co_await board.posted(member, notice);
      call.destination.write(member, offset, board.fetch(member, notice, bytes));
    }
    board.release();
  }
}

Task deal_rest(Board& board, const Collective& call, Remainder rest) {
  const uint32_t members = board.members();
  const bool from_all = call.kind == CollectiveKind::kAlltoall;
  const size_t most = board.geometry().most_bytes();
  size_t piece = rest.longest;
  uint32_t batch = members;
  if (piece * members > board.geometry().short_bytes) {
    const size_t share = std::max(most / members, std::min(most, kLeastDealtBytes));
    piece = std::min(from_all ? piece : streamed_piece(board, piece), round_down(share, 1));
    batch = static_cast<uint32_t>(std::min<size_t>(members, most / piece));
  }
  for (size_t offset = rest.offset; offset < rest.longest; offset += piece) {
    for (uint32_t first = 0; first < members; first += batch) {
      const Hand hand{offset, piece, first, std::min(batch, members - first)};
      const Notice notice =
          batch < members ? board.next(hand.room()) : board.next_from(dealers(call), hand.room());
      if (from_all || board.rank() == call.root) {
        co_await board.free(notice);
        post_hand(board, call, notice, hand);
        if (first == 0) keep_own(board, call, offset, piece);
      }
      for (uint32_t index = 0; index < (from_all ? hand.indices : 1); ++index) {
        const uint32_t dealer = from_all ? peer_at(board, first + index) : call.root;
        if (dealer == board.rank() || pair_index(board, dealer) - first >= hand.indices) continue;
        co_await board.posted(dealer, notice);
        take_hand(board, call, notice, hand, dealer);
      }
      board.release();
    }
  }
}

}  // namespace

Task finish_exchange(Board& board, const Collective& call, Remainder rest) {
  return host::gives_blocks(call.kind) ? deal_rest(board, call, rest)
                                       : gather_rest(board, call, rest);
}

Task exchange(Board& board, const Collective& call) {
  return finish_exchange(board, call,
                         {0, host::longest_block(call, board.rank(), board.members())});
}

}  // namespace tutti::board
