// Adders, multipliers and shifters, each no wider than its operands need.
#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {
namespace {

// Up to this many shifted copies cost less than a multiplier.
constexpr unsigned kMaxShiftedCopies = 3;

unsigned trailing_zeros(Value value) {
  const Value lowest = value->is(Op::kConcat) ? value->operands[0] : value;
  return lowest->is_constant() ? lowest->literal.countr_zero() : 0;
}

// n if `value` is 1 << n with no bit lost, or null.
Value exponent_of(Value value) {
  if (value->is(Op::kConcat) && value->operands.size() == 2 && value->operands[1]->is_zero()) {
    value = value->operands[0];
  }
  if (!value->is(Op::kShiftLeft)) return nullptr;
  const Value shifted = value->operands[0];
  const Value amount = value->operands[1];
  const bool is_one = shifted->is_constant() && shifted->literal.isOne();
  return is_one && amount->bound.ult(value->width) ? amount : nullptr;
}

}  // namespace

Value Graph::add(Value a, Value b) {
  a = defined(a);
  b = defined(b);
  const unsigned width = a->width;
  if (a->is_constant() && b->is_constant()) return constant(a->literal + b->literal);
  if (trailing_zeros(a) > trailing_zeros(b)) std::swap(a, b);
  if (b->is_zero()) return a;
  if (width == 1) return bitwise(Op::kXor, a, b);
  for (const auto& [power, other] : {std::pair{a, b}, std::pair{b, a}}) {
    // (1 << n) - 1 is a mask, and needs no carry chain.
    const Value amount = exponent_of(power);
    if (amount != nullptr && other->is_ones()) return invert(shift(Op::kShiftLeft, other, amount));
  }
  if (const unsigned low = trailing_zeros(b); low > 0) {
    return concat({slice(a, 0, low), add(slice(a, low, width - low), slice(b, low, width - low))});
  }
  if (const unsigned bits = std::max(1U, a->bound.uadd_sat(b->bound).getActiveBits());
      bits < width) {
    return resize(add(resize(a, bits), resize(b, bits)), width);
  }
  if (const unsigned bits = signed_bits(a, b) + 1; bits < width) {
    return resize_signed(add(resize(a, bits), resize(b, bits)), width);
  }
  return commutative(Op::kAdd, width, a, b);
}

Value Graph::subtract(Value a, Value b) {
  a = defined(a);
  b = defined(b);
  const unsigned width = a->width;
  if (b->is_constant()) return add(a, constant(-b->literal));
  if (a == b) return constant(width, 0);
  if (width == 1) return bitwise(Op::kXor, a, b);
  if (a->is_constant() && a->literal.isMask() && b->bound.ule(a->literal)) {
    const unsigned bits = a->active_bits();
    return resize(invert(resize(b, bits)), width);
  }
  if (const unsigned low = trailing_zeros(b); low > 0) {
    return concat(
        {slice(a, 0, low), subtract(slice(a, low, width - low), slice(b, low, width - low))});
  }
  const bool cannot_borrow = a->is_constant() && b->bound.ule(a->literal);
  if (const unsigned bits = std::max(1U, a->active_bits()); cannot_borrow && bits < width) {
    return resize(subtract(resize(a, bits), resize(b, bits)), width);
  }
  const bool both_positive = sign(a)->is_zero() && sign(b)->is_zero();
  if (const unsigned bits = signed_bits(a, b) + (both_positive ? 0 : 1); bits < width) {
    return resize_signed(subtract(resize(a, bits), resize(b, bits)), width);
  }
  return intern({Op::kSubtract, width, {a, b}});
}

Value Graph::multiply(Value a, Value b) {
  a = defined(a);
  b = defined(b);
  const unsigned width = a->width;
  if (a->is_constant() && b->is_constant()) return constant(a->literal * b->literal);
  if (a->is_constant()) std::swap(a, b);
  if (b->is_constant() && b->literal.popcount() <= kMaxShiftedCopies) {
    Value sum = constant(width, 0);
    for (unsigned position = 0; position < width; ++position) {
      if (b->literal[position]) sum = add(sum, shift_by_constant(Op::kShiftLeft, a, position));
    }
    return sum;
  }
  for (const auto& [factor, other] : {std::pair{a, b}, std::pair{b, a}}) {
    if (factor->active_bits() <= 1) return mux(bit(factor, 0), other, constant(width, 0));
    if (const unsigned low = trailing_zeros(factor); low > 0) {
      return concat({constant(low, 0),
                     multiply(slice(factor, low, width - low), resize(other, width - low))});
    }
  }
  if (const unsigned bits = a->bound.umul_sat(b->bound).getActiveBits(); bits < width) {
    return resize(multiply(resize(a, bits), resize(b, bits)), width);
  }
  if (const unsigned bits = signed_bits(a) + signed_bits(b); bits < width) {
    return resize_signed(multiply(resize(a, bits), resize(b, bits)), width);
  }
  return commutative(Op::kMultiply, width, a, b);
}

Value Graph::shift_by_constant(Op op, Value value, unsigned amount) {
  const unsigned width = value->width;
  if (amount == 0) return value;
  if (op == Op::kShiftRightSigned) {
    amount = std::min(amount, width - 1);
    return resize_signed(slice(value, amount, width - amount), width);
  }
  if (amount >= width) return constant(width, 0);
  if (op == Op::kShiftRight) return resize(slice(value, amount, width - amount), width);
  return concat({constant(amount, 0), slice(value, 0, width - amount)});
}

Value Graph::shift(Op op, Value value, Value amount) {
  value = defined(value);
  amount = defined(amount);
  const unsigned width = value->width;
  const auto furthest = static_cast<unsigned>(amount->bound.getLimitedValue(width));
  if (amount->is_constant() || furthest == 0) return shift_by_constant(op, value, furthest);
  if (value->active_bits() == 0) return constant(width, 0);
  amount = resize(amount, amount->active_bits());
  if (amount->width == 1) return mux(amount, shift_by_constant(op, value, 1), value);
  if (op == Op::kShiftRightSigned && sign(value)->is_zero()) op = Op::kShiftRight;
  if (op == Op::kShiftRightSigned) {
    const unsigned bits = signed_bits(value);
    if (bits == 1) return value;
    if (bits < width) return resize_signed(shift(op, resize(value, bits), amount), width);
  } else if (const unsigned bits = value->active_bits() + (op == Op::kShiftLeft ? furthest : 0);
             bits < width) {
    return resize(shift(op, resize(value, bits), amount), width);
  }
  return intern({op, width, {value, amount}});
}

}  // namespace tutti::lower
