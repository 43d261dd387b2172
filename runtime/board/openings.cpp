// The first notice of a call whose sizes the senders tell. It has a short piece of each block, and
// says how far the call goes on. Only some members know a v form's sizes; and the host MPIs let a
// receiver expect more than is sent, which programs rely on.
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/dealing.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

[[noreturn]] void refuse(size_t sent, size_t expected) {
  throw std::runtime_error("a member sends " + std::to_string(sent) +
                           " bytes to one that expects " + std::to_string(expected));
}

// The sizes of the destination's blocks, as their senders give them.
class Arrivals {
 public:
  Arrivals(const Collective& call, uint32_t members) : call_(call), members_(members) {}

  void announce(uint32_t block, size_t bytes) {
    const host::Operand& destination = call_.destination;
    if (bytes == destination.size(block)) return;
    if (bytes > destination.size(block)) refuse(bytes, destination.size(block));
    if (blocks_.empty() && destination.blocks != nullptr) {
      blocks_.assign(destination.blocks, destination.blocks + members_);
    }
    blocks_.resize(std::max<size_t>(1, blocks_.size()));
    blocks_[block].bytes = bytes;
  }

  // It points into this.
  Collective actual_call() const {
    Collective call = call_;
    if (blocks_.empty()) return call;
    if (call.destination.blocks != nullptr) call.destination.blocks = blocks_.data();
    call.destination.bytes = blocks_[0].bytes;
    if (!call.irregular) call.bytes = call.destination.bytes;
    return call;
  }

 private:
  const Collective& call_;
  uint32_t members_;
  std::vector<host::Block> blocks_;  // Empty while all are as expected.
};

Task go_on(const Arrivals& arrivals, Remainder rest, Sequel& sequel) {
  const Collective call = arrivals.actual_call();
  co_await sequel.finish(call, rest);
}

// A dealer's notice has for each member the size of its block, and then a piece of that.
struct Deck {
  Deck(const Board& board, size_t longest) {
    const size_t share = board.geometry().short_bytes / board.members();
    size_bytes = share >= sizeof(size_t) ? sizeof(size_t) : 0;
    most = share - size_bytes;
    piece = std::min(most, longest);
    room = (size_bytes + piece) * board.members();
  }
  size_t place(const Board& board, uint32_t peer) const {
    return pair_index(board, peer) * (size_bytes + piece);
  }

  size_t size_bytes;  // None among so many members that the sizes do not fit.
  size_t most;
  size_t piece;
  size_t room;
};

void post_deck(Board& board, const Collective& call, const Notice& agreed, size_t longest) {
  const Deck deck(board, longest);
  const Notice notice = agreed.holding(deck.room);
  for (uint32_t step = 1; step < board.members(); ++step) {
    const uint32_t peer = board.after(board.rank(), step);
    const size_t bytes = call.source.size(peer);
    std::byte* place = board.room(notice) + deck.place(board, peer);
    if (deck.size_bytes != 0) std::memcpy(place, &bytes, sizeof(bytes));
    call.source.read(peer, 0, {place + deck.size_bytes, std::min(bytes, deck.piece)});
  }
  board.post(notice, deck.room, {}, longest);
}

void take_from_deck(const Board& board, const Collective& call, const Notice& agreed,
                    uint32_t dealer, Arrivals& arrivals) {
  const size_t longest = board.detail(dealer, agreed);
  const Deck deck(board, longest);
  const uint32_t block = call.kind == CollectiveKind::kAlltoall ? dealer : 0;
  size_t bytes = std::min(longest, call.destination.size(block));
  const std::byte* place =
      board
          .fetch(dealer, agreed.holding(deck.room), deck.size_bytes + std::min(bytes, deck.piece),
                 deck.place(board, dealer))
          .data();
  if (deck.size_bytes != 0) std::memcpy(&bytes, place, sizeof(bytes));
  arrivals.announce(block, bytes);
  call.destination.write(block, 0, {place + deck.size_bytes, std::min(bytes, deck.piece)});
}

}  // namespace

Task open_broadcast(Board& board, const Collective& call, Sequel& sequel) {
  const size_t most = board.geometry().short_bytes;
  const Notice notice = board.next_from(call.root, most);
  Arrivals arrivals(call, board.members());
  size_t bytes = call.bytes;
  if (board.rank() == call.root) {
    const size_t piece = bytes <= most ? bytes : 0;
    co_await board.free(notice);
    call.source.read(0, 0, {board.room(notice.holding(piece)), piece});
    board.post(notice.holding(piece), piece, {}, bytes);
  } else {
    co_await board.posted(call.root, notice);
    bytes = board.detail(call.root, notice);
    arrivals.announce(0, bytes);
    if (bytes <= most)
      call.destination.write(0, 0, board.fetch(call.root, notice.holding(bytes), bytes));
  }
  board.release();
  const Remainder whole{0, bytes};
  if (bytes > most) co_await go_on(arrivals, whole, sequel);
}

Task open_gather(Board& board, const Collective& call, Sequel& sequel) {
  const size_t piece = board.geometry().short_bytes;
  const Notice notice = board.next_from(Board::kEveryone, piece);
  Arrivals arrivals(call, board.members());
  Remainder rest{piece, host::longest_block(call, board.rank(), board.members())};
  co_await board.free(notice);
  if (board.rank() != call.root) {
    const size_t bytes = std::min(call.source.size(), piece);
    call.source.read(0, 0, {board.room(notice.holding(bytes)), bytes});
    board.post(notice.holding(bytes), bytes, {&call.root, 1}, call.source.size());
    co_await board.posted(call.root, notice);
    rest.longest = board.detail(call.root, notice);
  } else {
    board.post(notice, 0, {}, rest.longest);
    keep_own(board, call, 0, piece);
    for (uint32_t step = 1; step < board.members(); ++step) {
      const uint32_t member = board.after(call.root, step);
      co_await board.posted(member, notice);
      arrivals.announce(member, board.detail(member, notice));
      const size_t bytes = std::min(board.detail(member, notice), piece);
      call.destination.write(member, 0, board.fetch(member, notice.holding(bytes), bytes));
    }
  }
  board.release();
  if (rest.offset < rest.longest) co_await go_on(arrivals, rest, sequel);
}

Task open_deal(Board& board, const Collective& call, Sequel& sequel) {
  const Notice notice = board.next_from(dealers(call), board.geometry().short_bytes);
  Arrivals arrivals(call, board.members());
  Remainder rest{Deck(board, 0).most, 0};
  if (host::gives(call.kind, board.rank() == call.root)) {
    for (uint32_t peer = 0; peer < board.members(); ++peer) {
      rest.longest = std::max(rest.longest, call.source.size(peer));
    }
    co_await board.free(notice);
    post_deck(board, call, notice, rest.longest);
    keep_own(board, call, 0, rest.offset);
  }
  for (uint32_t step = 1; step < board.members(); ++step) {
    const uint32_t dealer = board.after(board.rank(), step);
    if (call.kind == CollectiveKind::kScatter && dealer != call.root) continue;
    co_await board.posted(dealer, notice);
    take_from_deck(board, call, notice, dealer, arrivals);
    rest.longest = std::max(rest.longest, board.detail(dealer, notice));
  }
  board.release();
  if (rest.offset < rest.longest) co_await go_on(arrivals, rest, sequel);
}

}  // namespace tutti::board
