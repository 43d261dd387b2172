// Fits any number of ranks to an algorithm for a power of two. With e ranks too many, the first 2e
// pair up, and one of each pair stands for both. Corners are in rank order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tutti::steps {

class Hypercube {
 public:
  // The odd rank stands for its pair, unless the even one is `favoured`.
  Hypercube(uint32_t ranks, uint32_t rank, uint32_t favoured = 1)
      : corners_(std::bit_floor(ranks)),
        pairs_(ranks - corners_),
        rank_(rank),
        favoured_(favoured) {}

  uint32_t corners() const { return corners_; }
  uint32_t corner_of(uint32_t rank) const { return rank < 2 * pairs_ ? rank / 2 : rank - pairs_; }
  uint32_t corner() const { return corner_of(rank_); }
  // The lowest rank that a corner stands for; after the last corner, the number of ranks.
  uint32_t first_rank(uint32_t corner) const { return corner + std::min(corner, pairs_); }
  uint32_t rank_at(uint32_t corner) const {
    const uint32_t first = first_rank(corner);
    return corner < pairs_ && favoured_ != first ? first + 1 : first;
  }

  bool paired() const { return rank_ < 2 * pairs_; }
  uint32_t mate() const { return rank_ ^ 1U; }
  bool sits_out() const { return rank_at(corner()) != rank_; }

 private:
  uint32_t corners_;
  uint32_t pairs_;
  uint32_t rank_;
  uint32_t favoured_;
};

}  // namespace tutti::steps
