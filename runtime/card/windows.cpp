#include "runtime/card/windows.hpp"

#include <algorithm>
#include <bit>

#include "hls/interface/commands.hpp"

namespace tutti::card {
namespace {

uint32_t argument_for(size_t base, uint32_t words) {
  return static_cast<uint32_t>(hls::window::kBase.put(base) |
                               hls::window::kSizeLog.put(std::countr_zero(words)));
}

}  // namespace

Window WindowPool::take(uint32_t slot, uint32_t senders, uint32_t wanted) {
  static_assert(kOwnWords >= hls::kMaxChildren, "every child needs a word");
  const uint32_t own = std::bit_floor(kOwnWords / std::max(senders, 1U));
  for (uint32_t words = std::bit_ceil(wanted); senders != 0 && words > own; words /= 2) {
    if (auto lease = lendable_.allocate(size_t{words} * senders)) {
      const uint32_t argument = argument_for(lease->start(), words);
      return {argument, std::move(lease)};
    }
  }
  return {argument_for(size_t{slot} * kOwnWords, own)};
}

}  // namespace tutti::card
