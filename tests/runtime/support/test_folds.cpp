#include "tests/runtime/support/test_folds.hpp"

#include <cstring>
#include <functional>
#include <stdexcept>

namespace tutti::test {
namespace {

// x -> scale * x + shift, and a third word so that the size is no power of two.
struct Affine {
  uint32_t scale;
  uint32_t shift;
  uint32_t sum;

  // Odd scales, so that no operand is ever forgotten.
  Affine operator+(const Affine& right) const {
    return {(scale | 1) * (right.scale | 1), (scale | 1) * right.shift + shift, sum + right.sum};
  }
};

bool partly_overlap(const std::byte* one, const std::byte* other, size_t bytes) {
  return one != other && std::less{}(one, other + bytes) && std::less{}(other, one + bytes);
}

template <typename Element, size_t Bytes = sizeof(Element)>
void add(const void* /*context*/, const std::byte* left, const std::byte* right, std::byte* result,
         size_t bytes) {
  if (bytes % Bytes != 0) throw std::runtime_error("a fold of a part of an element");
  if (partly_overlap(left, result, bytes) || partly_overlap(right, result, bytes)) {
    throw std::runtime_error("a fold whose result overlaps a part of an operand");
  }
  for (size_t offset = 0; offset < bytes; offset += Bytes) {
    Element first{};
    Element second{};
    std::memcpy(&first, left + offset, Bytes);
    std::memcpy(&second, right + offset, Bytes);
    const Element sum = first + second;
    std::memcpy(result + offset, &sum, Bytes);
  }
}

}  // namespace

host::Folder test_folder(TestFold fold) {
  using OnCard = host::Folder::OnCard;
  switch (fold) {
    case TestFold::kWordSum:
      return {.kernel = add<uint32_t>,
              .element_bytes = 4,
              .on_card = OnCard{hls::ElementType::kU32, hls::Operation::kSum}};
    case TestFold::kDoubleSum:
      return {.kernel = add<double>,
              .element_bytes = 8,
              .on_card = OnCard{hls::ElementType::kF64, hls::Operation::kSum}};
    case TestFold::kOddSum:
      return {.kernel = add<uint32_t, 3>, .element_bytes = 3, .is_users = true};
    case TestFold::kAffine: break;
  }
  return {.kernel = add<Affine>, .element_bytes = 12, .commutes = false, .is_users = true};
}

}  // namespace tutti::test
