#include "tools/lower/graph/graph.hpp"

#include <llvm/ADT/Hashing.h>

#include <algorithm>

namespace tutti::lower {
namespace {

APInt upper_bound_of(const Node& node) {
  APInt any = APInt::getAllOnes(node.width);
  const auto operand = [&](size_t index) { return node.operands[index]->bound; };
  switch (node.op) {
    case Op::kConstant: return node.literal;
    case Op::kUndefined: return APInt::getZero(node.width);
    case Op::kSlice: return operand(0).lshr(node.low).truncUSat(node.width);
    case Op::kAnd: return llvm::APIntOps::umin(operand(0), operand(1));
    case Op::kAdd: return operand(0).uadd_sat(operand(1));
    case Op::kMultiply: return operand(0).umul_sat(operand(1));
    case Op::kShiftRight: return operand(0);
    case Op::kMux: return llvm::APIntOps::umax(operand(1), operand(2));
    case Op::kConcat: {
      APInt bound = any;
      unsigned low = 0;
      for (const Value part : node.operands) {
        bound.insertBits(part->bound, low);
        low += part->width;
      }
      return bound;
    }
    default: return any;
  }
}

}  // namespace

Values reachable(const Values& roots) {
  std::unordered_set<Value> seen;
  Values found;
  const auto visit = [&](Value value) {
    if (seen.insert(value).second) found.push_back(value);
  };
  for (const Value root : roots) visit(root);
  for (size_t next = 0; next < found.size(); ++next) {
    for (const Value operand : found[next]->operands) visit(operand);
  }
  std::sort(found.begin(), found.end(), [](Value a, Value b) { return a->id < b->id; });
  return found;
}

size_t Graph::Hash::operator()(Value node) const {
  return llvm::hash_combine(node->op, node->width, node->low, node->literal,
                            llvm::hash_combine_range(node->operands.begin(), node->operands.end()));
}

bool Graph::Same::operator()(Value a, Value b) const {
  return a->op == b->op && a->width == b->width && a->low == b->low && a->operands == b->operands &&
         a->literal == b->literal;
}

Value Graph::intern(Node node) {
  if (const auto found = interned_.find(&node); found != interned_.end()) return *found;
  node.bound = upper_bound_of(node);
  node.id = nodes_.size();
  return *interned_.insert(&nodes_.emplace_back(std::move(node))).first;
}

Value Graph::commutative(Op op, unsigned width, Value a, Value b) {
  if (a->is_constant() || (!b->is_constant() && a->id > b->id)) std::swap(a, b);
  return intern({op, width, {a, b}});
}

Value Graph::constant(const APInt& value) {
  return intern({.op = Op::kConstant, .width = value.getBitWidth(), .literal = value});
}

Value Graph::constant(unsigned width, uint64_t value) {
  return constant(APInt(64, value).zextOrTrunc(width));
}

Value Graph::undefined(unsigned width) {
  return intern({Op::kUndefined, width});
}

Value Graph::signal(const std::string& name, unsigned width) {
  const Value value =
      intern({.op = Op::kSignal, .width = width, .literal = APInt(64, nodes_.size())});
  names_[value] = name;
  return value;
}

Value Graph::address(const APInt& encoded) {
  return intern({.op = Op::kAddress, .width = 64, .literal = encoded});
}

Value Graph::crc(Value remainder, Value data) {
  return intern({Op::kCrc, 32, {defined(remainder), defined(data)}});
}

Value Graph::rebuild(Value node, const Values& operands) {
  if (operands == node->operands) return node;
  switch (node->op) {
    case Op::kSlice: return slice(operands[0], node->low, node->width);
    case Op::kConcat: return concat(operands);
    case Op::kRepeat: return repeat(operands[0], node->width);
    case Op::kNot: return invert(operands[0]);
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor: return bitwise(node->op, operands[0], operands[1]);
    case Op::kAdd: return add(operands[0], operands[1]);
    case Op::kSubtract: return subtract(operands[0], operands[1]);
    case Op::kMultiply: return multiply(operands[0], operands[1]);
    case Op::kShiftLeft:
    case Op::kShiftRight:
    case Op::kShiftRightSigned: return shift(node->op, operands[0], operands[1]);
    case Op::kEqual: return equal(operands[0], operands[1]);
    case Op::kLess: return less(operands[0], operands[1]);
    case Op::kMux: return mux(operands[0], operands[1], operands[2]);
    case Op::kCrc: return crc(operands[0], operands[1]);
    default: return node;
  }
}

const std::string& Graph::name(Value value) const {
  static const std::string none;
  const auto found = names_.find(value);
  return found == names_.end() ? none : found->second;
}

void Graph::suggest_name(Value value, const std::string& name) {
  // A narrow variable is its logic and then an extension.
  if (value->is(Op::kConcat) && value->operands.size() == 2 && value->operands[1]->is_zero()) {
    value = value->operands[0];
  }
  if (!name.empty() && !value->operands.empty() && !value->is_wiring()) names_.emplace(value, name);
}

}  // namespace tutti::lower
