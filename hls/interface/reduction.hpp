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

// What a vector's size must be a multiple of.
constexpr uint32_t element_bytes(ElementType type, Operation /*operation*/) {
  return element_bytes(type);
}

// The card refuses every other pair. Any numbers may be asked about.
constexpr bool can_fold(ElementType type, Operation operation) {
  return static_cast<uint32_t>(type) < kElementTypes &&
         static_cast<uint32_t>(operation) < kOperations;
}

}  // namespace hls
}  // namespace tutti
