// The structure of a design: its kernels, their reset values and their wiring, found by running
// the constructor of its top.
#pragma once

#include <optional>

#include "tools/lower/design/fields.hpp"
#include "tools/lower/source/program.hpp"

namespace tutti::lower {

// A Stream or a Port, with the names of its wires at the edge of a module.
struct End {
  Place place;
  bool is_input;
  std::vector<Field> fields{};
  std::string valid{};
  std::string ready{};
  std::vector<std::string> data{};  // One for each field.

  const Type& item() const { return *place.type->member("item_").type; }
};

// Kernels of one type with the same reset values share one module.
struct KernelModule {
  std::string name;
  const Type* type;
  std::vector<std::optional<uint8_t>> reset_bytes;
  const llvm::Function* tick;
  std::map<uint32_t, const llvm::Function*> pipelines{};  // By offset.
  std::vector<End> ends{};
  std::string restart_pin{};  // If the kernel has a Restart.
};

struct KernelInstance {
  Place place;
  size_t module;
};

// Both are offsets within the top.
struct Connection {
  uint32_t port;
  uint32_t stream;
};

struct Design {
  std::string name;
  const Type* type;
  std::vector<KernelModule> modules{};
  std::vector<KernelInstance> kernels{};
  std::vector<Connection> connections{};
  // The top's own ends. If the top is a kernel, those of its ends that it does not join itself.
  std::vector<End> pins{};

  bool is_one_kernel() const { return type->kind == Kind::kKernel; }
};

Design elaborate(const Program& program, const std::string& name);

}  // namespace tutti::lower
