#include "tools/tutti/sim/vectors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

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

  Column(const Experiment& experiment, size_t index)
      : key_(mix(mix(experiment.seed) + index)), ranks_(experiment.ranks()) {}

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

  T folded(hls::Operation operation) const {
    Whole result = whole(0);
    for (uint32_t rank = 1; rank < ranks_; ++rank) result = fold(operation, result, whole(rank));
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
void fill_as(const Experiment& experiment, std::span<std::byte> vector, Pick pick) {
  for (size_t offset = 0; offset < vector.size(); offset += sizeof(T)) {
    const T element = pick(Column<T>(experiment, offset / sizeof(T)));
    std::memcpy(&vector[offset], &element, std::min(sizeof(T), vector.size() - offset));
  }
}

template <class Pick>
void fill(const Experiment& experiment, std::span<std::byte> vector, Pick pick) {
  using enum hls::ElementType;
  switch (experiment.reduces() ? experiment.type : kU64) {
    case kI32: return fill_as<int32_t>(experiment, vector, pick);
    case kI64: return fill_as<int64_t>(experiment, vector, pick);
    case kU32: return fill_as<uint32_t>(experiment, vector, pick);
    case kU64: return fill_as<uint64_t>(experiment, vector, pick);
    case kF32: return fill_as<float>(experiment, vector, pick);
    case kF64: return fill_as<double>(experiment, vector, pick);
  }
  throw std::invalid_argument("unknown element type");
}

}  // namespace

void fill_source(const Experiment& experiment, uint32_t rank, std::span<std::byte> vector) {
  fill(experiment, vector, [&](const auto& column) { return column.element(column.whole(rank)); });
}

std::vector<std::byte> expected_result(const Experiment& experiment) {
  std::vector<std::byte> result(experiment.bytes);
  if (experiment.reduces()) {
    fill(experiment, result,
         [&](const auto& column) { return column.folded(experiment.operation); });
  } else {
    fill_source(experiment, experiment.root, result);
  }
  return result;
}

}  // namespace tutti::cli
