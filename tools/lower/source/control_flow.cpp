// The executor's calls, loops, branches and merges.
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <utility>

#include "tools/lower/source/executor.hpp"

namespace tutti::lower {
namespace {

using llvm::dyn_cast;

constexpr unsigned kMaxIterations = 1U << 16U;
// Each of these leaves a mux behind, so far fewer can be meant.
constexpr unsigned kMaxUncertainIterations = 1U << 9U;

bool is_library(const Location& location) {
  return location.file.starts_with("/usr/include/") || location.file.starts_with("/usr/lib/") ||
         location.file.find("/hls/primitives/") != std::string::npos;
}

}  // namespace

Executor::Executor(const Program& program, Graph& graph)
    : program_(program),
      layout_(program.constructor().getParent()->getDataLayout()),
      graph_(graph),
      memory_(graph) {}

Location Executor::location() const {
  for (auto each = frames_.rbegin(); each != frames_.rend(); ++each) {
    const llvm::DISubprogram* function = each->function->getSubprogram();
    if (function == nullptr || each->instruction == nullptr) continue;
    const llvm::DebugLoc& line = each->instruction->getDebugLoc();
    const Location found = line && line.getLine() != 0 ? locate(*line->getScope(), line.getLine())
                                                       : locate(*function, function->getLine());
    if (!is_library(found)) return found;
  }
  return program_.top().location;
}

Value Executor::call(const llvm::Function& function, const Values& arguments) {
  for (const Frame& caller : frames_) {
    if (caller.function == &function) throw Unsupported("recursion has no fixed size in hardware");
  }
  const Facts known = facts_;
  frames_.push_back({&function, Paths(graph_)});
  for (const llvm::Argument& parameter : function.args()) {
    Value argument = arguments[parameter.getArgNo()];
    if (parameter.hasByValAttr()) {
      const uint64_t size = bytes_of(parameter.getParamByValType());
      frame().variables.push_back(memory_.allocate(size));
      copy(frame().variables.back(), argument, size);
      argument = frame().variables.back();
    }
    frame().values[&parameter] = argument;
  }
  frame().arrivals[&function.getEntryBlock()].push_back(
      {Paths::kAll, std::move(memory_.contents()), facts_, {}});
  run(program_.steps(function));

  std::vector<Arrival> returns = std::move(frame().arrivals[nullptr]);
  frame().arrivals.erase(nullptr);
  if (!frame().arrivals.empty()) throw Refusal(location(), "a goto jumps into a loop");
  if (returns.empty()) throw Refusal(location(), "this function never returns");
  Arrival result = merge(std::move(returns));
  memory_.contents() = std::move(result.contents);
  for (const Value variable : frame().variables) memory_.release(variable);
  frames_.pop_back();
  facts_ = known;
  return result.values.empty() ? nullptr : result.values[0];
}

void Executor::run(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    if (!frame().arrivals.contains(step.block)) continue;
    if (step.is_loop) {
      run_loop(step);
    } else {
      run_block(*step.block);
    }
  }
}

void Executor::run_loop(const Step& loop) {
  unsigned iterations = 0;
  unsigned uncertain = 0;
  Paths::Set before = Paths::kNone;
  while (frame().arrivals.contains(loop.block)) {
    Paths::Set entering = Paths::kNone;
    for (const Arrival& arrival : frame().arrivals[loop.block]) {
      entering = frame().paths.unite(entering, arrival.paths);
    }
    if (std::exchange(before, entering) != entering) ++uncertain;
    if (++iterations > kMaxIterations || uncertain > kMaxUncertainIterations + 1) {
      throw Refusal(
          loop.location.line == 0 || is_library(loop.location) ? location() : loop.location,
          "this loop has no fixed bound, or too large a one to unroll");
    }
    run(loop.body);
  }
}

// The path that was decided first gets the outermost mux, as in a chain of else-ifs.
Executor::Arrival Executor::merge(std::vector<Arrival> arrivals) {
  Paths& paths = frame().paths;
  std::multimap<unsigned, Arrival*> order;
  for (Arrival& arrival : arrivals) order.emplace(paths.last_branch(arrival.paths), &arrival);
  Arrival merged = std::move(*order.rbegin()->second);
  for (auto earlier = std::next(order.rbegin()); earlier != order.rend(); ++earlier) {
    const Arrival& other = *earlier->second;
    const Value condition = paths.distinguish(other.paths, merged.paths);
    merged.paths = paths.unite(other.paths, merged.paths);
    merged.contents = memory_.merge(condition, other.contents, std::move(merged.contents));
    merged.facts.keep_common(other.facts);
    for (size_t index = 0; index < merged.values.size(); ++index) {
      merged.values[index] = graph_.mux(condition, other.values[index], merged.values[index]);
    }
  }
  return merged;
}

void Executor::run_block(const llvm::BasicBlock& block) {
  Arrival entry = merge(std::move(frame().arrivals.extract(&block).mapped()));
  memory_.contents() = std::move(entry.contents);
  facts_ = std::move(entry.facts);
  auto incoming = entry.values.begin();
  for (const llvm::Instruction& instruction : block) {
    frame().instruction = &instruction;
    for (const llvm::DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      const auto named = frame().values.find(record.getValue());
      if (named == frame().values.end()) continue;
      graph_.suggest_name(named->second, record.getVariable()->getName().str());
    }
    try {
      if (instruction.isTerminator()) {
        leave(instruction, entry.paths);
      } else {
        const Value value = isa<llvm::PHINode>(instruction) ? *incoming++ : evaluate(instruction);
        if (value != nullptr) frame().values[&instruction] = value;
      }
    } catch (const Unsupported& reason) {
      throw Refusal(location(), reason.what());
    }
  }
}

void Executor::leave(const llvm::Instruction& terminator, Paths::Set paths) {
  if (const auto* branch = dyn_cast<llvm::BranchInst>(&terminator)) {
    if (branch->isConditional()) {
      paths = leave_if(value_of(branch->getCondition()), paths, branch->getSuccessor(0));
    }
    arrive(branch->getSuccessor(branch->getNumSuccessors() - 1), paths, facts_);
  } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
    const Value chosen = graph_.defined(value_of(choice->getCondition()));
    uint64_t covered = 0;
    for (const auto& option : choice->cases()) {
      const APInt& label = option.getCaseValue()->getValue();
      if (label.ugt(chosen->bound)) continue;
      const bool is_last_possible = chosen->bound.ult(++covered);
      paths = leave_if(
          is_last_possible ? graph_.flag(true) : graph_.equal(chosen, graph_.constant(label)),
          paths, option.getCaseSuccessor());
    }
    arrive(choice->getDefaultDest(), paths, facts_);
  } else if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
    Values result;
    if (exit->getReturnValue() != nullptr) result.push_back(value_of(exit->getReturnValue()));
    frame().arrivals[nullptr].push_back({paths, memory_.contents(), facts_, result});
  } else if (!isa<llvm::UnreachableInst>(terminator)) {
    throw Unsupported("this kind of jump has no hardware");
  }
  // Otherwise the next block would copy each object that it writes.
  memory_.contents().clear();
}

// Returns the paths that stay.
Paths::Set Executor::leave_if(Value condition, Paths::Set paths, const llvm::BasicBlock* target) {
  condition = facts_.simplify(graph_, graph_.defined(condition));
  if (paths == Paths::kNone || condition->is_zero()) return paths;
  if (condition->is_ones()) {
    arrive(target, paths, facts_);
    return Paths::kNone;
  }
  const auto [taken, others] = frame().paths.split(paths, condition);
  Facts if_taken = facts_;
  if_taken.assume(graph_, condition);
  arrive(target, taken, std::move(if_taken));
  facts_.assume(graph_, graph_.invert(condition));
  return others;
}

void Executor::arrive(const llvm::BasicBlock* target, Paths::Set paths, Facts facts) {
  if (paths == Paths::kNone) return;
  Values values;
  for (const llvm::PHINode& phi : target->phis()) {
    values.push_back(value_of(phi.getIncomingValueForBlock(frame().instruction->getParent())));
  }
  frame().arrivals[target].push_back({paths, memory_.contents(), std::move(facts), values});
}

}  // namespace tutti::lower
