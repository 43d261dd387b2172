#include "runtime/card/group.hpp"

#include "runtime/card/group_queue.hpp"

namespace tutti::card {

Progress Request::progress() {
  const size_t copied = queue_->progress().copied_bytes;
  return {done(), copied};
}

bool Request::done() const {
  return transfer_->done();
}

bool Request::card_done() const {
  return transfer_->card_done();
}

uint64_t Request::card_cycles() const {
  return transfer_->card_cycles();
}

std::string_view Request::algorithm() const {
  return transfer_->algorithm();
}

std::string_view Request::note() const {
  return transfer_->note();
}

void Group::prepare_exchanges() {
  queue_->prepare_exchanges();
}

uint32_t Group::size() const {
  return queue_->plan().size();
}

uint32_t Group::rank() const {
  return queue_->plan().rank();
}

Request Group::start(const Collective& collective) {
  return {queue_, queue_->start(collective)};
}

Progress Group::progress() {
  return queue_->progress();
}

}  // namespace tutti::card
