#pragma once

#include <cstdint>

namespace tutti {
namespace hls {

// A run of bits in a register or a 64-bit lane.
struct Field {
  uint32_t shift;
  uint32_t width;

  constexpr uint64_t max() const { return (uint64_t{1} << width) - 1; }
  constexpr uint32_t get(uint64_t from) const {
    return static_cast<uint32_t>(from >> shift & max());
  }
  constexpr uint64_t put(uint64_t value) const { return (value & max()) << shift; }
};

}  // namespace hls
}  // namespace tutti
