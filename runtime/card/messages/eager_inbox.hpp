// The receiving end of an eager ring. Messages are read in any order, and their room is given back
// in the order of their arrival.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "runtime/card/messages/eager_ring.hpp"
#include "runtime/card/range_allocator.hpp"

namespace tutti::card {

class EagerInbox {
 public:
  struct Letter {
    size_t offset = 0;
    uint64_t taken_before = 0;
  };

  EagerInbox(RangeAllocator::Lease memory, size_t word_bytes)
      : memory_(std::move(memory)), ring_(extent(), word_bytes) {}

  EagerRing::Extent extent() const { return {memory_.start(), memory_.size()}; }

  Letter arrive(size_t size) {
    const uint64_t before = ring_.taken();
    unread_.insert(before);
    return {ring_.take(size), before};
  }

  // Returns the count of freed bytes, when enough are new to be worth telling the sender.
  std::optional<uint64_t> release(const Letter& letter) {
    unread_.erase(letter.taken_before);
    const uint64_t freed = unread_.empty() ? ring_.taken() : *unread_.begin();
    if (2 * (freed - told_) < ring_.bytes()) return std::nullopt;
    told_ = freed;
    return freed;
  }

 private:
  RangeAllocator::Lease memory_;
  EagerRing ring_;
  std::set<uint64_t> unread_;
  uint64_t told_ = 0;
};

}  // namespace tutti::card
