#include "sim/burst.hpp"

#include <fmt/core.h>

#include "sim/protocol_error.hpp"

namespace tutti::sim {

OpenBurst open_burst(const hls::Burst& burst, uint32_t word_bytes, const HostMemory& memory,
                     bool fails) {
  const uint32_t beats = burst.length + 1U;
  const uint64_t bytes = uint64_t{beats} * word_bytes;
  if (burst.address % word_bytes != 0) {
    throw ProtocolError(fmt::format("its DMA burst at {:#x} is not aligned", burst.address));
  }
  if (burst.address % kPageBytes + bytes > kPageBytes) {
    throw ProtocolError(
        fmt::format("its DMA burst of {} bytes at {:#x} crosses 4 KiB", bytes, burst.address));
  }
  if (fails) return {burst.address, beats, hls::AxiResponse::kSlaveError};
  return {burst.address, beats,
          memory.holds(burst.address, bytes) ? hls::AxiResponse::kOkay
                                             : hls::AxiResponse::kDecodeError};
}

}  // namespace tutti::sim
