// Memory that a receiver has set aside for one sender's medium messages. Each end keeps one of
// these and takes the same sizes in the same order, so no message needs to say where it lies.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tutti::card {

class EagerRing {
 public:
  // An offset in the receiver's memory, and a size. Both are whole words.
  struct Extent {
    uint64_t start = 0;
    uint64_t bytes = 0;
  };

  EagerRing(Extent extent, size_t word_bytes) : extent_(extent), word_bytes_(word_bytes) {}

  uint64_t bytes() const { return extent_.bytes; }
  // Counts bytes for ever, with those skipped at the end of each lap.
  uint64_t taken() const { return taken_; }
  bool has_room(size_t size, uint64_t freed) const { return end_of(size) - freed <= bytes(); }

  // Returns the message's offset in the receiver's memory.
  size_t take(size_t size) {
    taken_ = end_of(size);
    return extent_.start + (taken_ - rounded(size)) % bytes();
  }

 private:
  uint64_t rounded(size_t size) const {
    return (size + word_bytes_ - 1) / word_bytes_ * word_bytes_;
  }
  uint64_t end_of(size_t size) const {
    const uint64_t left_in_lap = bytes() - taken_ % bytes();
    return taken_ + (rounded(size) > left_in_lap ? left_in_lap : 0) + rounded(size);
  }

  Extent extent_;
  size_t word_bytes_;
  uint64_t taken_ = 0;
};

}  // namespace tutti::card
