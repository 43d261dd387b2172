// Runs a function on symbolic values. Both sides of a branch run and are merged by muxes where
// they meet, a loop runs until it cannot continue, and a call runs its callee.
#pragma once

#include <functional>
#include <map>

#include "tools/lower/source/memory.hpp"
#include "tools/lower/source/paths.hpp"
#include "tools/lower/source/program.hpp"

namespace llvm {
class BinaryOperator;
class CallInst;
class Constant;
class DataLayout;
class GEPOperator;
class GlobalValue;
class ICmpInst;
class Instruction;
class Type;
class Value;
}  // namespace llvm

namespace tutti::lower {

class Executor {
 public:
  using Builtin = std::function<Value(const Values& arguments)>;

  Executor(const Program& program, Graph& graph);

  // Gives a body to one of the functions that hls/primitives/lowered.hpp declares.
  void define(const std::string& name, Builtin body) { builtins_[name] = std::move(body); }
  // Returns null if the function returns nothing.
  Value call(const llvm::Function& function, const Values& arguments);

  Memory& memory() { return memory_; }
  const llvm::Function& function_at(Value pointer) const { return *functions_.at(pointer); }
  // The innermost line of the design's own code that is running.
  Location location() const;

 private:
  // Execution on its way into a block, or out of the function.
  struct Arrival {
    Paths::Set paths;
    Memory::Contents contents;
    Facts facts;
    Values values;  // For the block's phis, or the result.
  };
  struct Frame {
    const llvm::Function* function;
    Paths paths;
    const llvm::Instruction* instruction = nullptr;
    std::unordered_map<const llvm::Value*, Value> values{};
    std::unordered_map<const llvm::BasicBlock*, std::vector<Arrival>> arrivals{};
    Values variables{};
  };

  // control_flow.cpp
  void run(const std::vector<Step>& steps);
  void run_loop(const Step& loop);
  void run_block(const llvm::BasicBlock& block);
  Arrival merge(std::vector<Arrival> arrivals);
  void leave(const llvm::Instruction& terminator, Paths::Set paths);
  Paths::Set leave_if(Value condition, Paths::Set paths, const llvm::BasicBlock* target);
  void arrive(const llvm::BasicBlock* target, Paths::Set paths, Facts facts);
  Frame& frame() { return frames_.back(); }

  // instructions.cpp
  Value evaluate(const llvm::Instruction& instruction);
  Value value_of(const llvm::Value* value);
  Value constant(const llvm::Constant& source);
  Value global(const llvm::GlobalValue& source);
  void initialise(Value pointer, const llvm::Constant& source);
  Value element_pointer(const llvm::GEPOperator& source);
  Value binary(const llvm::BinaryOperator& instruction);
  Value compare(const llvm::ICmpInst& instruction);
  Value call(const llvm::CallInst& instruction);
  Value intrinsic(const llvm::CallInst& instruction, const Values& arguments);
  void copy(Value to, Value from, uint64_t size);
  unsigned bits_of(llvm::Type* type) const;
  uint64_t bytes_of(llvm::Type* type) const;
  uint64_t offset_of(llvm::Type* aggregate, unsigned index) const;

  const Program& program_;
  const llvm::DataLayout& layout_;
  Graph& graph_;
  Memory memory_;
  Facts facts_;
  std::deque<Frame> frames_;
  std::map<std::string, Builtin> builtins_;
  std::unordered_map<const llvm::GlobalValue*, Value> globals_;
  std::unordered_map<Value, const llvm::Function*> functions_;
};

}  // namespace tutti::lower
