#pragma once

#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

constexpr uint64_t bit_at(uint32_t index) {
  return uint64_t{1} << index;
}

// Takes turns among N contenders, so that none starves.
template <int N>
class RoundRobin {
 public:
  // The first contender after the last one chosen. `contenders` must not be zero.
  uint32_t choose(UInt<N> contenders) {
    const UInt<N> later = contenders & (~uint64_t{1} << last_);
    last_ = later != 0 ? lowest_bit(later) : lowest_bit(contenders);
    return last_;
  }
  uint32_t chosen() const { return last_; }

 private:
  UInt<index_bits(N)> last_;
};

}  // namespace hls
}  // namespace tutti
