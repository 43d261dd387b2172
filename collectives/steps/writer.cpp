#include "collectives/steps/writer.hpp"

#include <algorithm>
#include <utility>

namespace tutti::steps {
namespace {

bool overlap(Range one, Range other) {
  return one.space == other.space &&
         std::max(one.offset, other.offset) < std::min(one.end(), other.end());
}

bool conflict(const Step& transfer, const Step& later) {
  return overlap(transfer.from, later.into) || overlap(transfer.into, later.into) ||
         overlap(transfer.into, later.from) || overlap(transfer.into, later.with);
}

}  // namespace

Range Writer::scratch(size_t count) {
  if (count == 0) return {};
  const size_t offset = (list_.scratch + grain_ - 1) / grain_ * grain_;
  list_.scratch = offset + count;
  return {Space::kScratch, offset, count};
}

void Writer::send(uint32_t peer, Range from) {
  if (from.count != 0) start({.action = Action::kSend, .peer = peer, .from = from});
}

void Writer::receive(uint32_t peer, Range into) {
  if (into.count != 0) start({.action = Action::kReceive, .peer = peer, .into = into});
}

void Writer::fold(Range left, Range right, Range into) {
  if (into.count != 0) add({.action = Action::kFold, .from = left, .with = right, .into = into});
}

void Writer::copy(Range from, Range into) {
  if (into.count != 0 && from != into) add({.action = Action::kCopy, .from = from, .into = into});
}

void Writer::wait_for_all() {
  for (const size_t number : in_flight_) list_.steps.push_back({.awaited = number});
  in_flight_.clear();
}

StepList Writer::finish() && {
  wait_for_all();
  return std::move(list_);
}

void Writer::add(const Step& step) {
  size_t kept = 0;
  for (const size_t number : in_flight_) {
    if (conflict(list_.steps[number], step)) {
      list_.steps.push_back({.awaited = number});
    } else {
      in_flight_[kept++] = number;
    }
  }
  in_flight_.resize(kept);
  list_.steps.push_back(step);
}

void Writer::start(const Step& transfer) {
  add(transfer);
  in_flight_.push_back(list_.steps.size() - 1);
}

}  // namespace tutti::steps
