// Combinational logic as a graph of words. Equal expressions are one node, and each builder
// simplifies as it goes, so bits that are known show as constant parts of a concatenation.
#pragma once

#include <llvm/ADT/APInt.h>

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace tutti::lower {

using llvm::APInt;

enum class Op : uint8_t {
  kConstant,
  kUndefined,  // Any value will do. A mux ignores it; other operations take zero.
  kSignal,     // A pin, a register or the output of a primitive.
  kAddress,    // A pointer during execution (source/memory.hpp); never reaches the output.
  kSlice,
  kConcat,  // Lowest part first.
  kRepeat,  // Copies of one bit.
  kNot,
  kAnd,
  kOr,
  kXor,
  kAdd,
  kSubtract,
  kMultiply,
  kShiftLeft,
  kShiftRight,
  kShiftRightSigned,
  kEqual,
  kLess,
  kMux,  // Condition, value if true, value if false.
  kCrc,  // Remainder so far, data.
};

struct Node;
using Value = const Node*;
using Values = std::vector<Value>;

struct Node {
  Op op;
  unsigned width;
  Values operands{};
  unsigned low = 0;  // Of a slice.
  APInt literal{};   // Of a constant or an address.
  APInt bound{};     // The value, taken as unsigned, is at most this.
  unsigned id = 0;   // Greater than those of the operands.

  bool is(Op other) const { return op == other; }
  bool is_constant() const { return op == Op::kConstant; }
  bool is_zero() const { return is_constant() && literal.isZero(); }
  bool is_ones() const { return is_constant() && literal.isAllOnes(); }
  bool is_wiring() const { return op == Op::kSlice || op == Op::kConcat || op == Op::kRepeat; }
  unsigned active_bits() const { return bound.getActiveBits(); }
};

// Every node that `roots` depend on, operands first.
Values reachable(const Values& roots);

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  // graph.cpp
  Value constant(const APInt& value);
  Value constant(unsigned width, uint64_t value);
  Value flag(bool value) { return constant(1, value ? 1 : 0); }
  Value undefined(unsigned width);
  Value signal(const std::string& name, unsigned width);
  Value address(const APInt& encoded);
  Value crc(Value remainder, Value data);
  // The operation of `node` on other operands.
  Value rebuild(Value node, const Values& operands);
  // A signal's name, or the variable that first held a value, or nothing.
  const std::string& name(Value value) const;
  void suggest_name(Value value, const std::string& name);

  // wiring.cpp
  Value slice(Value value, unsigned low, unsigned width);
  Value bit(Value value, unsigned index) { return slice(value, index, 1); }
  Value sign(Value value) { return bit(value, value->width - 1); }
  Value concat(const Values& parts);
  Value repeat(Value one_bit, unsigned width);
  Value resize(Value value, unsigned width);
  Value resize_signed(Value value, unsigned width);
  // With zeros in place of undefined parts.
  Value defined(Value value);

  // logic.cpp
  Value invert(Value value);
  Value bitwise(Op op, Value a, Value b);
  Value both(Value a, Value b) { return bitwise(Op::kAnd, a, b); }
  Value either(Value a, Value b) { return bitwise(Op::kOr, a, b); }
  Value mux(Value condition, Value if_true, Value if_false);
  // A balanced tree. An index beyond the choices gives any of them.
  Value select(Value index, const Values& choices);

  // arithmetic.cpp
  Value add(Value a, Value b);
  Value subtract(Value a, Value b);
  Value multiply(Value a, Value b);
  // An amount of the width or more shifts every bit out.
  Value shift(Op op, Value value, Value amount);

  // compare.cpp
  Value equal(Value a, Value b);
  Value less(Value a, Value b);
  Value less_signed(Value a, Value b);

 private:
  // The same bits of two values, within one part of each.
  struct Segment {
    Value a;
    Value b;
    bool starts_part_of_both;
  };
  struct Hash {
    size_t operator()(Value node) const;
  };
  struct Same {
    bool operator()(Value a, Value b) const;
  };

  Value intern(Node node);
  Value commutative(Op op, unsigned width, Value a, Value b);
  Value fuse(Value low, Value high);
  std::vector<Segment> segments(Value a, Value b);
  // How few bits hold both values as signed numbers.
  unsigned signed_bits(Value a, Value b) { return std::max(signed_bits(a), signed_bits(b)); }
  unsigned signed_bits(Value value);
  Value bitwise_with_constant(Op op, Value value, const APInt& mask);
  Value whole_bitwise(Op op, Value a, Value b);
  Value whole_mux(Value condition, Value if_true, Value if_false);
  Value shift_by_constant(Op op, Value value, unsigned amount);

  std::deque<Node> nodes_;
  std::unordered_set<Value, Hash, Same> interned_;
  std::unordered_map<Value, std::string> names_;
};

}  // namespace tutti::lower
