// The windows in one of the card's three buffers. Each slot owns a small one, so that its group
// always progresses; the rest of the buffer is lent while it is free, and never waited for.
#pragma once

#include <cstdint>
#include <optional>

#include "hls/interface/limits.hpp"
#include "runtime/card/range_allocator.hpp"

namespace tutti::card {

struct Window {
  uint32_t argument = 0;  // As hls::window describes it.
  std::optional<RangeAllocator::Lease> lease = std::nullopt;
};

class WindowPool {
 public:
  static constexpr uint32_t kOwnWords = 8;

  // For `senders` equal windows, end to end, each of `wanted` words if there is room.
  Window take(uint32_t slot, uint32_t senders, uint32_t wanted);

 private:
  static constexpr uint32_t kAllOwnWords = kOwnWords * hls::kGroupSlots;

  RangeAllocator lendable_{kAllOwnWords, hls::kBufferWords - kAllOwnWords, 1};
};

}  // namespace tutti::card
