// A design's C++ as LLVM IR. Nothing is optimised, so the control flow is the author's own and
// every instruction keeps its line.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/lower/source/types.hpp"

namespace llvm {
class BasicBlock;
class Function;
class LLVMContext;
class Module;
}  // namespace llvm

namespace tutti::lower {

struct Source {
  std::string compiler;
  std::string header{};
  std::string top{};
  std::vector<std::string> include_folders{};
  std::vector<std::string> definitions{};
};

// A block, or a loop with that block as its header, in an order that runs every forward edge.
struct Step {
  const llvm::BasicBlock* block;
  bool is_loop = false;
  std::vector<Step> body{};
  Location location{};
};

class Program {
 public:
  explicit Program(const Source& source);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Takes a pointer, and constructs the top there.
  const llvm::Function& constructor() const;
  const Type& top() const { return *top_; }
  const std::vector<Step>& steps(const llvm::Function& function) const {
    return steps_.at(&function);
  }
  // The headers that were read, in Make's syntax.
  const std::string& prerequisites() const { return prerequisites_; }

 private:
  void compile(const Source& source);

  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
  std::unordered_map<const llvm::Function*, std::vector<Step>> steps_;
  Types types_;
  const Type* top_ = nullptr;
  std::string prerequisites_;
};

}  // namespace tutti::lower
