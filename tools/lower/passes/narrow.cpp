// Demanded bits: found backwards from the pins, through registers and memories.
#include <algorithm>
#include <map>

#include "tools/lower/passes/passes.hpp"

namespace tutti::lower {
namespace {

class Demand {
 public:
  explicit Demand(const Netlist& netlist) {
    for (const Register& state : netlist.registers) {
      sources_[state.current] = {state.next, {state.enable}};
    }
    for (const Instance& instance : netlist.instances) {
      Values controls;
      for (const Wire& input : instance.inputs) controls.push_back(input.value);
      for (const Wire& output : instance.outputs) sources_[output.value] = {nullptr, controls};
      for (const Lane& lane : instance.lanes) sources_[lane.out] = {lane.in, controls};
    }
    for (const Pin& pin : netlist.pins) {
      if (!pin.is_input) want_all(pin.value);
    }
    while (!waiting_.empty()) propagate(waiting_.extract(waiting_.begin()).mapped());
  }

  APInt of(Value value) const {
    const auto found = wanted_.find(value);
    return found == wanted_.end() ? APInt::getZero(value->width) : found->second;
  }

 private:
  // What a signal's bits come from.
  struct Source {
    Value data;
    Values controls;
  };

  void want_all(Value value) { want(value, APInt::getAllOnes(value->width)); }
  void want(Value value, const APInt& bits) {
    const APInt before = of(value);
    if (bits.isSubsetOf(before)) return;
    wanted_.insert_or_assign(value, before | bits);
    waiting_.emplace(value->id, value);
  }

  void propagate(Value node) {
    const APInt bits = of(node);
    const Values& operands = node->operands;
    const unsigned width = node->width;
    const APInt up_to_highest = APInt::getLowBitsSet(width, bits.getActiveBits());
    switch (node->op) {
      case Op::kSignal:
        if (const auto source = sources_.find(node); source != sources_.end()) {
          if (source->second.data != nullptr) want(source->second.data, bits);
          for (const Value control : source->second.controls) want_all(control);
        }
        break;
      case Op::kSlice: want(operands[0], bits.zext(operands[0]->width).shl(node->low)); break;
      case Op::kConcat: {
        unsigned low = 0;
        for (const Value part : operands) {
          want(part, bits.extractBits(part->width, low));
          low += part->width;
        }
        break;
      }
      case Op::kNot:
      case Op::kAnd:
      case Op::kOr:
      case Op::kXor:
        for (const Value operand : operands) want(operand, bits);
        break;
      case Op::kMux:
        want_all(operands[0]);
        want(operands[1], bits);
        want(operands[2], bits);
        break;
      case Op::kAdd:
      case Op::kSubtract:
      case Op::kMultiply:
        for (const Value operand : operands) want(operand, up_to_highest);
        break;
      case Op::kShiftLeft:
        want(operands[0], up_to_highest);
        want_all(operands[1]);
        break;
      case Op::kShiftRight:
      case Op::kShiftRightSigned: {
        const unsigned reach = bits.getActiveBits() + operands[1]->bound.getLimitedValue(width);
        want(operands[0], APInt::getBitsSet(width, bits.countr_zero(), std::min(width, reach)));
        want_all(operands[1]);
        break;
      }
      default:
        for (const Value operand : operands) want_all(operand);
    }
  }

  std::unordered_map<Value, Source> sources_;
  std::unordered_map<Value, APInt> wanted_;
  // Users first, so that a node is seldom visited twice.
  std::map<unsigned, Value, std::greater<>> waiting_;
};

// `build(low, width)` for each run of ones in `bits`; undefined elsewhere.
template <class Build>
Value for_each_run(Graph& graph, const APInt& bits, Build build) {
  Values parts;
  for (unsigned low = 0, high = 0; low < bits.getBitWidth(); low = high) {
    while (high < bits.getBitWidth() && bits[high] == bits[low]) ++high;
    parts.push_back(bits[low] ? build(low, high - low) : graph.undefined(high - low));
  }
  return graph.concat(parts);
}

Value only(Graph& graph, Value value, const APInt& bits) {
  return for_each_run(graph, bits,
                      [&](unsigned low, unsigned width) { return graph.slice(value, low, width); });
}

Value narrow_node(Graph& graph, Value node, const Values& operands, const APInt& bits) {
  const auto on_slices = [&](size_t first, size_t last) {
    return [&, first, last](unsigned low, unsigned width) {
      Values sliced = operands;
      for (size_t index = first; index <= last; ++index) {
        sliced[index] = graph.slice(operands[index], low, width);
      }
      return graph.rebuild(node, sliced);
    };
  };
  if (bits.isZero()) return graph.undefined(node->width);
  const APInt up_to_highest = APInt::getLowBitsSet(node->width, bits.getActiveBits());
  switch (node->op) {
    case Op::kNot: return for_each_run(graph, bits, on_slices(0, 0));
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor: return for_each_run(graph, bits, on_slices(0, 1));
    case Op::kMux: return for_each_run(graph, bits, on_slices(1, 2));
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply: return for_each_run(graph, up_to_highest, on_slices(0, 1));
    case Op::kShiftLeft: return for_each_run(graph, up_to_highest, on_slices(0, 0));
    default: return graph.rebuild(node, operands);
  }
}

}  // namespace

void narrow(Netlist& netlist) {
  Graph& graph = netlist.graph;
  const Demand demand(netlist);
  const auto unused = [&](Value signal) { return demand.of(signal).isZero(); };
  std::erase_if(netlist.registers, [&](const Register& state) { return unused(state.current); });
  for (Instance& instance : netlist.instances) {
    std::erase_if(instance.lanes, [&](const Lane& lane) { return unused(lane.out); });
  }
  std::erase_if(netlist.instances, [](const Instance& instance) {
    return instance.lanes.empty() && instance.outputs.empty();
  });

  // Stored bits keep their positions, so that a waveform shows the values of the C++.
  std::unordered_map<Value, Value> shorter;
  const auto shorten = [&](Value signal) {
    const unsigned width = demand.of(signal).getActiveBits();
    return shorter[signal] =
               width == signal->width ? signal : graph.signal(graph.name(signal), width);
  };
  for (const Register& state : netlist.registers) shorten(state.current);
  for (const Instance& instance : netlist.instances) {
    for (const Lane& lane : instance.lanes) shorten(lane.out);
  }
  netlist.rewrite([&](Value node, const Values& operands) {
    if (const auto found = shorter.find(node); found != shorter.end()) {
      return graph.resize(found->second, node->width);
    }
    return narrow_node(graph, node, operands, demand.of(node));
  });
  const auto store_less = [&](Value& stored, Value& signal) {
    const APInt bits = demand.of(signal).trunc(shorter.at(signal)->width);
    signal = shorter.at(signal);
    stored = only(graph, stored, bits);
  };
  for (Register& state : netlist.registers) {
    state.initial &= demand.of(state.current);
    store_less(state.next, state.current);
    state.initial = state.initial.trunc(state.current->width);
  }
  for (Instance& instance : netlist.instances) {
    for (Lane& lane : instance.lanes) store_less(lane.in, lane.out);
  }
}

}  // namespace tutti::lower
