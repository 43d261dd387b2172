// Where the blocks of an exchange lie once every member knows all their sizes. Each round moves the
// same share of every block, and a member's arrivals land end to end in rank order, each from a
// word. It is equal on all members.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/irregular/matrix.hpp"

namespace tutti::card {

class Packing {
 public:
  // The diagonal is the room to leave among a member's arrivals for its own block.
  Packing(irregular::Matrix bytes, uint32_t word_bytes, uint32_t rounds);

  uint32_t rounds() const { return rounds_; }
  // A round's share of each block, in words.
  const irregular::Matrix& slices() const { return slices_; }
  uint64_t longest_slice() const { return longest_slice_; }
  // In the receiver's landing.
  uint64_t position(uint32_t from, uint32_t to) const { return positions_.at(from, to); }
  // Of a block's slice in this round, from word `offset` on.
  size_t bytes(uint32_t from, uint32_t to, uint32_t round, uint64_t offset = 0) const;

 private:
  irregular::Matrix bytes_;
  uint32_t word_bytes_;
  uint32_t rounds_;
  irregular::Matrix slices_;
  uint64_t longest_slice_;
  irregular::Matrix positions_;
};

}  // namespace tutti::card
