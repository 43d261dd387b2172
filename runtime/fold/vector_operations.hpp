// The operations of elements.hpp on whole vectors. Highway reads this file once for each
// instruction set, so its guard is a toggle.
#if defined(TUTTI_VECTOR_OPERATIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef TUTTI_VECTOR_OPERATIONS
#undef TUTTI_VECTOR_OPERATIONS
#else
#define TUTTI_VECTOR_OPERATIONS
#endif

#include <hwy/highway.h>

#include "runtime/fold/elements.hpp"

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
HWY_BEFORE_NAMESPACE();
namespace tutti::host::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;
using elements::Seek;
using host::Half;  // Highway has one too.

// Operands and results are vectors of signed integers as wide as the element, whatever they hold.
template <class T>
using LaneOf = hwy::SignedFromSize<sizeof(T)>;
template <class T>
using VectorOf = Vec<ScalableTag<T>>;

template <class T, class V>
HWY_INLINE VectorOf<T> as(V vector) {
  return BitCast(ScalableTag<T>(), vector);
}

template <class V>
HWY_INLINE V all(uint64_t bits) {
  return Set(DFromV<V>(), static_cast<TFromV<V>>(bits));
}

template <class V>
HWY_INLINE V canonical(V numbers) {
  const V nan = Set(DFromV<V>(), std::numeric_limits<TFromV<V>>::quiet_NaN());
  return IfThenElse(IsNaN(numbers), nan, numbers);
}

template <bool Multiplies, class V>
HWY_INLINE V add_or_multiply(V a, V b) {
  if constexpr (Multiplies) {
    return Mul(a, b);
  } else {
    return Add(a, b);
  }
}

template <class T, bool Multiplies>
struct Arithmetic {
  using V = VectorOf<LaneOf<T>>;

  static HWY_INLINE V apply(V a, V b) {
    if constexpr (std::is_same_v<T, Half>) {
      const Repartition<hwy::float16_t, DFromV<V>> whole;
      const hwy::HWY_NAMESPACE::Half<decltype(whole)> half;
      const hwy::HWY_NAMESPACE::Half<DFromV<V>> bits;
      const auto low = halves(BitCast(half, LowerHalf(bits, a)), BitCast(half, LowerHalf(bits, b)));
      const auto top = halves(BitCast(half, UpperHalf(bits, a)), BitCast(half, UpperHalf(bits, b)));
      return Combine(DFromV<V>(), BitCast(bits, top), BitCast(bits, low));
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
      const auto x = as<uint32_t>(a);
      const auto y = as<uint32_t>(b);
      const auto top = all<VectorOf<uint32_t>>(0xFFFF0000);
      return as<int16_t>(Or(bfloats(ShiftLeft<16>(x), ShiftLeft<16>(y)),
                            ShiftLeft<16>(bfloats(And(x, top), And(y, top)))));
    } else if constexpr (std::is_floating_point_v<T>) {
      return as<LaneOf<T>>(canonical(add_or_multiply<Multiplies>(as<T>(a), as<T>(b))));
    } else if constexpr (sizeof(T) == 1 && Multiplies) {
      // No instruction multiplies bytes.
      const auto x = as<uint16_t>(a);
      const auto y = as<uint16_t>(b);
      const auto top = all<VectorOf<uint16_t>>(0xFF00);
      return as<int8_t>(Or(AndNot(top, Mul(x, y)), Mul(ShiftRight<8>(x), And(y, top))));
    } else {
      return as<LaneOf<T>>(add_or_multiply<Multiplies>(as<T>(a), as<T>(b)));
    }
  }

 private:
  template <class Halves>
  static HWY_INLINE Halves halves(Halves a, Halves b) {
    const ScalableTag<float> floats;
    const auto result = add_or_multiply<Multiplies>(PromoteTo(floats, a), PromoteTo(floats, b));
    return DemoteTo(DFromV<Halves>(), canonical(result));
  }

  // From the lanes' upper halves to their lower ones. Highway's own conversion truncates.
  template <class Words>
  static HWY_INLINE Words bfloats(Words a, Words b) {
    const Words wide =
        as<uint32_t>(canonical(add_or_multiply<Multiplies>(as<float>(a), as<float>(b))));
    const Words odd = And(ShiftRight<16>(wide), all<Words>(1));
    return ShiftRight<16>(Add(Add(wide, all<Words>(0x7FFF)), odd));
  }
};

// Compares values of T as integers. Each is at the top of its lane, with zeros below it.
template <class T, class Lane, Seek Sought>
struct Extreme {
  using V = VectorOf<Lane>;

  static HWY_INLINE V apply(V a, V b) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(Lane)) {
      return as<Lane>(Sought == Seek::kLeast ? Min(as<T>(a), as<T>(b)) : Max(as<T>(a), as<T>(b)));
    } else if constexpr (std::is_integral_v<T>) {
      return first_in_total_order(a, b);
    } else {
      const V nan = all<V>(kInfinity | kInfinity >> 1U);
      return IfThenElse(Or(is_nan(a), is_nan(b)), nan, first_in_total_order(a, b));
    }
  }

  static HWY_INLINE V first_in_total_order(V a, V b) {
    return IfThenElse(beats(total_key(a), total_key(b)), a, b);
  }

  static HWY_INLINE auto beats(V key, V other) {
    return Sought == Seek::kLeast ? Lt(key, other) : Gt(key, other);
  }

  // For locating: the two zeros are equal, and so are all NaNs, which beat every number.
  static HWY_INLINE V loose_key(V values) {
    if constexpr (std::is_integral_v<T>) {
      return total_key(values);
    } else {
      const V key = Sub(total_key(values), BroadcastSignBit(values));
      return IfThenElse(is_nan(values), all<V>(Sought == Seek::kLeast ? kSign : kSign - 1), key);
    }
  }

 private:
  static constexpr uint64_t kSign = uint64_t{1} << (8 * sizeof(Lane) - 1);
  static constexpr unsigned kExponentBits = std::is_same_v<T, Half> ? 5 : sizeof(T) == 8 ? 11 : 8;
  static constexpr uint64_t kInfinity = kSign - (kSign >> kExponentBits);

  static HWY_INLINE V total_key(V values) {
    if constexpr (std::is_unsigned_v<T>) {
      return Xor(values, all<V>(kSign));
    } else if constexpr (std::is_integral_v<T>) {
      return values;
    } else {
      return Xor(values, AndNot(all<V>(kSign), BroadcastSignBit(values)));
    }
  }

  static HWY_INLINE auto is_nan(V values) {
    return Gt(AndNot(all<V>(kSign), values), all<V>(kInfinity));
  }
};

template <hls::Operation Which>
struct Bits {
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    using enum hls::Operation;
    if constexpr (hls::is_logical(Which)) {
      a = IfThenZeroElse(Eq(a, all<V>(0)), all<V>(1));
      b = IfThenZeroElse(Eq(b, all<V>(0)), all<V>(1));
    }
    if (Which == kBand || Which == kLand) return And(a, b);
    return Which == kBor || Which == kLor ? Or(a, b) : Xor(a, b);
  }
};

// The rest take pairs, whose first and second members come in a vector each. They put the result
// in place of the left operand, and return false to leave these elements to the scalar loop.

template <Seek Sought, class Value, class Index>
struct Locate {
  using Lane = hwy::SignedFromSize<std::max(sizeof(Value), sizeof(Index))>;
  using V = VectorOf<Lane>;

  static HWY_INLINE bool apply(V& values, V& indices, V other_values, V other_indices) {
    using Values = Extreme<Value, Lane, Sought>;
    const V a = raise<Value>(values);
    const V b = raise<Value>(other_values);
    const V i = raise<Index>(indices);
    const V j = raise<Index>(other_indices);
    const V key_a = Values::loose_key(a);
    const V key_b = Values::loose_key(b);
    const V lowest = Extreme<Index, Lane, Seek::kLeast>::first_in_total_order(i, j);
    values = lower<Value>(Values::apply(a, b));
    indices = lower<Index>(
        IfThenElse(Eq(key_a, key_b), lowest, IfThenElse(Values::beats(key_a, key_b), i, j)));
    return true;
  }

 private:
  // Shifts the padding out, and back in as zeros.
  template <class T>
  static HWY_INLINE V raise(V members) {
    return ShiftLeft<8 * (sizeof(Lane) - sizeof(T))>(members);
  }
  template <class T>
  static HWY_INLINE V lower(V members) {
    constexpr int kPadding = 8 * (sizeof(Lane) - sizeof(T));
    return as<Lane>(ShiftRight<kPadding>(as<std::make_unsigned_t<Lane>>(members)));
  }
};

template <class T>
struct ComplexProduct {
  using Lane = LaneOf<T>;
  using V = VectorOf<Lane>;

  static HWY_INLINE bool apply(V& a, V& b, V c, V d) {
    const auto real = Sub(Mul(as<T>(a), as<T>(c)), Mul(as<T>(b), as<T>(d)));
    const auto imaginary = Add(Mul(as<T>(a), as<T>(d)), Mul(as<T>(b), as<T>(c)));
    a = as<Lane>(real);
    b = as<Lane>(imaginary);
    return AllFalse(ScalableTag<T>(), Or(IsNaN(real), IsNaN(imaginary)));
  }
};

}  // namespace tutti::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
