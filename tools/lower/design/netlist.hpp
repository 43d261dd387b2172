// One module: its pins, registers and instances, and the logic between them.
#pragma once

#include <functional>

#include "tools/lower/design/fields.hpp"
#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {

struct Wire {
  std::string name;
  Value value;
};

struct Pin {
  std::string name;
  Value value;  // A signal, if the pin is an input.
  bool is_input;
};

struct Register {
  Value current;  // A signal.
  Value next;
  Value enable;
  APInt initial;
  bool has_reset;
};

// One field on its way through a queue or a memory.
struct Lane {
  Value in;
  Value out;  // A signal.
};

struct Instance {
  std::string module;
  std::string name;
  std::vector<std::pair<std::string, uint32_t>> parameters{};
  std::vector<Wire> inputs{};
  std::vector<Wire> outputs{};  // Signals.
  // A primitive's lanes are packed onto its pins in_data and out_data, `Width` bits in all.
  bool is_primitive = false;
  std::vector<Lane> lanes{};
  Value reset = nullptr;  // If not the module's own.
};

struct Netlist {
  Graph& graph;
  std::string name{};
  std::string description{};
  Names names{};
  std::vector<Pin> pins{};
  std::vector<Register> registers{};
  std::vector<Instance> instances{};

  Value signal(const std::string& wanted, unsigned width) {
    return graph.signal(names.claim(wanted), width);
  }
  // Calls `visit` on everything that logic drives.
  void for_each_sink(const std::function<void(Value&)>& visit);
  Values sinks();
  // Replaces each node, operands first, with `change(node, its replaced operands)`.
  void rewrite(const std::function<Value(Value, const Values&)>& change);
  void substitute(const std::unordered_map<Value, Value>& replacements);
  std::unordered_map<Value, unsigned> count_uses();
};

}  // namespace tutti::lower
