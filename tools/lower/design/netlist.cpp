#include "tools/lower/design/netlist.hpp"

namespace tutti::lower {

void Netlist::for_each_sink(const std::function<void(Value&)>& visit) {
  for (Pin& pin : pins) {
    if (!pin.is_input) visit(pin.value);
  }
  for (Register& state : registers) {
    visit(state.next);
    visit(state.enable);
  }
  for (Instance& instance : instances) {
    for (Wire& input : instance.inputs) visit(input.value);
    for (Lane& lane : instance.lanes) visit(lane.in);
    if (instance.reset != nullptr) visit(instance.reset);
  }
}

Values Netlist::sinks() {
  Values values;
  for_each_sink([&](Value& sink) { values.push_back(sink); });
  return values;
}

void Netlist::rewrite(const std::function<Value(Value, const Values&)>& change) {
  std::unordered_map<Value, Value> changed;
  for (const Value node : reachable(sinks())) {
    Values operands = node->operands;
    for (Value& operand : operands) operand = changed.at(operand);
    changed[node] = change(node, operands);
    if (!node->is(Op::kSignal)) graph.suggest_name(changed[node], graph.name(node));
  }
  for_each_sink([&](Value& sink) { sink = changed.at(sink); });
}

void Netlist::substitute(const std::unordered_map<Value, Value>& replacements) {
  rewrite([&](Value node, const Values& operands) {
    const auto found = replacements.find(node);
    return found != replacements.end() ? found->second : graph.rebuild(node, operands);
  });
}

std::unordered_map<Value, unsigned> Netlist::count_uses() {
  std::unordered_map<Value, unsigned> uses;
  const Values roots = sinks();
  for (const Value root : roots) ++uses[root];
  for (const Value node : reachable(roots)) {
    for (const Value operand : node->operands) ++uses[operand];
  }
  return uses;
}

}  // namespace tutti::lower
