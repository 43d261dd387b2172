// The addresses that cannot be a GPU's, whatever is loaded later: the program's static data, the
// main heap and the main stack. Asking the loader about new libraries takes its lock, and these
// spare most short calls that.
#pragma once

#include <sys/auxv.h>

#include <bit>
#include <cstdint>

// What sbrk(0) returns. UCX, under MPICH, hooks that routine and makes it take 0.3 us.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name.
extern "C" [[gnu::visibility("default")]] void* __curbrk;

namespace tutti::mpi {

class PlainMemory {
 public:
  PlainMemory() {
    // A loader that is run as a program may have put the libraries between the two.
    const auto library = std::bit_cast<uintptr_t>(&kStackBytes);
    if (image_start_ < library && library < heap_end()) image_start_ = UINTPTR_MAX;
  }

  bool holds(const void* pointer) const {
    const auto address = std::bit_cast<uintptr_t>(pointer);
    return stack_top_ - address < kStackBytes || (address >= image_start_ && address < heap_end());
  }

 private:
  // Linux maps nothing of its own accord within twice this of the stack's top.
  static constexpr uintptr_t kStackBytes = uintptr_t{64} << 20U;

  static uintptr_t heap_end() { return std::bit_cast<uintptr_t>(__curbrk); }

  uintptr_t image_start_ = getauxval(AT_PHDR);
  uintptr_t stack_top_ = getauxval(AT_RANDOM);
};

}  // namespace tutti::mpi
