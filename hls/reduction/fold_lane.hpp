// The fold of 64 bits: one element, or two of 32 bits. The upper of two elements goes through the
// logic of the 64-bit one, so only the lower has a comparator and an adder of its own.
#pragma once

#include <cstdint>

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"
#include "hls/reduction/float_add.hpp"
#include "hls/reduction/float_format.hpp"

namespace tutti {
namespace hls {

// The decoded type and operation, which all lanes share.
class FoldLane {
 public:
  FoldLane(ElementType type, Operation operation)
      : halves_(element_bytes(type) == 4),
        floating_(type == ElementType::kF32 || type == ElementType::kF64),
        unsigned_(type == ElementType::kU32 || type == ElementType::kU64),
        sum_(operation == Operation::kSum),
        minimum_(operation == Operation::kMin) {}

  uint64_t fold(uint64_t left, uint64_t right) const {
    const uint64_t exchanged = (left ^ right) & exchange_mask(left, right);
    const uint64_t first = left ^ exchanged;
    const uint64_t second = right ^ exchanged;
    if (!floating_) return add_integers(first, second & ones_if(sum_));

    const uint64_t result = sum_ ? add_floats(first, second) : first;
    if (!halves_) return with_specials<Binary64>(result, first, second);
    return join(with_specials<Binary32>(upper(result), upper(first), upper(second)),
                with_specials<Binary32>(lower(result), lower(first), lower(second)));
  }

 private:
  static constexpr uint64_t upper(uint64_t lane) { return lane >> 32U; }
  static constexpr uint64_t lower(uint64_t lane) { return lane & low_mask(32); }
  static constexpr uint64_t join(uint64_t high, uint64_t low) { return high << 32U | low; }

  // Set over each element where `right` goes first: the minimum, the maximum, or for a sum the
  // larger magnitude. The lower halves sway the upper decision only where either order will do.
  uint64_t exchange_mask(uint64_t left, uint64_t right) const {
    const uint64_t whole = ones_if(right_goes_first<63>(left, right));
    if (!halves_) return whole;
    return join(upper(whole), lower(ones_if(right_goes_first<31>(left, right))));
  }

  template <int SignPosition>
  bool right_goes_first(uint64_t left, uint64_t right) const {
    const bool smaller = (left & low_mask(SignPosition)) < (right & low_mask(SignPosition));
    if (sum_) return smaller;
    const uint64_t signs_differ = left ^ right;
    const uint64_t less_by_sign = left ^ ones_if(unsigned_);
    // Among negative floats the larger magnitude is the lesser value.
    const uint64_t less_by_magnitude = ones_if(smaller) ^ (left & ones_if(floating_));
    const uint64_t less = (signs_differ & less_by_sign) | (~signs_differ & less_by_magnitude);
    return (((less >> SignPosition) & 1U) != 0) != minimum_;
  }

  // Between halves, bit 31 is added apart so that no carry crosses it.
  uint64_t add_integers(uint64_t first, uint64_t second) const {
    const uint64_t apart = static_cast<uint64_t>(halves_) << 31U;
    return ((first & ~apart) + (second & ~apart)) ^ ((first ^ second) & apart);
  }

  uint64_t add_floats(uint64_t larger, uint64_t smaller) const {
    using Wide = FloatAdder<Binary64>;
    using Narrow = FloatAdder<Binary32>;
    const Wide::Unrounded wide = Wide::add(unpack_wide(larger), unpack_wide(smaller));
    if (!halves_) return Wide::round<Binary64>(wide);
    const Narrow::Unrounded narrow = Narrow::add(Narrow::unpack<Binary32>(lower(larger)),
                                                 Narrow::unpack<Binary32>(lower(smaller)));
    return join(Wide::round<Binary32>(wide), Narrow::round<Binary32>(narrow));
  }

  FloatAdder<Binary64>::Addend unpack_wide(uint64_t lane) const {
    return halves_ ? FloatAdder<Binary64>::unpack<Binary32>(upper(lane))
                   : FloatAdder<Binary64>::unpack<Binary64>(lane);
  }

  // Overrides `result` where an operand is infinite or NaN.
  template <class Format>
  uint64_t with_specials(uint64_t result, uint64_t first, uint64_t second) const {
    if (Format::is_nan(first) || Format::is_nan(second)) return Format::kCanonicalNan;
    if (Format::finite(first)) return result;
    const bool opposite_infinities =
        !Format::finite(second) && Format::negative(first) != Format::negative(second);
    if (sum_ && opposite_infinities) return Format::kCanonicalNan;
    return (first & uint64_t{1} << Format::kSignPosition) | Format::kInfinity;
  }

  bool halves_;
  bool floating_;
  bool unsigned_;
  bool sum_;
  bool minimum_;
};

}  // namespace hls
}  // namespace tutti
