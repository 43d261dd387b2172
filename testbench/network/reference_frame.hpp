// A frame as it should be on the cable, with its CRC worked out a bit at a time.
#pragma once

#include "hls/network/frame.hpp"
#include "hls/pins.hpp"
#include "testbench/common/stimulus.hpp"

namespace tutti::testbench {

template <int Bits>
std::vector<LinkBeat<Bits>> reference_frame(const Trailer& trailer, Words<Bits> words) {
  constexpr int kLanes = Bits / 64;
  const PackedTrailer packed = pack(trailer);
  for (int lane = 0; lane < 4; ++lane) {
    if (lane % kLanes == 0) words.emplace_back();
    words.back().lane[lane % kLanes] = packed.lane[lane];
  }
  uint32_t crc = 0xFFFFFFFF;
  std::vector<LinkBeat<Bits>> beats;
  for (const Word<Bits>& word : words) {
    for (int bit = 0; bit < Bits; ++bit) {
      const bool feedback = ((crc ^ word.lane[bit / 64] >> bit % 64) & 1U) != 0;
      crc = crc >> 1U ^ (feedback ? 0x82F63B78 : 0);
    }
    beats.push_back({word, false});
  }
  beats.back().data.lane[3 % kLanes] |= uint64_t{~crc} << 32U;
  beats.back().last = true;
  return beats;
}

}  // namespace tutti::testbench
