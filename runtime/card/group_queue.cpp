#include "runtime/card/group_queue.hpp"

#include <algorithm>

#include "runtime/card/exchange/exchange_transfer.hpp"
#include "runtime/card/small_transfer.hpp"
#include "runtime/card/stream_transfer.hpp"

namespace tutti::card {

void GroupQueue::install(std::span<const GroupMember> members) {
  for (uint32_t rank = 0; rank < plan_.size(); ++rank) plan_.set_ticket(rank, members[rank].ticket);
  shared_ticket_bytes_ = plan_.tickets().size();
  card_.write(plan_.table_writes());
}

void GroupQueue::join(GroupTicket ticket, uint64_t key) {
  const std::lock_guard lock(mutex_);
  plan_.set_ticket(plan_.rank(), ticket);
  std::vector<RegisterWrite> writes = plan_.table_writes();
  writes.push_back({hls::reg::kKeyHigh, key >> 32U});
  writes.push_back({hls::reg::kKeyLow, key});
  card_.write(writes);
  // One word shows that the group has formed. The rest can wait for a collective that needs them.
  share_tickets(std::min<size_t>(plan_.tickets().size(), card_.word_bytes()));
  post_ready();
}

void GroupQueue::withdraw() {
  const std::lock_guard lock(mutex_);
  card_.write({{group_write(hls::GroupAction::kClose, plan_.ticket())}});
  withdrawn_ = true;
}

void GroupQueue::share_tickets(size_t end) {
  while (shared_ticket_bytes_ < end) {
    const size_t bytes = std::min<size_t>(end - shared_ticket_bytes_, card_.word_bytes());
    std::byte* const tickets = &plan_.tickets()[shared_ticket_bytes_];
    transfers_.push_back(std::make_shared<SmallTransfer>(
        card_, plan_,
        Collective::allreduce(tickets, tickets, bytes, hls::ElementType::kU64,
                              hls::Operation::kSum)));
    shared_ticket_bytes_ += bytes;
    unsettled_ = false;
  }
}

void GroupQueue::prepare_exchanges() {
  if (plan_.spans_fabric()) card_.phase_table().phases();
}

std::shared_ptr<Transfer> GroupQueue::make_transfer(const Collective& collective) {
  if (SmallTransfer::takes(collective, plan_, card_.word_bytes())) {
    auto transfer = std::make_shared<SmallTransfer>(card_, plan_, collective);
    unsettled_ = transfer->is_broadcast();
    return transfer;
  }
  share_tickets(plan_.tickets().size());
  if (is_exchange(collective.kind)) {
    return std::make_shared<ExchangeTransfer>(card_, plan_, collective);
  }
  return std::make_shared<StreamTransfer>(card_, plan_, collective);
}

std::shared_ptr<Transfer> GroupQueue::start(const Collective& collective) {
  check(collective, plan_.rank(), plan_.size(), card_.word_bytes());
  card_.check_alive();
  if (is_empty(collective, plan_.size())) return std::make_shared<Transfer>();

  const std::lock_guard lock(mutex_);
  std::shared_ptr<Transfer> transfer = make_transfer(collective);
  // So that the command goes inline if the card has caught up since the last look.
  while (!transfers_.empty() && transfers_.front()->done()) {
    transfers_.front()->advance();
    if (!retire_first()) break;
  }
  transfers_.push_back(transfer);
  post_ready();
  return transfer;
}

bool GroupQueue::wind_down() {
  {
    const std::lock_guard lock(mutex_);
    if (unsettled_) transfers_.push_back(SmallTransfer::settle(card_, plan_));
    unsettled_ = false;
  }
  return progress().done;
}

bool GroupQueue::retire_first() {
  if (!transfers_.front()->card_done()) return false;
  transfers_.pop_front();
  return true;
}

void GroupQueue::post_ready() {
  const size_t postable = std::min<size_t>(transfers_.size(), hls::kQueueDepth);
  for (size_t index = 0; index < postable; ++index) {
    Transfer& transfer = *transfers_[index];
    if (!transfer.posted()) transfer.post(index == 0);
    if (!transfer.posted()) return;
  }
}

Progress GroupQueue::progress() {
  const std::lock_guard lock(mutex_);
  // After a fault, the buffers of unfinished collectives may be gone.
  card_.check_alive();
  if (withdrawn_) return {.done = card_.has_ended({plan_.slot(), 0})};
  size_t copied = 0;
  while (!transfers_.empty() && copied == 0) {
    post_ready();
    copied = transfers_.front()->advance();
    if (!retire_first()) break;
  }
  return {transfers_.empty(), copied};
}

}  // namespace tutti::card
