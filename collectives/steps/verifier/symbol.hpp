#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "collectives/steps/verifier/verifier.hpp"

namespace tutti::steps {

using RankSet = std::bitset<kMostVerifiedRanks>;

// What the verifier finds wrong.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The value of one element: the fold of these ranks' inputs at one index. Undefined if it has none.
struct Symbol {
  static Symbol input(uint32_t rank, size_t index) {
    return {RankSet().set(rank), index, rank + uint64_t{1}, rank, rank, true};
  }

  RankSet ranks;
  size_t index = 0;
  uint64_t shape = 0;  // A hash of the expression, which decides the rounding.
  uint32_t leftmost = 0;
  uint32_t rightmost = 0;
  bool ascending = true;
};

inline Symbol fold(const Symbol& left, const Symbol& right) {
  if (left.index != right.index) throw Fault("it folds different elements");
  if ((left.ranks & right.ranks).any()) throw Fault("it folds a contribution twice");
  uint64_t shape = (left.shape * 0x9E3779B97F4A7C15 + right.shape) * 0xBF58476D1CE4E5B9;
  shape ^= shape >> 29U;
  return {left.ranks | right.ranks,
          left.index,
          shape,
          left.leftmost,
          right.rightmost,
          left.ascending && right.ascending && left.rightmost < right.leftmost};
}

}  // namespace tutti::steps
