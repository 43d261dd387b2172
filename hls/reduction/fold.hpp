// The arithmetic of a reduction: folds two words element by element, as
// Pipeline<Fold<Bits>, kFoldStages>, a word a cycle. docs/reductions.md defines the results, which
// are commutative bit for bit.
//
// The caller refuses what can_fold() refuses.
#pragma once

#include <cstdint>

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"
#include "hls/reduction/fold_float.hpp"
#include "hls/reduction/fold_lane.hpp"
#include "hls/reduction/fold_mode.hpp"
#include "hls/reduction/fold_order.hpp"

namespace tutti {
namespace hls {

constexpr uint32_t kFoldStages = 6;

template <int Bits>
struct Fold {
  struct In {
    Word<Bits> left;
    Word<Bits> right;
    ElementType type;
    Operation operation;
  };
  using Out = Word<Bits>;

  [[gnu::flatten]] static Out apply(const In& in) {
#ifndef TUTTI_LOWERING
    // These change no result. They give the simulator copies in which the mode is a constant.
    if (in.operation == Operation::kSum) {
      if (in.type == ElementType::kF64) return fold(in);
      if (in.type == ElementType::kF32) return fold(in);
      if (in.type == ElementType::kU64) return fold(in);
    }
#endif
    return fold(in);
  }

 private:
  static Out fold(const In& in) {
    const FoldMode mode(in.type, in.operation);
    const bool floating = is_floating(in.type);
    const Word<Bits> totals = add_below_tops(in, mode, /*compare=*/floating || !mode.sums());
    const bool rounds = floating && mode.sums();
    Out out = rounds ? Out{} : fold_exactly(in, totals, mode);
    for (int i = 0; i < Out::kLanes; ++i) {
      const uint64_t left = in.left.lane[i];
      const uint64_t right = in.right.lane[i];
      Specials specials = floating ? find_specials(left, right, mode) : Specials{};
      specials.nan &= mode.fields(i).value;
      const TruncatedSum result =
          rounds ? add_floats(left, right, totals.lane[i], mode) : TruncatedSum{out.lane[i], 0, 0};
      out.lane[i] = round_or_replace(result, specials, mode);
    }
    return out;
  }

  // One adder serves every size: without its top bit, no element carries into the next. In a
  // comparison, that bit receives whether left has the larger magnitude.
  static Word<Bits> add_below_tops(const In& in, const FoldMode& mode, bool compare) {
    Word<Bits> totals;
    for (int i = 0; i < Out::kLanes; ++i) {
      const uint64_t below = ~mode.tops(i);
      totals.lane[i] = (in.left.lane[i] & below) + ((in.right.lane[i] ^ ones_if(compare)) & below);
    }
    return totals;
  }

  static Out fold_exactly(const In& in, const Word<Bits>& totals, const FoldMode& mode) {
    if (!mode.sums() && !is_bitwise(in.operation) && !is_logical(in.operation)) {
      return choose_extremes(in.left, in.right, totals, mode);
    }
    Out out;
    for (int i = 0; i < Out::kLanes; ++i) {
      const uint64_t left = in.left.lane[i];
      const uint64_t right = in.right.lane[i];
      if (mode.sums()) {
        out.lane[i] = totals.lane[i] ^ ((left ^ right) & mode.tops(i));
      } else if (is_bitwise(in.operation)) {
        out.lane[i] = gate(left, right, in.operation);
      } else {
        out.lane[i] = gate(truth(left, mode), truth(right, mode), in.operation);
      }
    }
    return out;
  }

  static uint64_t truth(uint64_t lane, const FoldMode& mode) {
    return mode.with_size([&](auto size) { return size.nonzero(lane) & decltype(size)::kBottoms; });
  }

  static uint64_t gate(uint64_t left, uint64_t right, Operation operation) {
    if (operation == Operation::kBand || operation == Operation::kLand) return left & right;
    if (operation == Operation::kBor || operation == Operation::kLor) return left | right;
    return left ^ right;
  }
};

}  // namespace hls
}  // namespace tutti
