// Prints a netlist. Operands are always as wide as their result, so no width depends on context.
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>

#include "tools/lower/output/output.hpp"

namespace tutti::lower {
namespace {

// A longer expression gets a wire of its own.
constexpr size_t kInlineLetters = 60;

std::string range(unsigned width) {
  return width == 1 ? "" : fmt::format("[{}:0] ", width - 1);
}

std::string literal(const APInt& value) {
  const bool is_small = value.ult(256);
  return fmt::format("{}'{}{}", value.getBitWidth(), is_small ? 'd' : 'h',
                     llvm::toString(value, is_small ? 10 : 16, false));
}

std::string braces(std::vector<std::string> lowest_first) {
  if (lowest_first.size() == 1) return lowest_first[0];
  std::ranges::reverse(lowest_first);
  return fmt::format("{{{}}}", fmt::join(lowest_first, ", "));
}

const char* infix(Op op) {
  static const std::map<Op, const char*> symbols = {
      {Op::kAnd, "&"},        {Op::kOr, "|"},         {Op::kXor, "^"},    {Op::kAdd, "+"},
      {Op::kSubtract, "-"},   {Op::kMultiply, "*"},   {Op::kEqual, "=="}, {Op::kLess, "<"},
      {Op::kShiftLeft, "<<"}, {Op::kShiftRight, ">>"}};
  const auto found = symbols.find(op);
  return found == symbols.end() ? nullptr : found->second;
}

class ModuleWriter {
 public:
  explicit ModuleWriter(Netlist& netlist) : netlist_(netlist), graph_(netlist.graph) {}

  std::string write() {
    write_pins();
    write_declarations();
    write_logic();
    for (const Instance& instance : netlist_.instances) write_instance(instance);
    write_registers(true);
    write_registers(false);
    text_ += '\n';
    for (const Pin& pin : netlist_.pins) {
      if (!pin.is_input) line("  assign {} = {};", pin.name, whole(pin.value));
    }
    line("endmodule");
    return std::move(text_);
  }

 private:
  struct Expression {
    std::string text;
    bool needs_parentheses = false;
  };

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }
  const std::string& whole(Value value) const { return expressions_.at(value).text; }
  std::string term(Value value) const {
    return expressions_.at(value).needs_parentheses ? "(" + whole(value) + ")" : whole(value);
  }

  void write_pins() {
    line("// {}", netlist_.description);
    text_ += fmt::format("module {} (\n    input logic clk,\n    input logic reset", netlist_.name);
    for (const Pin& pin : netlist_.pins) {
      text_ += fmt::format(",\n    {} logic {}{}", pin.is_input ? "input" : "output",
                           range(pin.value->width), pin.name);
    }
    line("\n);");
  }

  void write_declarations() {
    for (const Register& state : netlist_.registers) {
      line("  logic {}{} = {};", range(state.current->width), graph_.name(state.current),
           literal(state.initial));
    }
    const auto declare = [&](Value signal) {
      line("  logic {}{};", range(signal->width), graph_.name(signal));
    };
    for (const Instance& instance : netlist_.instances) {
      for (const Wire& output : instance.outputs) declare(output.value);
      for (const Lane& lane : instance.lanes) declare(lane.out);
    }
    text_ += '\n';
  }

  Expression express(Value node) const {
    const auto operand = [&](size_t index) { return term(node->operands[index]); };
    if (const char* symbol = infix(node->op)) {
      return {fmt::format("{} {} {}", operand(0), symbol, operand(1)), true};
    }
    switch (node->op) {
      case Op::kConstant: return {literal(node->literal)};
      case Op::kUndefined: return {literal(APInt::getZero(node->width))};
      case Op::kSignal: return {graph_.name(node)};
      case Op::kSlice:
        if (node->width == 1) return {fmt::format("{}[{}]", operand(0), node->low)};
        return {fmt::format("{}[{}:{}]", operand(0), node->low + node->width - 1, node->low)};
      case Op::kRepeat: return {fmt::format("{{{}{{{}}}}}", node->width, whole(node->operands[0]))};
      case Op::kNot: return {"~" + operand(0)};
      case Op::kMux: return {fmt::format("{} ? {} : {}", operand(0), operand(1), operand(2)), true};
      case Op::kShiftRightSigned:
        return {fmt::format("$unsigned($signed({}) >>> {})", whole(node->operands[0]), operand(1))};
      case Op::kConcat: {
        std::vector<std::string> parts;
        for (const Value part : node->operands) parts.push_back(whole(part));
        return {braces(parts)};
      }
      default: throw Refusal(netlist_.description + ": error: a pointer reaches state or a pin");
    }
  }

  // Verilator leaves names that start with an underscore out of waveforms.
  std::string wire_name(Value node) {
    const std::string& variable = graph_.name(node);
    if (variable.empty()) return fmt::format("_{}", ++unnamed_);
    return netlist_.names.claim(join_names(join_names("", variable), "w"));
  }

  void write_logic() {
    const Values nodes = reachable(netlist_.sinks());
    const auto uses = netlist_.count_uses();
    std::unordered_set<Value> sliced;
    for (const Value node : nodes) {
      if (node->is(Op::kSlice)) sliced.insert(node->operands[0]);
    }
    for (const Value node : nodes) {
      if (node->is(Op::kCrc)) {
        write_crc(node);
        continue;
      }
      Expression expression = express(node);
      const bool is_brief = node->is(Op::kSlice) || node->is(Op::kNot);
      const bool stands_alone = sliced.contains(node) || (uses.at(node) > 1 && !is_brief) ||
                                expression.text.size() > kInlineLetters ||
                                !graph_.name(node).empty();
      if (stands_alone && !node->operands.empty()) {
        const std::string name = wire_name(node);
        line("  wire {}{} = {};", range(node->width), name, expression.text);
        expression = {name};
      }
      expressions_[node] = std::move(expression);
    }
  }

  void write_crc(Value node) {
    const std::string name = wire_name(node);
    line("  wire [31:0] {};", name);
    line("  tutti_crc32c #(.Bits({})) {} (.in_crc({}), .data({}), .out_crc({}));",
         node->operands[1]->width, netlist_.names.claim("u_crc"), whole(node->operands[0]),
         whole(node->operands[1]), name);
    expressions_[node] = {name};
  }

  void write_instance(const Instance& instance) {
    std::vector<std::string> parameters;
    const auto bind = [](const auto& name, const auto& value) {
      return fmt::format(".{}({})", name, value);
    };
    std::vector<std::string> pins = {
        ".clk(clk)", bind("reset", instance.reset == nullptr ? "reset" : whole(instance.reset))};
    for (const auto& [name, value] : instance.parameters) parameters.push_back(bind(name, value));
    for (const Wire& input : instance.inputs) pins.push_back(bind(input.name, whole(input.value)));
    for (const Wire& output : instance.outputs) {
      pins.push_back(bind(output.name, graph_.name(output.value)));
    }
    text_ += '\n';
    if (instance.is_primitive) {
      unsigned width = 0;
      std::vector<std::string> in;
      std::vector<std::string> out;
      for (const Lane& lane : instance.lanes) {
        width += lane.out->width;
        in.push_back(whole(lane.in));
        out.push_back(graph_.name(lane.out));
      }
      if (width == 0) {
        // A queue of items that say nothing still counts them.
        width = 1;
        in = {"1'd0"};
        out = {fmt::format("_{}", ++unnamed_)};
        line("  logic {};", out[0]);
      }
      parameters.push_back(bind("Width", width));
      pins.push_back(bind("in_data", braces(in)));
      pins.push_back(bind("out_data", braces(out)));
    }
    line("  {} {}{} (\n      {}\n  );", instance.module,
         parameters.empty() ? "" : fmt::format("#({}) ", fmt::join(parameters, ", ")),
         instance.name, fmt::join(pins, ",\n      "));
  }

  void write_registers(bool have_reset) {
    std::map<unsigned, std::vector<const Register*>> by_enable;
    for (const Register& state : netlist_.registers) {
      if (state.has_reset == have_reset) by_enable[state.enable->id].push_back(&state);
    }
    if (by_enable.empty()) return;
    line("\n  always_ff @(posedge clk) begin");
    for (const auto& [id, group] : by_enable) {
      const bool always = group[0]->enable->is_ones();
      if (!always) line("    if ({}) begin", whole(group[0]->enable));
      for (const Register* state : group) {
        line("{}{} <= {};", always ? "    " : "      ", graph_.name(state->current),
             whole(state->next));
      }
      if (!always) line("    end");
    }
    if (have_reset) {
      line("    if (reset) begin");
      for (const Register& state : netlist_.registers) {
        if (!state.has_reset) continue;
        line("      {} <= {};", graph_.name(state.current), literal(state.initial));
      }
      line("    end");
    }
    line("  end");
  }

  Netlist& netlist_;
  Graph& graph_;
  std::string text_;
  std::unordered_map<Value, Expression> expressions_;
  unsigned unnamed_ = 0;
};

}  // namespace

std::string verilog_module(Netlist& netlist) {
  return ModuleWriter(netlist).write();
}

std::string verilog_file(const std::string& top, const std::vector<std::string>& modules) {
  return fmt::format(R"(// Generated by tutti-lower from {}. Edit the C++ instead.
//
// A design is one file, so most modules are not named after it.
// verilator lint_off DECLFILENAME
// A kernel need not use every bit that it is sent, nor the low bits of every sum.
// verilator lint_off UNUSEDSIGNAL

{}
// verilator lint_on UNUSEDSIGNAL
// verilator lint_on DECLFILENAME
)",
                     top, fmt::join(modules, "\n"));
}

}  // namespace tutti::lower
