#include "runtime/fabric/link.hpp"

#include <algorithm>

namespace tutti::fabric {
namespace {

using Fit = Transfer::Fit;
using Role = Operation::Role;

}  // namespace

Totals::Totals(const host::Collective& collective, uint32_t rank, uint32_t members)
    : fit(Fit::kAtMost), to(members, kNone), from(members, kNone) {
  const CollectiveKind kind = collective.kind;
  const bool is_root = rank == collective.root;
  for (uint32_t peer = 0; peer < members; ++peer) {
    if (peer == rank) continue;
    const bool peer_is_root = peer == collective.root;
    if (host::gives(kind, is_root) && host::gets(kind, peer_is_root)) {
      to[peer] = collective.source.size(host::gives_blocks(kind) ? peer : 0);
    }
    if (host::gets(kind, is_root) && host::gives(kind, peer_is_root)) {
      from[peer] = collective.destination.size(host::gets_blocks(kind) ? peer : 0);
    }
  }
}

Link::Link(Circle& circle, std::span<Transfer> transfers, Totals& totals, size_t offset)
    : circle_(circle),
      transfers_(transfers),
      totals_(totals),
      offset_(offset),
      first_empty_(transfers.size()) {}

Link::~Link() {
  if (in_flight_ != 0) circle_.messenger.abandon(transfers_);
}

void Link::send(size_t step, uint32_t peer, std::span<const std::byte> bytes) {
  start(step, Role::kSend, peer, {host::displaced(bytes.data(), 0), bytes.size()});
}

void Link::receive(size_t step, uint32_t peer, std::span<std::byte> room) {
  if (totals_.fit != Fit::kAtMost || offset_ == 0) return start(step, Role::kReceive, peer, room);
  // The first slice has told how much comes.
  const uint64_t total = totals_.from[peer];
  if (offset_ < total) {
    return start(step, Role::kReceive, peer, room.first(std::min(room.size(), total - offset_)));
  }
  transfers_[step].fit = Fit::kExact;
  ++in_flight_;
}

void Link::start(size_t step, Role role, uint32_t peer, std::span<std::byte> bytes) {
  const bool sends = role == Role::kSend;
  Circle::Numbers& numbers = circle_.numbers[peer];
  Transfer& transfer = transfers_[step];
  transfer.role = role;
  transfer.member = peer;
  transfer.peer = circle_.roster.job_ranks[peer];
  transfer.label = {circle_.roster.key, sends ? numbers.sent++ : numbers.received++};
  transfer.bytes = bytes;
  transfer.fit = offset_ == 0 ? totals_.fit : Fit::kExact;
  transfer.total = totals_.to.empty() ? totals_.regular : (sends ? totals_.to : totals_.from)[peer];
  ++in_flight_;
  circle_.messenger.start(transfer);
}

bool Link::ended(size_t step) {
  const Transfer& transfer = transfers_[step];
  if (!transfer.has_ended()) return false;
  --in_flight_;
  if (transfer.fit == Fit::kAtMost && transfer.role == Role::kReceive) {
    totals_.from[transfer.member] = transfer.total;
  }
  if (transfer.fit == Fit::kOrDecline && transfer.total != totals_.regular) {
    totals_.regular = transfer.total;
    --circle_.numbers[transfer.member].received;
    is_declined_ = true;
  }
  return !is_declined_;
}

// A poll is a system call or two, and a socket's buffer keeps a link busy meanwhile.
void Link::poll_during_work() {
  constexpr uint32_t kSlicesBetweenPolls = 8;
  if (in_flight_ != 0 && ++slices_of_work_ % kSlicesBetweenPolls == 0) poll();
}

void Link::start_empty_blocks() {
  for (uint32_t peer = 0; offset_ == 0 && peer < totals_.to.size(); ++peer) {
    if (totals_.from[peer] == 0) start(--first_empty_, Role::kReceive, peer, {});
    if (totals_.to[peer] == 0) start(--first_empty_, Role::kSend, peer, {});
  }
}

bool Link::have_empty_blocks_ended() {
  for (; first_empty_ < transfers_.size(); ++first_empty_) {
    poll_for(first_empty_);
    if (!ended(first_empty_)) return false;
  }
  return true;
}

}  // namespace tutti::fabric
