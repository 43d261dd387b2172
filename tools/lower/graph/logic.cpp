// Gates and multiplexers. Only the bits that need logic get any; the rest become wiring.
#include <bit>

#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {
namespace {

bool opposite(Value a, Value b) {
  return (a->is(Op::kNot) && a->operands[0] == b) || (b->is(Op::kNot) && b->operands[0] == a);
}

// Builds a result from its lowest bits up. Neighbouring segments that need logic share one
// operation, so that a word stays a word.
template <class Operation>
class Assembler {
 public:
  Assembler(Graph& graph, Operation operation) : graph_(graph), operation_(operation) {}

  void wire(Value value) {
    cut();
    parts_.push_back(value);
  }
  void compute(Value a, Value b) {
    open_a_.push_back(a);
    open_b_.push_back(b);
  }
  void cut() {
    if (open_a_.empty()) return;
    parts_.push_back(operation_(graph_.concat(open_a_), graph_.concat(open_b_)));
    open_a_.clear();
    open_b_.clear();
  }
  Value finish() {
    cut();
    return graph_.concat(parts_);
  }

 private:
  Graph& graph_;
  Operation operation_;
  Values parts_;
  Values open_a_;
  Values open_b_;
};

}  // namespace

Value Graph::invert(Value value) {
  value = defined(value);
  if (value->is_constant()) return constant(~value->literal);
  if (value->is(Op::kNot)) return value->operands[0];
  if (value->is(Op::kRepeat)) return repeat(invert(value->operands[0]), value->width);
  if (!value->is(Op::kConcat)) return intern({Op::kNot, value->width, {value}});
  Values parts = value->operands;
  for (Value& part : parts) part = invert(part);
  return concat(parts);
}

Value Graph::bitwise(Op op, Value a, Value b) {
  a = defined(a);
  b = defined(b);
  Assembler result(*this, [&](Value x, Value y) { return whole_bitwise(op, x, y); });
  if (const unsigned bits = signed_bits(a, b); bits < a->width) {
    return resize_signed(bitwise(op, resize(a, bits), resize(b, bits)), a->width);
  }
  for (const Segment& segment : segments(a, b)) {
    if (segment.b->is_constant()) {
      result.wire(bitwise_with_constant(op, segment.a, segment.b->literal));
    } else if (segment.a->is_constant()) {
      result.wire(bitwise_with_constant(op, segment.b, segment.a->literal));
    } else if (segment.a == segment.b) {
      result.wire(op == Op::kXor ? constant(segment.a->width, 0) : segment.a);
    } else {
      result.compute(segment.a, segment.b);
    }
  }
  return result.finish();
}

Value Graph::bitwise_with_constant(Op op, Value value, const APInt& mask) {
  if (op == Op::kXor) {
    if (value->is_constant()) return constant(value->literal ^ mask);
    if (mask.isZero()) return value;
    if (mask.isAllOnes()) return invert(value);
    return commutative(op, value->width, value, constant(mask));
  }
  if (value->is_constant()) {
    return constant(op == Op::kAnd ? value->literal & mask : value->literal | mask);
  }
  Values parts;
  for (unsigned low = 0, high = 0; low < value->width; low = high) {
    while (high < value->width && mask[high] == mask[low]) ++high;
    const bool passes = mask[low] == (op == Op::kAnd);
    parts.push_back(slice(passes ? value : constant(mask), low, high - low));
  }
  return concat(parts);
}

Value Graph::whole_bitwise(Op op, Value a, Value b) {
  const Value zeros = constant(a->width, 0);
  if (opposite(a, b)) return op == Op::kAnd ? zeros : invert(zeros);
  if (op == Op::kXor) return commutative(op, a->width, a, b);
  const Op dual = op == Op::kAnd ? Op::kOr : Op::kAnd;
  for (const auto& [outer, inner] : {std::pair{a, b}, std::pair{b, a}}) {
    if (!inner->is(op) && !inner->is(dual)) continue;
    for (const size_t side : {0, 1}) {
      if (inner->operands[side] == outer) return inner->is(op) ? inner : outer;
      if (!opposite(inner->operands[side], outer)) continue;
      if (inner->is(op)) return op == Op::kAnd ? zeros : invert(zeros);
      return bitwise(op, outer, inner->operands[1 - side]);
    }
  }
  return commutative(op, a->width, a, b);
}

Value Graph::mux(Value condition, Value if_true, Value if_false) {
  condition = defined(condition);
  if (condition->is_constant()) return condition->is_zero() ? if_false : if_true;
  if (if_true == if_false) return if_true;
  if (condition->is(Op::kNot)) return mux(condition->operands[0], if_false, if_true);
  const unsigned width = if_true->width;
  const bool may_be_negative = !sign(if_true)->is_zero() || !sign(if_false)->is_zero();
  if (const unsigned bits = signed_bits(if_true, if_false); bits < width && may_be_negative) {
    // An extension copies the sign, so the sign must be one value wherever it is used.
    if (defined(if_true) == if_true && defined(if_false) == if_false) {
      return resize_signed(mux(condition, resize(if_true, bits), resize(if_false, bits)), width);
    }
  }
  Assembler result(*this, [&](Value a, Value b) { return whole_mux(condition, a, b); });
  for (const auto& [a, b, starts_part_of_both] : segments(if_true, if_false)) {
    if (starts_part_of_both) result.cut();
    if (a == b || b->is(Op::kUndefined)) {
      result.wire(a);
    } else if (a->is(Op::kUndefined)) {
      result.wire(b);
    } else if (a->is_constant() && b->is_constant()) {
      const APInt differing = a->literal ^ b->literal;
      const unsigned low = differing.countr_zero();
      const unsigned high = differing.getActiveBits();
      if (low > 0) result.wire(slice(a, 0, low));
      result.compute(slice(a, low, high - low), slice(b, low, high - low));
      if (high < a->width) result.wire(slice(a, high, a->width - high));
    } else {
      result.compute(a, b);
    }
  }
  return result.finish();
}

Value Graph::whole_mux(Value condition, Value if_true, Value if_false) {
  const Value otherwise = invert(condition);
  if (if_true->width == 1) {
    if (if_true->is_ones() || if_true == condition) return either(condition, if_false);
    if (if_true->is_zero() || if_true == otherwise) return both(otherwise, if_false);
    if (if_false->is_ones() || if_false == otherwise) return either(otherwise, if_true);
    if (if_false->is_zero() || if_false == condition) return both(condition, if_true);
  }
  struct Arm {
    Value when;
    Value value;
    Value other;
  };
  for (const Arm& arm : {Arm{condition, if_true, if_false}, Arm{otherwise, if_false, if_true}}) {
    const Values& inner = arm.value->operands;
    if (arm.value->width == 1 && (arm.value->is(Op::kOr) || arm.value->is(Op::kAnd))) {
      // A flag that one arm may set, or clear.
      for (const size_t side : {0, 1}) {
        if (inner[side] != arm.other) continue;
        return arm.value->is(Op::kOr) ? either(arm.other, both(arm.when, inner[1 - side]))
                                      : both(arm.other, either(invert(arm.when), inner[1 - side]));
      }
    }
    if (!arm.value->is(Op::kMux)) continue;
    if (inner[0] == condition)
      return mux(arm.when, inner[arm.when == condition ? 1 : 2], arm.other);
    if (inner[2] == arm.other) return mux(both(arm.when, inner[0]), inner[1], arm.other);
    if (inner[1] == arm.other) return mux(both(arm.when, invert(inner[0])), inner[2], arm.other);
  }
  return intern({Op::kMux, if_true->width, {condition, if_true, if_false}});
}

Value Graph::select(Value index, const Values& choices) {
  Values level = choices;
  index = resize(index, std::max<unsigned>(1, std::bit_width(choices.size() - 1)));
  for (unsigned position = 0; level.size() > 1; ++position) {
    Values next;
    for (size_t even = 0; even < level.size(); even += 2) {
      const bool paired = even + 1 < level.size();
      next.push_back(paired ? mux(bit(index, position), level[even + 1], level[even])
                            : level[even]);
    }
    level = std::move(next);
  }
  return level[0];
}

}  // namespace tutti::lower
