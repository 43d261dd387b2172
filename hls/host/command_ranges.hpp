// Whether a command's vectors lie in the job's memory, and its windows in their buffers. These sums
// are too deep for the dispatcher's cycle, so they are made in the one before it.
#pragma once

#include "hls/host/command.hpp"
#include "hls/interface/exchange.hpp"

namespace tutti {
namespace hls {

// A window for each sender, end to end.
inline bool windows_fit(uint32_t windows, uint32_t senders = 1) {
  constexpr uint32_t kLargestLog = index_bits(kBufferWords);
  const uint32_t size_log = window::kSizeLog.get(windows);
  const UInt<kLargestLog + 3> words = senders << size_log;
  return size_log <= kLargestLog && window::kBase.get(windows) + words <= kBufferWords;
}

inline RangesThatFit ranges_that_fit(const Command& command, uint32_t memory_words) {
  const uint32_t(&arguments)[kArgumentCount] = command.arguments;
  const auto is_in_memory = [&](uint32_t start, uint32_t words) {
    return uint64_t{arguments[start]} + words <= memory_words;
  };
  const uint32_t ring_log = layout::kRingLog.get(arguments[argument::kLayout]);
  const uint32_t children = layout::kChildCount.get(arguments[argument::kLayout]);
  const uint32_t words =
      command.is_put() || ring_log == 0 ? arguments[argument::kWords] : 1U << ring_log;
  return {is_in_memory(argument::kSource, words), is_in_memory(argument::kDestination, words),
          is_in_memory(argument::kLanding, arguments[argument::kLandingWords]),
          windows_fit(arguments[argument::kFoldWindows], children) &&
              windows_fit(arguments[argument::kFoldWindows] >> window::kBits),
          windows_fit(arguments[argument::kMulticastWindow])};
}

}  // namespace hls
}  // namespace tutti
