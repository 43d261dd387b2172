// The arithmetic of a reduction: folds two words element by element, as
// Pipeline<Fold<Bits>, kFoldStages>, a word a cycle.
//
// Every operation is commutative bit for bit. Integer sums wrap. Floating-point sums round to
// nearest even and keep subnormals. Minimum and maximum are those of IEEE 754-2019: they propagate
// NaN and put -0 below +0. Any NaN result is the positive quiet NaN with no payload.
//
// The caller refuses types and operations that hls/interface/reduction.hpp does not name.
#pragma once

#include <cstdint>

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"
#include "hls/reduction/fold_float.hpp"
#include "hls/reduction/fold_lane.hpp"
#include "hls/reduction/fold_order.hpp"

namespace tutti {
namespace hls {

constexpr uint32_t kFoldStages = 5;

template <int Bits>
struct Fold {
  struct In {
    Word<Bits> left;
    Word<Bits> right;
    ElementType type;
    Operation operation;
  };
  using Out = Word<Bits>;

  static Out apply(const In& in) {
    const FoldMode mode(in.type, in.operation);
    const OrderedOperands<Bits> operands = order_operands(in.left, in.right, mode);
    return mode.floating ? fold_floats(operands, mode) : fold_integers(operands, mode);
  }

 private:
  // A minimum or maximum passes through the adder, which saves a multiplexer.
  static Out fold_integers(const OrderedOperands<Bits>& operands, const FoldMode& mode) {
    // Between halves, bit 31 is added apart so that no carry crosses it.
    const uint64_t apart = static_cast<uint64_t>(mode.halves) << 31U;
    Out out;
    for (int i = 0; i < Out::kLanes; ++i) {
      const uint64_t first = operands.first.lane[i];
      const uint64_t second = operands.second.lane[i] & ones_if(mode.sum);
      out.lane[i] = ((first & ~apart) + (second & ~apart)) ^ ((first ^ second) & apart);
    }
    return out;
  }
};

}  // namespace hls
}  // namespace tutti
