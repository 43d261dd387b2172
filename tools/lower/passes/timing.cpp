// A rough model of 6-input LUTs and carry chains. Only ratios matter.
#include <bit>

#include "tools/lower/passes/passes.hpp"

namespace tutti::lower {
namespace {

constexpr unsigned kLevel = 10;

unsigned levels_to_gather(unsigned inputs) {
  unsigned levels = 1;
  for (; inputs > 6; inputs = (inputs + 5) / 6) ++levels;
  return levels;
}

}  // namespace

unsigned delay_of(Value node) {
  const Values& operands = node->operands;
  const auto inputs = [&] { return operands[0]->width * (operands[1]->is_constant() ? 1 : 2); };
  // Nothing shares a LUT with what follows a carry chain.
  const auto carry_chain = [&] {
    return inputs() <= 6 ? kLevel : kLevel * 3 / 2 + operands[0]->width / 8;
  };
  switch (node->op) {
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor: return 4;
    case Op::kMux: return 6;
    case Op::kEqual: return inputs() <= 3 ? 6 : kLevel * levels_to_gather(inputs());
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kLess: return carry_chain();
    case Op::kMultiply: return kLevel * std::bit_width(node->width);
    case Op::kShiftLeft:
    case Op::kShiftRight:
    case Op::kShiftRightSigned: return 6 * operands[1]->width;
    case Op::kCrc: return kLevel * levels_to_gather(operands[1]->width / 2);
    default: return 0;
  }
}

unsigned Arrivals::of(Value value) {
  for (Values waiting = {value}; !waiting.empty();) {
    const Value node = waiting.back();
    unsigned latest = 0;
    for (const Value operand : node->operands) {
      const auto found = known_.find(operand);
      if (found == known_.end()) {
        waiting.push_back(operand);
      } else {
        latest = std::max(latest, found->second);
      }
    }
    if (waiting.back() != node) continue;
    known_[node] = latest + delay_of(node);
    waiting.pop_back();
  }
  return known_.at(value);
}

}  // namespace tutti::lower
