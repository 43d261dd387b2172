// The job's memory for the DMA planners' benches, and the bursts that a run of words should take.
#pragma once

#include "hls/pins.hpp"
#include "testbench/common/stimulus.hpp"

namespace tutti::testbench {

// Just below a multiple of 4 GiB, so that addresses carry into their high half.
constexpr uint64_t kMemoryBase = 0x12FFFC0000;
constexpr uint32_t kMemoryWords = 8000;

inline std::vector<Setting> memory_settings() {
  return {{reg::kMemoryLow, static_cast<uint32_t>(kMemoryBase)},
          {reg::kMemoryHigh, kMemoryBase >> 32U},
          {reg::kMemoryWords, kMemoryWords}};
}

using Bursts = std::vector<std::pair<uint64_t, uint32_t>>;  // Address and beats.

inline Bursts reference_bursts(uint32_t offset, uint32_t words) {
  Bursts bursts;
  for (uint64_t word = offset; word < uint64_t{offset} + words; ++word) {
    const uint64_t address = kMemoryBase + word * 64;
    if (word == offset || address % 4096 == 0) bursts.emplace_back(address, 0);
    ++bursts.back().second;
  }
  return bursts;
}

inline Bursts as_pairs(const std::vector<Burst>& bursts) {
  return each_of(bursts, [](const Burst& burst) {
    return Bursts::value_type(burst.address, burst.length + 1);
  });
}

// Often at the end of the memory, or past it.
inline uint32_t random_offset(Random& random) {
  const uint32_t kind = below(random, 8);
  return kind == 0   ? kMemoryWords - below(random, 40)
         : kind == 1 ? ~below(random, 40)
                     : below(random, kMemoryWords);
}

}  // namespace tutti::testbench
