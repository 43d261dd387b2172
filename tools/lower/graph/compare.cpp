// Comparators, over only the bits that can decide them.
#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {

Value Graph::equal(Value a, Value b) {
  a = defined(a);
  b = defined(b);
  if (a->is_constant()) std::swap(a, b);
  if (b->is_constant() && b->literal.ugt(a->bound)) return flag(false);
  if (const unsigned bits = signed_bits(a, b); bits < a->width) {
    return equal(resize(a, bits), resize(b, bits));
  }
  Values open_a;
  Values open_b;
  for (const Segment& segment : segments(a, b)) {
    if (segment.a == segment.b) continue;
    if (segment.a->is_constant() && segment.b->is_constant()) return flag(false);
    open_a.push_back(segment.a);
    open_b.push_back(segment.b);
  }
  if (open_a.empty()) return flag(true);
  a = concat(open_a);
  b = concat(open_b);
  if (a->width == 1) return invert(bitwise(Op::kXor, a, b));
  // "Which one was chosen" is known before the number that says so.
  if (b->is_constant() && a->is(Op::kMux) &&
      (a->operands[1]->is_constant() || a->operands[2]->is_constant())) {
    return mux(a->operands[0], equal(a->operands[1], b), equal(a->operands[2], b));
  }
  return commutative(Op::kEqual, 1, a, b);
}

Value Graph::less(Value a, Value b) {
  a = defined(a);
  b = defined(b);
  const unsigned width = a->width;
  if (a == b || b->bound.isZero()) return flag(false);
  if (b->is_constant() && a->bound.ult(b->literal)) return flag(true);
  if (a->is_constant() && a->literal.uge(b->bound)) return flag(false);
  // Extending both with their signs keeps their order.
  const unsigned bits = std::min(std::max(a->active_bits(), b->active_bits()), signed_bits(a, b));
  if (bits < width) return less(resize(a, bits), resize(b, bits));
  if (width == 1) return both(invert(a), b);
  if (a->is_constant()) return invert(less(b, constant(a->literal + 1)));
  if (b->is_constant()) {
    if (b->literal.isOne()) return equal(a, constant(width, 0));
    if (b->literal == a->bound) return invert(equal(a, b));
    if (const unsigned low = b->literal.countr_zero(); low > 0) {
      return less(slice(a, low, width - low), slice(b, low, width - low));
    }
  }
  return intern({Op::kLess, 1, {a, b}});
}

Value Graph::less_signed(Value a, Value b) {
  a = defined(a);
  b = defined(b);
  if (b->is_zero()) return sign(a);
  if (a->is_ones()) return invert(sign(b));
  if (sign(a)->is_zero() && sign(b)->is_zero()) return less(a, b);
  const unsigned bits = signed_bits(a, b);
  const auto biased = [&](Value value) {
    const Value top = invert(bit(value, bits - 1));
    return bits == 1 ? top : concat({slice(value, 0, bits - 1), top});
  };
  return less(biased(a), biased(b));
}

}  // namespace tutti::lower
