#pragma once

#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

// With the processor's CRC instruction where it has one.
uint32_t crc32c_lanes(uint32_t crc, const uint64_t* lanes, int count);

template <int Bits>
uint32_t crc32c(uint32_t crc, const Word<Bits>& word) {
  return crc32c_lanes(crc, word.lane, Word<Bits>::kLanes);
}

}  // namespace hls
}  // namespace tutti
