// Pipelining. Every node goes into the earliest stage that has time for it, and the time that a
// stage may take is the least with which the function fits.
#include "tools/lower/passes/passes.hpp"

namespace tutti::lower {
namespace {

struct Slot {
  unsigned stage = 0;
  unsigned settled = 0;

  auto operator<=>(const Slot&) const = default;
};
using Schedule = std::unordered_map<Value, Slot>;

// `schedule` comes with the parameters in it. Returns the number of stages.
unsigned place(const Values& nodes, unsigned budget, Schedule& schedule) {
  unsigned stages = 1;
  for (const Value node : nodes) {
    if (node->operands.empty()) continue;
    Slot slot;
    for (const Value operand : node->operands) slot = std::max(slot, schedule[operand]);
    const unsigned delay = delay_of(node);
    if (delay > 0 && slot.settled > 0 && slot.settled + delay > budget) slot = {slot.stage + 1, 0};
    slot.settled += delay;
    schedule[node] = slot;
    stages = std::max(stages, slot.stage + 1);
  }
  return stages;
}

class Stager {
 public:
  Stager(Netlist& netlist, const Schedule& schedule, std::string name, Value shift)
      : netlist_(netlist), schedule_(schedule), name_(std::move(name)), shift_(shift) {}

  void bind(Value parameter, Value argument) { copies_[{parameter->id, 0}] = argument; }

  // Wiring is repeated in each stage, so that registers hold no constants and no duplicates.
  Value in_stage(Value node, unsigned stage) {
    if (node->is_constant() || node->is(Op::kUndefined)) return node;
    if (const auto found = copies_.find({node->id, stage}); found != copies_.end()) {
      return found->second;
    }
    if (node->is_wiring() || node->is(Op::kNot) || schedule_.at(node).stage == stage) {
      Values operands = node->operands;
      for (Value& operand : operands) operand = in_stage(operand, stage);
      return copies_[{node->id, stage}] = netlist_.graph.rebuild(node, operands);
    }
    const Value earlier = in_stage(node, stage - 1);
    const std::string prefix = join_names(name_, "stage" + std::to_string(stage));
    const Value held = netlist_.signal(
        join_names(join_names(prefix, netlist_.graph.name(node)), "q"), node->width);
    hold(held, earlier);
    return copies_[{node->id, stage}] = held;
  }

  // What an invalid stage holds is unspecified, so these need no reset.
  void hold(Value signal, Value next) {
    netlist_.registers.push_back({signal, next, shift_, APInt(signal->width, 0), false});
  }

 private:
  Netlist& netlist_;
  const Schedule& schedule_;
  std::string name_;
  Value shift_;
  std::map<std::pair<unsigned, unsigned>, Value> copies_;
};

}  // namespace

void cut_into_stages(Netlist& netlist, const StagedFunction& function, const std::string& name,
                     unsigned stages, Value shift) {
  Netlist alone{netlist.graph};
  for (const Value value : function.values) alone.pins.push_back({"", value, false});
  optimise(alone);
  const Values values = alone.sinks();
  const Values nodes = reachable(values);

  Schedule schedule;
  Arrivals arrivals;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    schedule[function.parameters[index]].settled = arrivals.of(function.arguments[index]);
  }
  unsigned too_little = 0;
  unsigned enough = 1;
  while (place(nodes, enough, schedule) > stages) too_little = std::exchange(enough, 2 * enough);
  while (too_little + 1 < enough) {
    const unsigned middle = (too_little + enough) / 2;
    (place(nodes, middle, schedule) > stages ? too_little : enough) = middle;
  }
  place(nodes, enough, schedule);

  Stager stager(netlist, schedule, name, shift);
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    stager.bind(function.parameters[index], function.arguments[index]);
  }
  for (size_t index = 0; index < values.size(); ++index) {
    stager.hold(function.results[index], stager.in_stage(values[index], stages - 1));
  }
}

}  // namespace tutti::lower
