// direct:  Members post where their buffers lie, the kernel copies between them, and all post
//          whether it did. The root of a broadcast writes the last share of it to each member,
//          which reads the rest meanwhile.
#include <cstring>

#include "runtime/board/algorithms.hpp"
#include "runtime/board/pieces.hpp"

namespace tutti::board {
namespace {

// Where a member's blocks lie: its source's, but a gather's or a broadcast's destination.
struct Offer {
  std::byte* start;
  std::ptrdiff_t stride;
};

bool all_agree(const Board& board, const Notice& notice) {
  for (uint32_t member = 0; member < board.members(); ++member) {
    if (board.detail(member, notice) == 0) return false;
  }
  return true;
}

bool copy_blocks(const Board& board, const Collective& call, const Notice& offers,
                 PeerMemory& peers) {
  using enum CollectiveKind;
  const uint32_t rank = board.rank();
  const auto theirs = [&](uint32_t member, uint32_t block) {
    Offer offer = {};
    std::memcpy(&offer, board.data(member, offers), sizeof(offer));
    return host::displaced(offer.start, offer.stride * block);
  };
  const host::Operand& source = call.source;
  const host::Operand& destination = call.destination;
  const size_t pulled = round_down(call.bytes - call.bytes / board.members(), 1);
  if (rank != call.root && call.kind == kBroadcast) {
    return peers.read(call.root, theirs(call.root, 0), {destination.data(), pulled});
  }
  if (rank != call.root && call.kind == kScatter) {
    return peers.read(call.root, theirs(call.root, rank), {destination.data(), call.bytes});
  }
  if (rank != call.root && call.kind == kGather) {
    return peers.write(call.root, theirs(call.root, rank), {source.data(), call.bytes});
  }

  bool copied = true;
  for (uint32_t step = 1; step < board.members() && copied; ++step) {
    const uint32_t member = board.after(rank, step);
    if (call.kind == kBroadcast) {
      copied = peers.write(member, theirs(member, 0) + pulled,
                           {source.data() + pulled, call.bytes - pulled});
    } else if (call.kind == kAllgather || call.kind == kAlltoall) {
      copied = peers.read(member, theirs(member, call.kind == kAlltoall ? rank : 0),
                          {destination.data(member), call.bytes});
    }
  }
  return copied;
}

}  // namespace

Task copy_directly(Board& board, const Collective& call, PeerMemory& peers,
                   DirectOutcome& outcome) {
  const bool offers_destination =
      call.kind == CollectiveKind::kGather || call.kind == CollectiveKind::kBroadcast;
  const host::Operand& offered = offers_destination ? call.destination : call.source;
  const Offer offer{offered.start, offered.stride};
  const Notice offers = board.next(sizeof(offer));
  co_await board.free(offers);
  std::memcpy(board.room(offers), &offer, sizeof(offer));
  board.post(offers, sizeof(offer), {},
             call.source.is_plain() && call.destination.is_plain() ? 1 : 0);
  co_await board.posted_by_all(offers);
  if (!all_agree(board, offers)) {
    outcome = DirectOutcome::kUnsuitable;
    board.release();
    co_return;
  }

  const bool copied = copy_blocks(board, call, offers, peers);
  const Notice reports = board.next();
  co_await board.free(reports);
  board.post(reports, 0, {}, copied ? 1 : 0);
  const bool is_root = board.rank() == call.root;
  if (call.kind != CollectiveKind::kBroadcast && host::gives(call.kind, is_root) &&
      host::gets(call.kind, is_root)) {
    keep_own(board, call, 0, call.bytes);
  }
  co_await board.posted_by_all(reports);
  outcome = all_agree(board, reports) ? DirectOutcome::kCopied : DirectOutcome::kRefused;
  board.release();
}

}  // namespace tutti::board
