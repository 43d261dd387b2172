// direct:  Members post where their buffers lie, the kernel copies between them, and all post
//          whether it did. The root of a broadcast writes one share of it to each member, which
//          reads the rest meanwhile. In a reduce, each member fetches and folds one share.
#include <cstring>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

// Where a member's blocks lie.
struct Offer {
  std::byte* source;
  std::ptrdiff_t source_stride;
  std::byte* destination;
  std::ptrdiff_t destination_stride;
};

Offer offer_of(const Board& board, uint32_t member, const Notice& offers) {
  Offer offer = {};
  std::memcpy(&offer, board.data(member, offers), sizeof(offer));
  return offer;
}

bool all_agree(const Board& board, const Notice& notice) {
  for (uint32_t member = 0; member < board.members(); ++member) {
    if (board.detail(member, notice) == 0) return false;
  }
  return true;
}

bool copy_shares(const Board& board, const Collective& call, const Notice& offers,
                 PeerMemory& peers) {
  // The share depends on the root's rank, so that as roots take turns each keeps to the same lines.
  const Share pushed(call.bytes, board.members(), call.root);
  std::byte* own = call.destination.data();
  if (board.rank() != call.root) {
    const std::byte* theirs = offer_of(board, call.root, offers).source;
    const size_t end = pushed.offset + pushed.bytes;
    return peers.read(call.root, theirs, {own, pushed.offset}) &&
           peers.read(call.root, theirs + end, {own + end, call.bytes - end});
  }
  for (uint32_t step = 1; step < board.members(); ++step) {
    const uint32_t member = board.after(call.root, step);
    std::byte* theirs = offer_of(board, member, offers).destination;
    if (!peers.write(member, theirs + pushed.offset, {own + pushed.offset, pushed.bytes}))
      return false;
  }
  return true;
}

bool fold_share(Board& board, const Collective& call, const Notice& offers, PeerMemory& peers) {
  // The root has no result to send, so it takes two shares.
  const uint32_t rank = board.rank();
  const size_t element_bytes = call.fold.element_bytes;
  const auto share = [&](uint32_t member) {
    return Share(call.bytes, board.members() + 1, member + (member > call.root ? 1 : 0),
                 element_bytes);
  };
  const size_t end = rank + 1 < board.members() ? share(rank + 1).offset : call.bytes;
  const size_t piece = whole_piece(board, call.bytes, element_bytes);
  for (size_t offset = share(rank).offset; offset < end; offset += piece) {
    const size_t bytes = part_of(end, offset, piece);
    std::byte* sum = rank == call.root ? call.destination.data() + offset : board.scratch() + piece;
    const std::byte* left = nullptr;
    for (uint32_t member = 0; member < board.members(); ++member) {
      const std::byte* input = offer_of(board, member, offers).source + offset;
      if (member != rank) {
        std::byte* copy = left == sum ? board.scratch() : sum;
        if (!peers.read(member, input, {copy, bytes})) return false;
        input = copy;
      }
      if (member != 0) call.fold(left, input, sum, bytes);
      left = member == 0 ? input : sum;
    }
    std::byte* result = offer_of(board, call.root, offers).destination + offset;
    if (rank != call.root && !peers.write(call.root, result, {sum, bytes})) return false;
  }
  return true;
}

bool copy_blocks(const Board& board, const Collective& call, const Notice& offers,
                 PeerMemory& peers) {
  const uint32_t rank = board.rank();
  const auto read_from = [&](uint32_t member, uint32_t block) {
    const Offer offer = offer_of(board, member, offers);
    const std::ptrdiff_t offset = host::gives_blocks(call.kind) ? offer.source_stride * rank : 0;
    return peers.read(member, host::displaced(offer.source, offset),
                      {call.destination.data(block), call.bytes});
  };
  if (call.kind == CollectiveKind::kScatter) return rank == call.root || read_from(call.root, 0);
  if (call.kind == CollectiveKind::kGather) {
    const Offer offer = offer_of(board, call.root, offers);
    return rank == call.root ||
           peers.write(call.root,
                       host::displaced(offer.destination, offer.destination_stride * rank),
                       {call.source.data(), call.bytes});
  }
  for (uint32_t step = 1; step < board.members(); ++step) {
    if (!read_from(board.after(rank, step), board.after(rank, step))) return false;
  }
  return true;
}

}  // namespace

Task copy_directly(Board& board, const Collective& call, PeerMemory& peers,
                   DirectOutcome& outcome) {
  const Offer offer{call.source.start, call.source.stride, call.destination.start,
                    call.destination.stride};
  // A failure must leave the inputs whole.
  const bool suits = call.source.is_plain() && call.destination.is_plain() &&
                     !(call.in_place && (call.kind == CollectiveKind::kAlltoall ||
                                         call.kind == CollectiveKind::kReduce));
  const Notice offers = board.next(sizeof(offer));
  co_await board.free(offers);
  std::memcpy(board.room(offers), &offer, sizeof(offer));
  board.post(offers, sizeof(offer), {}, suits ? 1 : 0);
  co_await board.posted_by_all(offers);
  if (!all_agree(board, offers)) {
    outcome = DirectOutcome::kUnsuitable;
    board.release();
    co_return;
  }

  const bool copied =
      call.kind == CollectiveKind::kBroadcast ? copy_shares(board, call, offers, peers)
      : call.kind == CollectiveKind::kReduce  ? fold_share(board, call, offers, peers)
                                              : copy_blocks(board, call, offers, peers);
  const Notice reports = board.next();
  co_await board.free(reports);
  board.post(reports, 0, {}, copied ? 1 : 0);
  const bool is_root = board.rank() == call.root;
  if (is_exchange(call.kind) && host::gives(call.kind, is_root) && host::gets(call.kind, is_root)) {
    keep_own(board, call, 0, call.bytes);
  }
  co_await board.posted_by_all(reports);
  outcome = all_agree(board, reports) ? DirectOutcome::kCopied : DirectOutcome::kRefused;
  board.release();
}

}  // namespace tutti::board
