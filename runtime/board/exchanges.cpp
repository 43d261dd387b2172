// The collectives in which blocks change hands.
//
// pull:  For gather and allgather. Each posts its block, piece by piece.
// deal:  For scatter and all-to-all. A notice has the same stretch of the blocks for many members.
//
// Where only some members know a v form's sizes, the first piece is a short one whose header says
// how far the call goes on.
#include <algorithm>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

// Below this, more notices with fewer blocks in each are cheaper.
constexpr size_t kLeastDealtBytes = 1024;

// Two members use the same index for each other, so that an all-to-all in place has sent a stretch
// before it is overwritten.
uint32_t pair_index(const Board& board, uint32_t peer) {
  return board.after(board.rank(), peer);
}

uint32_t peer_at(const Board& board, uint32_t index) {
  return index >= board.rank() ? index - board.rank() : index + board.members() - board.rank();
}

// One notice's worth of a deal.
struct Hand {
  size_t offset;  // In each block.
  size_t piece;
  uint32_t first_index;
  uint32_t indices;

  size_t room() const { return piece * indices; }
};

void post_hand(Board& board, const Collective& call, const Notice& notice, const Hand& hand,
               uint64_t detail) {
  size_t end = 0;
  for (uint32_t index = 0; index < hand.indices; ++index) {
    const uint32_t peer = peer_at(board, hand.first_index + index);
    const size_t bytes = part_of(call.source.size(peer), hand.offset, hand.piece);
    if (peer == board.rank() || bytes == 0) continue;
    call.source.read(peer, hand.offset, {board.room(notice) + index * hand.piece, bytes});
    end = index * hand.piece + bytes;
  }
  board.post(notice, end, {}, detail);
}

}  // namespace

Task gather_pull(Board& board, const Collective& call) {
  const bool to_all = call.kind == CollectiveKind::kAllgather;
  const bool gets = to_all || board.rank() == call.root;
  const Readers readers = to_all ? Readers() : Readers(&call.root, 1);
  size_t longest = host::longest_block(call, board.rank(), board.members());
  bool announces = call.irregular && !to_all;
  for (size_t offset = 0, piece = 0; offset < longest || announces; offset += piece) {
    piece = announces ? board.geometry().short_bytes
            : to_all  ? whole_piece(board, longest)
                      : streamed_piece(board, longest);
    const Notice notice = call.irregular
                              ? board.next(piece)
                              : board.next_from(to_all ? Board::kEveryone : call.root ^ 1U, piece);
    const size_t own = part_of(call.source.size(), offset, piece);
    if (own != 0 && (to_all || !gets)) {
      co_await board.free(notice);
      call.source.read(0, offset, {board.room(notice), own});
      board.post(notice, own, readers);
    }
    if (announces && gets) {
      co_await board.free(notice);
      board.post(notice, 0, {}, longest);
    } else if (announces) {
      co_await board.posted(call.root, notice);
      longest = board.detail(call.root, notice);
    }
    announces = false;

    if (gets) keep_own(board, call, offset, piece);
    for (uint32_t step = 1; gets && step < board.members(); ++step) {
      const uint32_t member = board.after(board.rank(), step);
      const size_t bytes = part_of(call.destination.size(member), offset, piece);
      if (bytes == 0) continue;
      co_await board.posted(member, notice);
      call.destination.write(member, offset, board.fetch(member, notice, bytes));
    }
    board.release();
  }
}

Task deal(Board& board, const Collective& call) {
  const uint32_t members = board.members();
  const bool from_all = call.kind == CollectiveKind::kAlltoall;
  const bool gives = from_all || board.rank() == call.root;
  const Geometry& geometry = board.geometry();
  size_t longest = host::longest_block(call, board.rank(), members);
  bool announces = call.irregular;
  for (size_t offset = 0, piece = 0; offset < longest || announces; offset += piece) {
    uint32_t batch = members;
    if (announces) {
      piece = geometry.short_bytes / members;
    } else if (longest * members <= geometry.short_bytes) {
      piece = longest;
    } else {
      const size_t share = std::max(geometry.most_bytes() / members,
                                    std::min(geometry.most_bytes(), kLeastDealtBytes));
      piece = std::min(from_all ? longest : streamed_piece(board, longest), round_down(share, 1));
      batch = static_cast<uint32_t>(std::min<size_t>(members, geometry.most_bytes() / piece));
    }

    for (uint32_t first = 0; first < members; first += batch) {
      const Hand hand{offset, piece, first, std::min(batch, members - first)};
      const Notice notice =
          call.irregular || batch < members
              ? board.next(hand.room())
              : board.next_from(from_all ? Board::kEveryone : call.root, hand.room());
      if (gives) {
        co_await board.free(notice);
        post_hand(board, call, notice, hand, longest);
        if (first == 0) keep_own(board, call, offset, piece);
      }
      for (uint32_t index = 0; index < (from_all ? hand.indices : 1); ++index) {
        const uint32_t peer = from_all ? peer_at(board, first + index) : call.root;
        const uint32_t place = pair_index(board, peer) - first;
        if (peer == board.rank() || place >= hand.indices) continue;
        const uint32_t block = from_all ? peer : 0;
        const size_t bytes = part_of(call.destination.size(block), offset, piece);
        if (bytes == 0 && !announces) continue;
        co_await board.posted(peer, notice);
        if (announces) longest = std::max(longest, board.detail(peer, notice));
        call.destination.write(block, offset, board.fetch(peer, notice, bytes, place * piece));
      }
      board.release();
    }
    announces = false;
  }
}

}  // namespace tutti::board
