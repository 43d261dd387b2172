#include "tools/lower/passes/passes.hpp"

namespace tutti::lower {
namespace {

// A value as "`data` if `changes`, or else what the register holds".
struct Update {
  Value changes;
  Value data;
};

class HoldRemover {
 public:
  HoldRemover(Graph& graph, Value held) : graph_(graph), held_(held) {}

  Update split(Value value) {
    if (value == held_) return {graph_.flag(false), graph_.undefined(value->width)};
    if (!value->is(Op::kMux)) return {graph_.flag(true), value};
    if (const auto found = done_.find(value); found != done_.end()) return found->second;
    const Value condition = value->operands[0];
    const Update if_true = split(value->operands[1]);
    const Update if_false = split(value->operands[2]);
    return done_[value] = {graph_.mux(condition, if_true.changes, if_false.changes),
                           graph_.mux(condition, if_true.data, if_false.data)};
  }

 private:
  Graph& graph_;
  Value held_;
  std::unordered_map<Value, Update> done_;
};

}  // namespace

void simplify_registers(Netlist& netlist) {
  Graph& graph = netlist.graph;
  for (;;) {
    std::unordered_map<Value, Value> constants;
    for (Register& state : netlist.registers) {
      const Update update = HoldRemover(graph, state.current).split(state.next);
      state.enable = graph.both(state.enable, update.changes);
      state.next = update.data;
      const Value initial = graph.constant(state.initial);
      if (state.enable->is_zero() || graph.defined(state.next) == initial) {
        constants[state.current] = initial;
      }
    }
    if (constants.empty()) return;
    std::erase_if(netlist.registers,
                  [&](const Register& state) { return constants.contains(state.current); });
    netlist.substitute(constants);
  }
}

}  // namespace tutti::lower
