// Random numbers that every rank can work out for every other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <utility>
#include <vector>

namespace tutti::tester {

// The output function of SplitMix64, by Steele, Lea and Flood.
constexpr uint64_t mix(uint64_t seed, uint64_t salt) {
  uint64_t bits = seed + (salt + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

class Random {
 public:
  explicit Random(uint64_t seed) : seed_(seed) {}

  uint64_t bits() { return mix(seed_, drawn_++); }
  int below(size_t limit) { return static_cast<int>(bits() % limit); }
  bool one_in(size_t odds) { return below(odds) == 0; }
  template <typename Value>
  Value among(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }
  std::vector<int> permutation(int count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (int last = count - 1; last > 0; --last) std::swap(order[last], order[below(last + 1)]);
    return order;
  }

 private:
  uint64_t seed_;
  uint64_t drawn_ = 0;
};

}  // namespace tutti::tester
