// What the steps of a fold share. A 64-bit lane holds one element, or two of 32 bits.
#pragma once

#include <cstdint>

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

// The type and operation, decoded once for all lanes.
struct FoldMode {
  constexpr FoldMode(ElementType type, Operation operation)
      : halves(element_bytes(type) == 4),
        floating(type == ElementType::kF32 || type == ElementType::kF64),
        is_unsigned(type == ElementType::kU32 || type == ElementType::kU64),
        sum(operation == Operation::kSum),
        minimum(operation == Operation::kMin) {}

  bool halves;
  bool floating;
  bool is_unsigned;
  bool sum;
  bool minimum;
};

constexpr uint64_t upper_half(uint64_t lane) {
  return lane >> 32U;
}

constexpr uint64_t lower_half(uint64_t lane) {
  return lane & low_mask(32);
}

constexpr uint64_t join_halves(uint64_t upper, uint64_t lower) {
  return upper << 32U | lower;
}

// A choice that depends on the data is a mask, because the simulator would mispredict a branch.
constexpr uint64_t ones_if(bool condition) {
  return uint64_t{0} - static_cast<uint64_t>(condition);
}

}  // namespace hls
}  // namespace tutti
