#include "tools/tutti/sim/vectors.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

#include "tools/tutti/sim/experiment.hpp"

namespace tutti::cli {
namespace {

// SplitMix64's output function.
uint64_t mix(uint64_t value) {
  value += 0x9E3779B97F4A7C15;
  value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27U) * 0x94D049BB133111EB;
  return value ^ value >> 31U;
}

// One index of the vector, on all ranks. Every element is a whole number, which floating-point
// types scale by a power of two that depends only on the index. So results need only integers.
template <class T>
class Column {
 public:
  using Whole = std::conditional_t<std::is_integral_v<T>, T, int64_t>;

  Column(const VectorRecipe& recipe, size_t index)
      : key_(mix(mix(recipe.seed) + index)), ranks_(recipe.ranks) {}

  Whole whole(uint32_t rank) const {
    const uint64_t random = mix(key_ + rank);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(random);
    } else {
      const int bits = std::numeric_limits<T>::digits - static_cast<int>(std::bit_width(ranks_));
      const auto magnitude = static_cast<int64_t>(random >> (64 - bits)) + 1;
      return random % 2 == 0 ? magnitude : -magnitude;
    }
  }

  T element(Whole number) const {
    if constexpr (std::is_integral_v<T>) {
      return number;
    } else {
      constexpr int kExponents = 32;
      return static_cast<T>(number) / static_cast<T>(int64_t{1} << key_ % kExponents);
    }
  }

  T folded(hls::Operation operation, uint32_t rank_count) const {
    Whole result = whole(0);
    for (uint32_t rank = 1; rank < rank_count; ++rank)
      result = fold(operation, result, whole(rank));
    return element(result);
  }

 private:
  static Whole fold(hls::Operation operation, Whole left, Whole right) {
    switch (operation) {
      case hls::Operation::kSum:
        return static_cast<Whole>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
      case hls::Operation::kMin: return std::min(left, right);
      case hls::Operation::kMax: return std::max(left, right);
    }
    throw std::invalid_argument("unknown operation");
  }

  uint64_t key_;
  uint32_t ranks_;
};

// The last element is cut short if the vector ends within it.
template <class T, class Pick>
void fill_as(const VectorRecipe& recipe, std::span<std::byte> vector, Pick pick) {
  for (size_t offset = 0; offset < vector.size(); offset += sizeof(T)) {
    const T element = pick(Column<T>(recipe, offset / sizeof(T)));
    std::memcpy(&vector[offset], &element, std::min(sizeof(T), vector.size() - offset));
  }
}

template <class Pick>
void fill(const VectorRecipe& recipe, std::span<std::byte> vector, Pick pick) {
  using enum hls::ElementType;
  switch (recipe.reduces ? recipe.type : kU64) {
    case kI32: return fill_as<int32_t>(recipe, vector, pick);
    case kI64: return fill_as<int64_t>(recipe, vector, pick);
    case kU32: return fill_as<uint32_t>(recipe, vector, pick);
    case kU64: return fill_as<uint64_t>(recipe, vector, pick);
    case kF32: return fill_as<float>(recipe, vector, pick);
    case kF64: return fill_as<double>(recipe, vector, pick);
  }
  throw std::invalid_argument("unknown element type");
}

}  // namespace

std::span<const std::string_view> type_names() {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"i32", "i64", "u32", "u64", "f32", "f64"});
  static_assert(kNames.size() == hls::kElementTypes);
  return kNames;
}

std::span<const std::string_view> operation_names() {
  static constexpr auto kNames = std::to_array<std::string_view>({"sum", "min", "max"});
  static_assert(kNames.size() == hls::kOperations);
  return kNames;
}

size_t element_size(hls::ElementType type, hls::Operation operation) {
  return hls::element_bytes(type, operation);
}

void fill_vector(const VectorRecipe& recipe, uint32_t rank, std::span<std::byte> vector) {
  fill(recipe, vector, [&](const auto& column) { return column.element(column.whole(rank)); });
}

std::vector<std::byte> expected_fold(const VectorRecipe& recipe, size_t bytes,
                                     uint32_t rank_count) {
  std::vector<std::byte> result(bytes);
  fill(recipe, result,
       [&](const auto& column) { return column.folded(recipe.operation, rank_count); });
  return result;
}

void fill_source(const Experiment& experiment, uint32_t rank, std::span<std::byte> vector) {
  fill_vector({experiment.type, experiment.operation, experiment.ranks(), experiment.seed,
               experiment.reduces()},
              rank, vector);
}

std::vector<std::byte> expected_result(const Experiment& experiment) {
  if (experiment.reduces()) {
    return expected_fold(
        {experiment.type, experiment.operation, experiment.ranks(), experiment.seed, true},
        experiment.bytes, experiment.ranks());
  }
  std::vector<std::byte> result(experiment.bytes);
  fill_source(experiment, experiment.root, result);
  return result;
}

}  // namespace tutti::cli
