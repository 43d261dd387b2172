// The type and operation of a fold, decoded once for all lanes.
#pragma once

#include <cstdint>

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"
#include "hls/reduction/float_format.hpp"
#include "hls/reduction/fold_lane.hpp"

namespace tutti {
namespace hls {

// The bits of a lane, for minloc and maxloc. What is neither value nor index is padding.
struct PairFields {
  uint64_t value;
  uint64_t index;
};

// Sizes and formats are two flags each, so that a choice among four fits in one LUT.
class FoldMode {
 public:
  constexpr FoldMode(ElementType type, Operation operation)
      : type_(type),
        operation_(operation),
        short_(element_bytes(type) <= 2),
        halved_(element_bytes(type) == 1 || element_bytes(type) == 4),
        eight_bit_exponent_(element_bytes(type) == 4 || type == ElementType::kBF16) {}

  constexpr ElementType type() const { return type_; }
  constexpr Operation operation() const { return operation_; }
  constexpr bool sums() const { return operation_ == Operation::kSum; }
  constexpr bool seeks_maximum() const {
    return operation_ == Operation::kMax || operation_ == Operation::kMaxloc;
  }
  constexpr bool is_short() const { return short_; }
  // A pair with a 64-bit value has its index in the next lane.
  constexpr bool fills_lane() const { return !short_ && !halved_; }

  // Calls `visit` with the Elements of the value's size.
  template <class Visit>
  auto with_size(Visit visit) const {
    if (short_) return halved_ ? visit(Elements<8>{}) : visit(Elements<16>{});
    return halved_ ? visit(Elements<32>{}) : visit(Elements<64>{});
  }

  // Calls `visit` with the value's FloatFormat, which the first argument must cover.
  template <class Visit>
  auto with_format(AnyShortFormat /*widest*/, Visit visit) const {
    return eight_bit_exponent_ ? visit(Bfloat16{}) : visit(Binary16{});
  }
  template <class Visit>
  auto with_format(Binary32 /*widest*/, Visit visit) const {
    return short_ ? with_format(AnyShortFormat{}, visit) : visit(Binary32{});
  }
  template <class Visit>
  auto with_format(Binary64 /*widest*/, Visit visit) const {
    if (short_) return with_format(AnyShortFormat{}, visit);
    return eight_bit_exponent_ ? visit(Binary32{}) : visit(Binary64{});
  }

  PairFields fields(int lane) const {
    if (!locates(operation_)) return {~uint64_t{0}, 0};
    const uint64_t value = with_size([](auto size) { return decltype(size)::kMask; });
    if (!fills_lane()) return {value, ~low_mask(32)};
    if (lane % 2 == 0) return {value, 0};
    return {0, has_float_index(type_) ? ~uint64_t{0} : low_mask(32)};
  }

  // The top bit of every value and index.
  uint64_t tops(int lane) const {
    const uint64_t index = fields(lane).index;
    const uint64_t of_values = with_size([](auto size) { return decltype(size)::kTops; });
    return choose_bits(index, ~(index >> 1U), of_values) & Elements<8>::kTops;
  }

 private:
  ElementType type_;
  Operation operation_;
  bool short_;
  bool halved_;
  bool eight_bit_exponent_;
};

}  // namespace hls
}  // namespace tutti
