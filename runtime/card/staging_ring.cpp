#include "runtime/card/staging_ring.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tutti::card {

StagingRing::StagingRing(Card& card, uint32_t slot, const std::byte* source, std::byte* destination,
                         size_t bytes)
    : card_(card),
      source_(source),
      destination_(destination),
      bytes_(bytes),
      offset_(card.map().own_staging(slot)),
      size_(card.map().own_staging_bytes) {
  for (size_t size = std::bit_ceil(std::min(bytes, kMostBytes)); size > size_; size /= 2) {
    lease_ = card.heap().allocate(size);
    if (!lease_) continue;
    offset_ = lease_->start();
    size_ = size;
  }
  if (source_ == nullptr) fill();
}

size_t StagingRing::copy(size_t finished) {
  if (destination_ == nullptr) emptied_ = finished;
  size_t copied = source_ != nullptr ? fill() : 0;
  if (copied == 0) copied = empty(finished);
  if (source_ == nullptr) fill();
  return copied;
}

size_t StagingRing::fill() {
  const size_t room = std::min(bytes_, emptied_ + size_) - ready_;
  const size_t place = ready_ % size_;
  const size_t count = source_ == nullptr ? room : std::min({room, kChunkBytes, size_ - place});
  if (source_ != nullptr && count != 0) {
    std::memcpy(&card_.memory()[offset_ + place], source_ + ready_, count);
    card_.device().sync_to_card(offset_ + place, count);
  }
  ready_ += count;
  return count;
}

size_t StagingRing::empty(size_t finished) {
  const size_t place = emptied_ % size_;
  const size_t count = std::min({finished - emptied_, kChunkBytes, size_ - place});
  if (count == 0) return 0;
  card_.device().sync_from_card(offset_ + place, count);
  std::memcpy(destination_ + emptied_, &card_.memory()[offset_ + place], count);
  emptied_ += count;
  return count;
}

}  // namespace tutti::card
