#pragma once

#include <cstddef>
#include <cstdint>

#include "hls/pins.hpp"
#include "sim/host_memory.hpp"

namespace tutti::sim {

// As many as PCIe has tags. It applies to reads and to writes, each by themselves.
constexpr size_t kMaxOpenBursts = 256;

// What is left of a DMA burst that the host link has accepted.
struct OpenBurst {
  uint64_t address = 0;
  uint32_t beats = 0;
  hls::AxiResponse response = hls::AxiResponse::kOkay;  // An error if any of it is outside memory.
};

// Throws ProtocolError for a burst that is not aligned to a word or that crosses 4 KiB.
OpenBurst open_burst(const hls::Burst& burst, uint32_t word_bytes, const HostMemory& memory,
                     bool fails);

}  // namespace tutti::sim
