// A loop for every type and operation, all in one instruction set.
#pragma once

#include <array>
#include <vector>

#include "runtime/fold/folder.hpp"

namespace tutti::host {

// Null where the type lacks the operation.
struct TypeKernels {
  constexpr Folder::Kernel& operator[](hls::Operation operation) {
    return folds[static_cast<size_t>(operation)];
  }
  constexpr Folder::Kernel operator[](hls::Operation operation) const {
    return folds[static_cast<size_t>(operation)];
  }

  std::array<Folder::Kernel, hls::kOperations> folds = {};
  Folder::Kernel product = nullptr;
  Folder::Kernel complex_product = nullptr;
};

struct Kernels {
  constexpr TypeKernels& operator[](hls::ElementType type) {
    return types[static_cast<size_t>(type)];
  }
  constexpr const TypeKernels& operator[](hls::ElementType type) const {
    return types[static_cast<size_t>(type)];
  }

  std::array<TypeKernels, hls::kElementTypes> types = {};
};

// One element at a time.
const Kernels& scalar_kernels();

struct InstructionSet {
  const char* name;
  Kernels kernels;
};

// Those that this CPU has, the fastest first. The last is the scalar one.
std::vector<InstructionSet> supported_instruction_sets();

}  // namespace tutti::host
