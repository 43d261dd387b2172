// Zeroed storage outside the kernel's own bytes, which keeps its snapshot small. Pages that are
// never touched take no memory, so a thousand cards fit.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <type_traits>

namespace tutti {
namespace hls {

template <class T, size_t Count>
class Cells {
  static_assert(std::is_trivially_copyable<T>::value, "hardware holds plain data");

 public:
  Cells() : cells_(static_cast<T*>(std::calloc(Count, sizeof(T)))) {
    if (cells_ == nullptr) throw std::bad_alloc();
  }
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  ~Cells() { std::free(cells_); }

  T& operator[](size_t index) const { return cells_[index]; }

 private:
  T* cells_;
};

constexpr bool is_power_of_two(size_t count) {
  return count != 0 && (count & (count - 1)) == 0;
}

}  // namespace hls
}  // namespace tutti
