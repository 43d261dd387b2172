// Changes to a netlist that keep what its pins do in every cycle.
#pragma once

#include "tools/lower/design/netlist.hpp"

namespace tutti::lower {

// narrow.cpp: removes every bit of logic, state and storage that cannot reach a pin.
void narrow(Netlist& netlist);

// registers.cpp: turns "or else keep the value" into an enable, and a register that never changes
// into a constant.
void simplify_registers(Netlist& netlist);

// balance.cpp: turns the chains that loops leave, of gates, adders and muxes, into trees.
void balance(Netlist& netlist);

inline void optimise(Netlist& netlist) {
  narrow(netlist);
  simplify_registers(netlist);
  narrow(netlist);
  balance(netlist);
  narrow(netlist);
}

struct StagedFunction {
  Values parameters;  // Signals that stand for the arguments, or constants.
  Values arguments;
  Values values;   // Of the parameters.
  Values results;  // Signals that show the values, some shifts later.
};

// stages.cpp: adds `function` to the netlist, with its deepest stage as shallow as it can be.
void cut_into_stages(Netlist& netlist, const StagedFunction& function, const std::string& name,
                     unsigned stages, Value shift);

// timing.cpp: estimates, in tenths of a LUT level.
unsigned delay_of(Value node);
class Arrivals {
 public:
  // When `value` settles, after the signals that it depends on.
  unsigned of(Value value);

 private:
  std::unordered_map<Value, unsigned> known_;
};

}  // namespace tutti::lower
