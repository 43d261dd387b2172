// A reduction's operation, ready to apply.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "hls/interface/reduction.hpp"

namespace tutti::host {

struct Folder {
  // result = left (op) right, over whole elements. Nothing needs alignment, and `result` is one of
  // the operands or overlaps neither.
  using Kernel = void (*)(const void* context, const std::byte* left, const std::byte* right,
                          std::byte* result, size_t bytes);

  struct OnCard {
    hls::ElementType type;
    hls::Operation operation;
  };

  void operator()(const std::byte* left, const std::byte* right, std::byte* result,
                  size_t bytes) const {
    kernel(context, left, right, result, bytes);
  }

  Kernel kernel = nullptr;
  const void* context = nullptr;
  size_t element_bytes = 1;
  bool commutes = true;
  // The program's own function, which only the thread that made the call may run.
  bool is_users = false;
  std::optional<OnCard> on_card = std::nullopt;
};

// Gives the bits of fold(). hls::can_fold() must hold.
Folder folder_for(hls::ElementType type, hls::Operation operation);

// What follows only software computes, so `on_card` is empty.

// For any type but the two pairs. Integers wrap.
Folder product_folder(hls::ElementType type);
// An element is a real and an imaginary part of the type: kF16, kBF16, kF32 or kF64.
Folder complex_product_folder(hls::ElementType part);

// As for other types, a complex sum is kSum on twice as many reals. The last two take
// `struct { long double value; int index; }`.
enum class LongDoubleOperation : uint8_t {
  kSum,
  kProduct,
  kComplexProduct,
  kMin,
  kMax,
  kMinloc,
  kMaxloc,
};

// For this compiler's long double. All padding is zero in a result, the number's own included.
Folder long_double_folder(LongDoubleOperation operation);

}  // namespace tutti::host
