// direct:  Members post where their buffers lie, the kernel copies between them, and all post
//          whether it did. The root of a broadcast writes one share of it to each member, which
//          reads the rest meanwhile. In a reduce, each member fetches and folds one share. In a
//          gather and an allgather the senders write; elsewhere the receivers read.
#include <cstring>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

using enum CollectiveKind;

// Of each block, before other work gets a turn.
constexpr size_t kTurnBytes = size_t{4} << 20U;

// A notice of addresses: those of the source's blocks, and then those of the destination's.
class Offers {
 public:
  Offers(Board& board, const Collective& call)
      : board_(board),
        call_(call),
        sources_(host::gives_blocks(call.kind) ? board.members() : 1),
        destinations_(call.kind == kGather || call.kind == kAllgather ? board.members() : 1) {}

  size_t bytes() const { return (sources_ + destinations_) * sizeof(std::byte*); }
  void write() const {
    for (uint32_t index = 0; index < sources_ + destinations_; ++index) {
      const std::byte* address =
          index < sources_ ? call_.source.data(index) : call_.destination.data(index - sources_);
      std::memcpy(board_.room(notice) + index * sizeof(address), &address, sizeof(address));
    }
  }
  // The block that is for this member, where there are several.
  std::byte* source_of(uint32_t member) const {
    return read(member, sources_ == 1 ? 0 : board_.rank());
  }
  std::byte* destination_of(uint32_t member) const {
    return read(member, sources_ + (destinations_ == 1 ? 0 : board_.rank()));
  }

  Notice notice = {};

 private:
  std::byte* read(uint32_t member, uint32_t index) const {
    std::byte* address = nullptr;
    std::memcpy(&address, board_.data(member, notice) + index * sizeof(address), sizeof(address));
    return address;
  }

  Board& board_;
  const Collective& call_;
  uint32_t sources_;
  uint32_t destinations_;
};

bool all_agree(const Board& board, const Notice& notice) {
  for (uint32_t member = 0; member < board.members(); ++member) {
    if (board.detail(member, notice) == 0) return false;
  }
  return true;
}

// An exscan between two members is a broadcast of the first one's source.
bool copy_shares(const Board& board, const Collective& call, const Offers& offers,
                 PeerMemory& peers, size_t offset) {
  const size_t bytes = part_of(call.bytes, offset, kTurnBytes);
  // The share depends on the root's rank, so that as roots take turns each keeps to the same lines.
  const Share pushed(bytes, board.members(), call.root);
  if (board.rank() != call.root) {
    std::byte* own = call.destination.data() + offset;
    const std::byte* theirs = offers.source_of(call.root) + offset;
    const size_t end = pushed.offset + pushed.bytes;
    return peers.read(call.root, theirs, {own, pushed.offset}) &&
           peers.read(call.root, theirs + end, {own + end, bytes - end});
  }
  const size_t start = offset + pushed.offset;
  const std::span share(call.source.data() + start, pushed.bytes);
  for (uint32_t step = 1; step < board.members(); ++step) {
    const uint32_t member = board.after(call.root, step);
    if (!peers.write(member, offers.destination_of(member) + start, share)) return false;
  }
  return true;
}

bool fold_share(Board& board, const Collective& call, const Offers& offers, PeerMemory& peers,
                size_t first, size_t length) {
  const uint32_t rank = board.rank();
  const size_t element_bytes = call.fold.element_bytes;
  // The root has no result to send, so it takes two shares.
  const auto start_of = [&](uint32_t member) {
    const uint32_t index = member + (member > call.root ? 1 : 0);
    return first + Share(length, board.members() + 1, index, element_bytes).offset;
  };
  const size_t end = start_of(rank + 1);
  const size_t piece = whole_piece(board, call.bytes, element_bytes);
  for (size_t offset = start_of(rank); offset < end; offset += piece) {
    const size_t bytes = part_of(end, offset, piece);
    std::byte* sum = rank == call.root ? call.destination.data() + offset : board.scratch() + piece;
    const std::byte* left = nullptr;
    for (uint32_t member = 0; member < board.members(); ++member) {
      const std::byte* input = offers.source_of(member) + offset;
      if (member != rank) {
        std::byte* copy = left == sum ? board.scratch() : sum;
        if (!peers.read(member, input, {copy, bytes})) return false;
        input = copy;
      }
      if (member != 0) call.fold(left, input, sum, bytes);
      left = member == 0 ? input : sum;
    }
    std::byte* result = offers.destination_of(call.root) + offset;
    if (rank != call.root && !peers.write(call.root, result, {sum, bytes})) return false;
  }
  return true;
}

// Piece by piece, so that all copies of a piece but the first read it from the cache.
bool spread_block(const Board& board, const Collective& call, const Offers& offers,
                  PeerMemory& peers, size_t first) {
  constexpr size_t kPieceBytes = size_t{256} * 1024;
  const size_t end = first + part_of(call.source.size(), first, kTurnBytes);
  for (size_t offset = first; offset < end; offset += kPieceBytes) {
    const std::span piece(call.source.data() + offset, part_of(end, offset, kPieceBytes));
    keep_own(board, call, offset, piece.size());
    for (uint32_t step = 1; step < board.members(); ++step) {
      const uint32_t member = board.after(board.rank(), step);
      if (!peers.write(member, offers.destination_of(member) + offset, piece)) return false;
    }
  }
  return true;
}

bool copy_blocks(const Board& board, const Collective& call, const Offers& offers,
                 PeerMemory& peers, size_t offset) {
  const uint32_t rank = board.rank();
  const auto stretch = [&](const host::Operand& operand, uint32_t block) {
    const size_t bytes = part_of(operand.size(block), offset, kTurnBytes);
    return bytes == 0 ? std::span<std::byte>() : std::span(operand.data(block) + offset, bytes);
  };
  const auto read_from = [&](uint32_t member, uint32_t block) {
    const std::span room = stretch(call.destination, block);
    return room.empty() || peers.read(member, offers.source_of(member) + offset, room);
  };
  if (call.kind == kScatter) return rank == call.root || read_from(call.root, 0);
  if (call.kind == kGather) {
    const std::span data = stretch(call.source, 0);
    return rank == call.root || data.empty() ||
           peers.write(call.root, offers.destination_of(call.root) + offset, data);
  }
  if (call.kind == kAllgather) return spread_block(board, call, offers, peers, offset);
  for (uint32_t step = 1; step < board.members(); ++step) {
    if (!read_from(board.after(rank, step), board.after(rank, step))) return false;
  }
  return true;
}

}  // namespace

Task copy_directly(Board& board, const Collective& call, PeerMemory& peers,
                   DirectOutcome& outcome) {
  outcome = DirectOutcome::kUnsuitable;
  Offers offers(board, call);
  if (offers.bytes() > board.geometry().most_bytes() ||
      (call.kind == kExscan && board.members() > 2))
    co_return;
  // A failure must leave the inputs whole.
  const bool suits = call.source.is_plain() && call.destination.is_plain() &&
                     !(call.in_place && (call.kind == kAlltoall || call.kind == kReduce));
  offers.notice = board.next(offers.bytes());
  co_await board.free(offers.notice);
  offers.write();
  board.post(offers.notice, offers.bytes(), {}, suits ? 1 : 0);
  co_await board.posted_by_all(offers.notice);
  if (!all_agree(board, offers.notice)) {
    board.release();
    co_return;
  }

  const size_t longest = host::longest_block(call, board.rank(), board.members());
  const size_t turn =
      call.kind == kReduce ? round_down(kTurnBytes, call.fold.element_bytes) : kTurnBytes;
  bool copied = true;
  for (size_t offset = 0; offset < longest && copied; offset += turn) {
    // A nonblocking call returns here.
    co_yield host::Step::kAdvanced;
    if (is_exchange(call.kind)) {
      copied = copy_blocks(board, call, offers, peers, offset);
    } else if (call.kind == kReduce) {
      copied = fold_share(board, call, offers, peers, offset, part_of(longest, offset, turn));
    } else {
      copied = copy_shares(board, call, offers, peers, offset);
    }
  }
  const Notice reports = board.next();
  co_await board.free(reports);
  board.post(reports, 0, {}, copied ? 1 : 0);
  const bool is_root = board.rank() == call.root;
  if (is_exchange(call.kind) && call.kind != kAllgather && host::gives(call.kind, is_root) &&
      host::gets(call.kind, is_root)) {
    keep_own(board, call, 0, SIZE_MAX);
  }
  co_await board.posted_by_all(reports);
  outcome = all_agree(board, reports) ? DirectOutcome::kCopied : DirectOutcome::kRefused;
  board.release();
}

}  // namespace tutti::board
