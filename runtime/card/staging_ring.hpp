// Carries a stream between ordinary memory and the card, a chunk at a time, so that the copies
// overlap the card's work. A result overwrites the input that it came from.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "runtime/card/card.hpp"
#include "runtime/card/part.hpp"

namespace tutti::card {

class StagingRing {
 public:
  // Enough for an allreduce's round trip along a chain of 64 cards.
  static constexpr size_t kMostBytes = size_t{2} << 20U;

  // The parts must outlive this.
  StagingRing(Card& card, uint32_t slot, const Parts<const std::byte>& sources,
              const Parts<std::byte>& destinations, size_t bytes);

  size_t offset() const { return offset_; }
  size_t size() const { return size_; }
  // The card may read and write this much of the stream.
  size_t ready() const { return ready_; }
  bool all_ready() const { return ready_ == bytes_; }
  bool emptied() const { return destinations_.empty(); }

  // Copies one chunk in, or else one out, given how much the card has finished with. Returns its
  // size: 0 if nothing can move until the card does.
  size_t copy(size_t finished);

 private:
  size_t fill();
  size_t empty(size_t finished);
  void skip_unwanted(size_t finished);

  Card& card_;
  // Those that are not finished.
  std::span<const Part<const std::byte>> sources_;
  std::span<const Part<std::byte>> destinations_;
  size_t bytes_;
  std::optional<RangeAllocator::Lease> lease_;
  size_t offset_;
  size_t size_;
  size_t ready_ = 0;
  size_t emptied_ = 0;
};

}  // namespace tutti::card
