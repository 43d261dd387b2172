#include "runtime/card/group_queue.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "runtime/card/small_transfer.hpp"
#include "runtime/card/stream_transfer.hpp"

namespace tutti::card {

void GroupQueue::check(const Collective& collective) const {
  const size_t most_bytes = size_t{hls::kMaxStreamWords} * card_.word_bytes();
  const bool folds =
      collective.kind == CollectiveKind::kReduce || collective.kind == CollectiveKind::kAllreduce;
  if (collective.kind > CollectiveKind::kAllreduce) {
    throw std::invalid_argument("the card does not have this collective");
  }
  if (collective.root >= plan_.size()) {
    throw std::invalid_argument("the group has no rank " + std::to_string(collective.root));
  }
  if (collective.bytes > most_bytes) {
    throw std::invalid_argument("a collective carries at most " + std::to_string(most_bytes) +
                                " bytes");
  }
  if (folds && collective.bytes % hls::element_bytes(collective.type) != 0) {
    throw std::invalid_argument("a reduction's size must be a whole number of elements");
  }
  if (collective.bytes != 0 &&
      ((gives_data(collective, plan_.rank()) && collective.source == nullptr) ||
       (gets_data(collective, plan_.rank()) && collective.destination == nullptr))) {
    throw std::invalid_argument("a collective's buffer is null");
  }
}

std::shared_ptr<Transfer> GroupQueue::start(const Collective& collective) {
  check(collective);
  const bool is_barrier = collective.kind == CollectiveKind::kBarrier;
  if (!is_barrier && collective.bytes == 0) return std::make_shared<Transfer>();

  const std::lock_guard lock(mutex_);
  std::shared_ptr<Transfer> transfer;
  if (is_barrier || (collective.bytes <= card_.word_bytes() && !collective.tree)) {
    transfer = std::make_shared<SmallTransfer>(card_, plan_, collective, next_number_);
    unsettled_ = collective.kind == CollectiveKind::kBroadcast;
  } else {
    transfer = std::make_shared<StreamTransfer>(card_, plan_, collective, next_number_);
  }
  ++next_number_;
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
    if (unsettled_) transfers_.push_back(SmallTransfer::settle(card_, plan_, next_number_++));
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
  size_t copied = 0;
  while (!transfers_.empty() && copied == 0) {
    post_ready();
    copied = transfers_.front()->advance();
    if (!retire_first()) break;
  }
  return {transfers_.empty(), copied};
}

}  // namespace tutti::card
