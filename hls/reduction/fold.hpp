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
#include "hls/reduction/fold_lane.hpp"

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
    const FoldLane lane(in.type, in.operation);
    Out out;
    for (int i = 0; i < Out::kLanes; ++i) {
      out.lane[i] = lane.fold(in.left.lane[i], in.right.lane[i]);
    }
    return out;
  }
};

}  // namespace hls
}  // namespace tutti
