// Operations that only move bits. A concatenation is flat, and no two of its parts could be one.
#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {
namespace {

Values parts_of(Value value) {
  return value->is(Op::kConcat) ? value->operands : Values{value};
}

}  // namespace

Value Graph::slice(Value value, unsigned low, unsigned width) {
  if (width == value->width) return value;
  const Values& operands = value->operands;
  switch (value->op) {
    case Op::kConstant: return constant(value->literal.extractBits(width, low));
    case Op::kUndefined: return undefined(width);
    case Op::kSlice: return slice(operands[0], value->low + low, width);
    case Op::kRepeat: return repeat(operands[0], width);
    case Op::kConcat: {
      Values parts;
      unsigned start = 0;
      for (const Value part : operands) {
        const unsigned from = std::max(low, start);
        const unsigned to = std::min(low + width, start + part->width);
        if (from < to) parts.push_back(slice(part, from - start, to - from));
        start += part->width;
      }
      return concat(parts);
    }
    case Op::kMux:
      if (!operands[1]->is_constant() || !operands[2]->is_constant()) break;
      return mux(operands[0], slice(operands[1], low, width), slice(operands[2], low, width));
    default: break;
  }
  return intern({Op::kSlice, width, {value}, low});
}

// The one part that two neighbours make, or null.
Value Graph::fuse(Value low, Value high) {
  const unsigned width = low->width + high->width;
  if (low->op != high->op) return nullptr;
  if (low->is_constant()) return constant(high->literal.concat(low->literal));
  if (low->is(Op::kUndefined)) return undefined(width);
  if (low->operands != high->operands) return nullptr;
  if (low->is(Op::kRepeat)) return repeat(low->operands[0], width);
  if (low->is(Op::kSlice) && low->low + low->width == high->low) {
    return slice(low->operands[0], low->low, width);
  }
  return nullptr;
}

Value Graph::concat(const Values& parts) {
  Values flat;
  unsigned width = 0;
  for (const Value outer : parts) {
    width += outer->width;
    for (const Value part : parts_of(outer)) {
      const Value fused = flat.empty() ? nullptr : fuse(flat.back(), part);
      if (fused != nullptr) flat.pop_back();
      flat.push_back(fused != nullptr ? fused : part);
    }
  }
  return flat.size() == 1 ? flat[0] : intern({Op::kConcat, width, flat});
}

Value Graph::repeat(Value one_bit, unsigned width) {
  if (width == 1) return one_bit;
  if (one_bit->is_constant()) return constant(one_bit->literal.sext(width));
  if (one_bit->is(Op::kUndefined)) return undefined(width);
  return intern({Op::kRepeat, width, {one_bit}});
}

Value Graph::resize(Value value, unsigned width) {
  if (width <= value->width) return slice(value, 0, width);
  return concat({value, constant(width - value->width, 0)});
}

Value Graph::resize_signed(Value value, unsigned width) {
  if (width <= value->width) return slice(value, 0, width);
  return concat({value, repeat(sign(value), width - value->width)});
}

Value Graph::defined(Value value) {
  if (value->is(Op::kUndefined)) return constant(value->width, 0);
  if (!value->is(Op::kConcat)) return value;
  Values parts = value->operands;
  for (Value& part : parts) part = defined(part);
  return parts == value->operands ? value : concat(parts);
}

std::vector<Graph::Segment> Graph::segments(Value a, Value b) {
  const Values parts_a = parts_of(a);
  const Values parts_b = parts_of(b);
  std::vector<Segment> found;
  auto part_a = parts_a.begin();
  auto part_b = parts_b.begin();
  unsigned used_a = 0;
  unsigned used_b = 0;
  while (part_a != parts_a.end()) {
    const unsigned width = std::min((*part_a)->width - used_a, (*part_b)->width - used_b);
    found.push_back(
        {slice(*part_a, used_a, width), slice(*part_b, used_b, width), used_a + used_b == 0});
    used_a = (used_a + width) % (*part_a)->width;
    used_b = (used_b + width) % (*part_b)->width;
    if (used_a == 0) ++part_a;
    if (used_b == 0) ++part_b;
  }
  return found;
}

unsigned Graph::signed_bits(Value value) {
  if (value->is_constant()) return value->literal.getSignificantBits();
  if (value->is(Op::kRepeat)) return 1;
  if (!value->is(Op::kConcat)) return value->width;
  const Value top = value->operands.back();
  const unsigned below = value->width - top->width;
  if (top->is_constant()) return below + top->literal.getSignificantBits();
  if (!top->is(Op::kRepeat) && top->width > 1) return value->width;
  return sign(top) == bit(value, below - 1) ? signed_bits(slice(value, 0, below)) : below + 1;
}

}  // namespace tutti::lower
