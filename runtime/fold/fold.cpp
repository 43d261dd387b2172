#include "runtime/fold/fold.hpp"

#include <stdexcept>

#include "runtime/fold/kernels.hpp"

namespace tutti::host {

void fold(hls::ElementType type, hls::Operation operation, std::span<const std::byte> left,
          std::span<const std::byte> right, std::span<std::byte> result) {
  if (!hls::can_fold(type, operation)) {
    throw std::invalid_argument("fold: the operation is not defined for the element type");
  }
  if (left.size() != result.size() || right.size() != result.size()) {
    throw std::invalid_argument("fold: the vectors differ in size");
  }
  if (result.size() % hls::element_bytes(type, operation) != 0) {
    throw std::invalid_argument("fold: the vectors end within an element");
  }
  scalar_kernels()[type][operation](nullptr, left.data(), right.data(), result.data(),
                                    result.size());
}

}  // namespace tutti::host
