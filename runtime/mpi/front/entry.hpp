// libtutti-MPI.so is only a front: it links neither MPI nor the C++ library, and does nothing until
// one of its routines is called. So it is harmless in a shell, and never brings a second MPI into a
// program. The first call checks the program's MPI and loads the layer, libtutti-MPI-layer.so.
#pragma once

#include <atomic>
#include <cstdint>

namespace tutti::mpi::front {

// Every argument is an integer or a pointer. Passed on as whole words, they arrive intact whoever
// declared the routine: Open MPI, MPICH, or a serial program's stand-in for MPI.
using Word = uintptr_t;

enum class Language : uint8_t { kC, kFortran };

class Entry {
 public:
  constexpr Entry(const char* name, const char* name_in_layer, Language language)
      : name_(name), name_in_layer_(name_in_layer), language_(language) {}

  template <class Result, class... Words>
  Result call(Words... words) {
    void* target = target_.load(std::memory_order_acquire);
    if (target == nullptr) [[unlikely]] {
      target = resolve();
    }
    return reinterpret_cast<Result (*)(Words...)>(target)(words...);
  }

 private:
  // The layer's routine if it has one, and else the one that this entry hides.
  [[gnu::cold]] void* resolve();

  std::atomic<void*> target_ = nullptr;
  const char* name_;
  const char* name_in_layer_;
  Language language_;
};

}  // namespace tutti::mpi::front
