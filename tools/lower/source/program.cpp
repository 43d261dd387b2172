#include "tools/lower/source/program.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace tutti::lower {
namespace {

class TemporaryFile {
 public:
  explicit TemporaryFile(const char* extension) {
    if (const auto error = llvm::sys::fs::createTemporaryFile("tutti-lower", extension, path_)) {
      throw std::system_error(error, "cannot create a temporary file");
    }
    remover_.setFile(path_);
  }
  std::string path() const { return path_.str().str(); }

 private:
  llvm::SmallString<128> path_;
  llvm::FileRemover remover_;
};

std::vector<Step> steps_within(const llvm::Loop* loop, const llvm::LoopInfo& loops,
                               const std::vector<const llvm::BasicBlock*>& order) {
  std::vector<Step> steps;
  for (const llvm::BasicBlock* block : order) {
    const llvm::Loop* inner = loops.getLoopFor(block);
    if (inner == loop) {
      steps.push_back({block});
    } else if (loops.isLoopHeader(block) && inner->getParentLoop() == loop) {
      const llvm::DebugLoc start = inner->getStartLoc();
      steps.push_back({block, true, steps_within(inner, loops, order),
                       start ? locate(*start->getScope(), start.getLine()) : Location{}});
    }
  }
  return steps;
}

// Scalars become SSA values, and those that leave a loop pass through a phi at its exit.
std::vector<Step> prepare(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  std::vector<llvm::AllocaInst*> scalars;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && llvm::isAllocaPromotable(variable)) scalars.push_back(variable);
  }
  llvm::PromoteMemToReg(scalars, dominators);
  const llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops) llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
  const llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function);
  return steps_within(nullptr, loops, {order.begin(), order.end()});
}

}  // namespace

Program::Program(const Source& source) : context_(std::make_unique<llvm::LLVMContext>()) {
  compile(source);
  for (llvm::Function& function : *module_) {
    if (!function.isDeclaration()) steps_[&function] = prepare(function);
  }
  const llvm::DIType* pointer = constructor().getSubprogram()->getType()->getTypeArray()[1];
  top_ = types_.describe(llvm::cast<llvm::DIDerivedType>(pointer)->getBaseType());
}

Program::~Program() = default;

const llvm::Function& Program::constructor() const {
  return *module_->getFunction("tutti_construct");
}

void Program::compile(const Source& source) {
  const TemporaryFile entry("cpp");
  const TemporaryFile bitcode("bc");
  const TemporaryFile rule("d");
  std::ofstream(entry.path()) << "#include <new>\n#line 1 \"--top\"\nusing TuttiTop = "
                              << source.top
                              << ";\nextern \"C\" void tutti_construct(TuttiTop* top) { "
                                 "new (top) TuttiTop; }\n";
  // -O1 without its passes still defines static constexpr members, which -O0 leaves external.
  std::vector<std::string> words = {source.compiler,
                                    "-std=c++14",
                                    "-O1",
                                    "-Xclang=-disable-llvm-passes",
                                    "-Xclang=-disable-lifetime-markers",
                                    "-g",
                                    "-fstandalone-debug",
                                    "-fno-exceptions",
                                    "-fno-rtti",
                                    "-fno-threadsafe-statics",
                                    "-U_FORTIFY_SOURCE",
                                    "-w",
                                    "-DNDEBUG",
                                    "-DTUTTI_LOWERING",
                                    "-emit-llvm",
                                    "-MMD",
                                    "-MF" + rule.path(),
                                    "-o" + bitcode.path(),
                                    "-include",
                                    std::filesystem::absolute(source.header).string(),
                                    "-c",
                                    entry.path()};
  for (const std::string& folder : source.include_folders) words.push_back("-I" + folder);
  for (const std::string& definition : source.definitions) words.push_back("-D" + definition);
  const auto compiler = llvm::sys::findProgramByName(source.compiler);
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  const int status = compiler ? llvm::sys::ExecuteAndWait(*compiler, arguments) : -1;
  if (status < 0) throw std::runtime_error("cannot run " + source.compiler);
  if (status > 0) throw Refusal(source.header + ": error: " + source.top + " is not valid C++14");

  llvm::SMDiagnostic diagnostic;
  module_ = llvm::parseIRFile(bitcode.path(), diagnostic, *context_);
  if (!module_)
    throw std::runtime_error("cannot read clang's output: " + diagnostic.getMessage().str());
  std::ostringstream text;
  text << std::ifstream(rule.path()).rdbuf();
  const std::string entry_name = std::filesystem::path(entry.path()).filename();
  prerequisites_ = text.str().substr(text.str().find(entry_name) + entry_name.size());
}

}  // namespace tutti::lower
