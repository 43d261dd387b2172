// What a reduction computes. The numbers are part of the card's interface.
#pragma once

#include <cstdint>

namespace tutti {
namespace hls {

enum class ElementType : uint8_t { kI32, kI64, kU32, kU64, kF32, kF64 };
enum class Operation : uint8_t { kSum, kMin, kMax };

constexpr uint32_t kElementTypes = 6;
constexpr uint32_t kOperations = 3;

constexpr uint32_t element_bytes(ElementType type) {
  return type == ElementType::kI32 || type == ElementType::kU32 || type == ElementType::kF32 ? 4
                                                                                             : 8;
}

}  // namespace hls
}  // namespace tutti
