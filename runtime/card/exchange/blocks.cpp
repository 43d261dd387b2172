#include "runtime/card/exchange/blocks.hpp"

#include <algorithm>

namespace tutti::card {
namespace {

template <class Byte>
std::span<Byte> bytes_of(Byte* buffer, Block block) {
  if (block.bytes == 0) return {};
  // By address, since the buffer may be null.
  const uintptr_t start =
      reinterpret_cast<uintptr_t>(buffer) + static_cast<uintptr_t>(block.offset);
  return {reinterpret_cast<Byte*>(start), block.bytes};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

bool ExchangeBlocks::goes(uint32_t from, uint32_t to) const {
  if (kind() == CollectiveKind::kGather) return to == collective_.root;
  return kind() != CollectiveKind::kScatter || from == collective_.root;
}

bool ExchangeBlocks::sends_one_block() const {
  return kind() == CollectiveKind::kAllgather || kind() == CollectiveKind::kGather;
}

std::span<const std::byte> ExchangeBlocks::outgoing(uint32_t peer) const {
  if (!sends_to(peer)) return {};
  return bytes_of(static_cast<const std::byte*>(collective_.source),
                  sends_one_block() ? Block{0, collective_.bytes} : collective_.source_block(peer));
}

std::span<std::byte> ExchangeBlocks::incoming(uint32_t peer) const {
  if (!hears_from(peer)) return {};
  return bytes_of(
      static_cast<std::byte*>(collective_.destination),
      receives_one_block() ? Block{0, collective_.bytes} : collective_.destination_block(peer));
}

bool ExchangeBlocks::overwrites_source() const {
  return kind() == CollectiveKind::kAlltoall && collective_.source == collective_.destination;
}

size_t ExchangeBlocks::longest() const {
  if (!collective_.irregular) return collective_.bytes;
  size_t longest = 0;
  for (uint32_t peer = 0; peer < members_; ++peer) {
    if (peer == rank_ && kind() != CollectiveKind::kAllgather) continue;
    longest = std::max(longest, incoming(peer).size());
    if (kind() != CollectiveKind::kAllgather) longest = std::max(longest, outgoing(peer).size());
  }
  return longest;
}

bool ExchangeBlocks::all_know_longest() const {
  return !collective_.irregular || kind() == CollectiveKind::kAllgather;
}

}  // namespace tutti::card
