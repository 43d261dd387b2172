// Operations that are built from several nodes.
#pragma once

#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {

// `divisor` is not zero.
Value quotient(Graph& graph, Value dividend, const APInt& divisor, bool is_signed);
Value remainder(Graph& graph, Value dividend, const APInt& divisor, bool is_signed);

enum class CountFrom : uint8_t { kTop, kBottom };
// Unspecified if `value` is zero.
Value count_zeros(Graph& graph, Value value, CountFrom end);
Value count_ones(Graph& graph, Value value);
Value negate_if(Graph& graph, Value condition, Value value);
Value swap_bytes(Graph& graph, Value value);

}  // namespace tutti::lower
