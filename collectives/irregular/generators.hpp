// Seeded matrices, for figures and tests. They are the same on every machine.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "collectives/irregular/matrix.hpp"

namespace tutti::irregular {

enum class Pattern : uint8_t {
  kUniform,  // All blocks are equal.
  kSkewed,   // One block in eight is about 16 times as long as the others.
  kSparse,   // One block in eight is not empty.
  kHotspot,  // One member in eight sends four times as much; as many receive four times as much.
};

inline constexpr std::array<std::string_view, 4> kPatternNames{"uniform", "skewed", "sparse",
                                                               "hotspot"};

// The diagonal is empty, and the blocks that are not empty average `mean`, rounded up. It is under
// 2^32.
Matrix generate(Pattern pattern, uint32_t members, uint64_t mean, uint64_t seed);

}  // namespace tutti::irregular
