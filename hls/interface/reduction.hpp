// What a reduction computes: docs/reductions.md. The numbers are part of the card's interface.
#pragma once

#include <cstdint>

namespace tutti {
namespace hls {

enum class ElementType : uint8_t {
  kI32,
  kI64,
  kU32,
  kU64,
  kF32,
  kF64,
  kI8,
  kI16,
  kU8,
  kU16,
  kF16,
  kBF16,
  // For minloc and maxloc only: a value, and an index of the same type.
  kF32Pair,
  kF64Pair,
};

enum class Operation : uint8_t {
  kSum,
  kMin,
  kMax,
  kBand,
  kBor,
  kBxor,
  kLand,
  kLor,
  kLxor,
  kMinloc,
  kMaxloc,
};

constexpr uint32_t kElementTypes = static_cast<uint32_t>(ElementType::kF64Pair) + 1;
constexpr uint32_t kOperations = static_cast<uint32_t>(Operation::kMaxloc) + 1;

constexpr bool has_float_index(ElementType type) {
  return type == ElementType::kF32Pair || type == ElementType::kF64Pair;
}

constexpr bool is_floating(ElementType type) {
  return type == ElementType::kF16 || type == ElementType::kBF16 || type == ElementType::kF32 ||
         type == ElementType::kF64 || has_float_index(type);
}

constexpr bool is_unsigned(ElementType type) {
  return type == ElementType::kU8 || type == ElementType::kU16 || type == ElementType::kU32 ||
         type == ElementType::kU64;
}

constexpr bool is_bitwise(Operation operation) {
  return operation == Operation::kBand || operation == Operation::kBor ||
         operation == Operation::kBxor;
}

constexpr bool is_logical(Operation operation) {
  return operation == Operation::kLand || operation == Operation::kLor ||
         operation == Operation::kLxor;
}

// Whether an element has an index beside its value.
constexpr bool locates(Operation operation) {
  return operation == Operation::kMinloc || operation == Operation::kMaxloc;
}

// Of the value alone.
constexpr uint32_t element_bytes(ElementType type) {
  switch (type) {
    case ElementType::kI8:
    case ElementType::kU8: return 1;
    case ElementType::kI16:
    case ElementType::kU16:
    case ElementType::kF16:
    case ElementType::kBF16: return 2;
    case ElementType::kI32:
    case ElementType::kU32:
    case ElementType::kF32:
    case ElementType::kF32Pair: return 4;
    default: return 8;
  }
}

// What a vector's size must be a multiple of. An index starts the second half of its element, as in
// `struct { T value; int32_t index; }`.
constexpr uint32_t element_bytes(ElementType type, Operation operation) {
  if (!locates(operation)) return element_bytes(type);
  return element_bytes(type) == 8 ? 16 : 8;
}

// The card refuses every other pair. Any numbers may be asked about.
constexpr bool can_fold(ElementType type, Operation operation) {
  if (static_cast<uint32_t>(type) >= kElementTypes) return false;
  if (is_bitwise(operation) || is_logical(operation)) return !is_floating(type);
  return locates(operation) || (operation <= Operation::kMax && !has_float_index(type));
}

}  // namespace hls
}  // namespace tutti
