#include "tools/lower/graph/circuits.hpp"

namespace tutti::lower {
namespace {

// A function of this many bits takes one LUT for each bit of its result.
constexpr unsigned kLutInputs = 6;

template <class Function>
Value tabulate(Graph& graph, Value argument, Function function) {
  Values results;
  for (uint64_t each = 0; each <= argument->bound.getZExtValue(); ++each) {
    results.push_back(graph.constant(function(APInt(argument->width, each))));
  }
  return graph.select(argument, results);
}

// `value` is 2, 4, 8... bits wide.
Value count_by_halves(Graph& graph, Value value, CountFrom end) {
  const unsigned half = value->width / 2;
  const Value near = graph.slice(value, end == CountFrom::kTop ? half : 0, half);
  const Value far = graph.slice(value, end == CountFrom::kTop ? 0 : half, half);
  const Value beyond =
      far->is_zero() ? graph.flag(false) : graph.equal(near, graph.constant(half, 0));
  if (half == 1) return beyond;
  const Value within =
      graph.mux(beyond, count_by_halves(graph, far, end), count_by_halves(graph, near, end));
  return graph.concat({within, beyond});
}

}  // namespace

Value negate_if(Graph& graph, Value condition, Value value) {
  return graph.mux(condition, graph.subtract(graph.constant(value->width, 0), value), value);
}

Value quotient(Graph& graph, Value dividend, const APInt& divisor, bool is_signed) {
  dividend = graph.defined(dividend);
  const unsigned width = dividend->width;
  if (is_signed) {
    const Value negative = graph.sign(dividend);
    return negate_if(graph, divisor.isNegative() ? graph.invert(negative) : negative,
                     quotient(graph, negate_if(graph, negative, dividend), divisor.abs(), false));
  }
  if (dividend->is_constant()) return graph.constant(dividend->literal.udiv(divisor));
  if (divisor.isPowerOf2()) {
    return graph.shift(Op::kShiftRight, dividend, graph.constant(32, divisor.logBase2()));
  }
  if (dividend->active_bits() <= kLutInputs) {
    return tabulate(graph, dividend, [&](const APInt& each) { return each.udiv(divisor); });
  }
  // The reciprocal, rounded up at this precision, is exact for every dividend.
  const unsigned precision = dividend->active_bits() + divisor.ceilLogBase2();
  const unsigned wide = precision + width;
  const APInt reciprocal = APInt::getOneBitSet(wide, precision).udiv(divisor.zext(wide)) + 1;
  return graph.slice(graph.multiply(graph.resize(dividend, wide), graph.constant(reciprocal)),
                     precision, width);
}

Value remainder(Graph& graph, Value dividend, const APInt& divisor, bool is_signed) {
  dividend = graph.defined(dividend);
  if (is_signed) {
    const Value negative = graph.sign(dividend);
    return negate_if(graph, negative,
                     remainder(graph, negate_if(graph, negative, dividend), divisor.abs(), false));
  }
  if (dividend->is_constant()) return graph.constant(dividend->literal.urem(divisor));
  if (divisor.isPowerOf2()) return graph.both(dividend, graph.constant(divisor - 1));
  if (dividend->active_bits() <= kLutInputs) {
    return tabulate(graph, dividend, [&](const APInt& each) { return each.urem(divisor); });
  }
  const Value taken =
      graph.multiply(quotient(graph, dividend, divisor, false), graph.constant(divisor));
  return graph.resize(graph.resize(graph.subtract(dividend, taken), divisor.getActiveBits()),
                      dividend->width);
}

Value count_zeros(Graph& graph, Value value, CountFrom end) {
  return graph.resize(count_by_halves(graph, graph.defined(value), end), value->width);
}

Value count_ones(Graph& graph, Value value) {
  Values sums;
  for (unsigned position = 0; position < value->width; ++position) {
    const Value bit = graph.bit(value, position);
    if (!bit->is_zero()) sums.push_back(graph.resize(bit, value->width));
  }
  if (sums.empty()) return value;
  for (size_t next = 0; next + 1 < sums.size(); next += 2) {
    sums.push_back(graph.add(sums[next], sums[next + 1]));
  }
  return sums.back();
}

Value swap_bytes(Graph& graph, Value value) {
  Values bytes;
  for (unsigned high = value->width; high > 0; high -= 8) {
    bytes.push_back(graph.slice(value, high - 8, 8));
  }
  return graph.concat(bytes);
}

}  // namespace tutti::lower
