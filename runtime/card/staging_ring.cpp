#include "runtime/card/staging_ring.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/card/progress.hpp"

namespace tutti::card {

StagingRing::StagingRing(Card& card, uint32_t slot, const Parts<const std::byte>& sources,
                         const Parts<std::byte>& destinations, size_t bytes)
    : card_(card),
      sources_(sources),
      destinations_(destinations),
      bytes_(bytes),
      offset_(card.map().own_staging(slot)),
      size_(card.map().own_ring_bytes) {
  for (size_t size = std::bit_ceil(std::min(bytes, kMostBytes)); size > size_; size /= 2) {
    lease_ = card.heap().allocate(size);
    if (!lease_) continue;
    offset_ = lease_->start();
    size_ = size;
  }
  if (sources_.empty()) fill();
}

size_t StagingRing::copy(size_t finished) {
  skip_unwanted(finished);
  size_t copied = fill();
  if (copied == 0) copied = empty(finished);
  if (sources_.empty()) fill();
  return copied;
}

void StagingRing::skip_unwanted(size_t finished) {
  const size_t wanted = destinations_.empty() ? bytes_ : destinations_.front().position;
  emptied_ = std::max(emptied_, std::min(finished, wanted));
}

size_t StagingRing::fill() {
  const size_t room = std::min(bytes_, emptied_ + size_) - ready_;
  if (sources_.empty()) {
    ready_ += room;
    return 0;
  }
  const size_t place = ready_ % size_;
  const size_t count = std::min({room, kCopyChunkBytes, size_ - place});
  const size_t end = ready_ + count;
  for (; !sources_.empty() && sources_.front().position < end; sources_ = sources_.subspan(1)) {
    const Part<const std::byte>& part = sources_.front();
    const size_t from = std::max(part.position, ready_);
    std::memcpy(&card_.memory()[offset_ + place + (from - ready_)],
                &part.bytes[from - part.position], std::min(part.end(), end) - from);
    if (part.end() > end) break;
  }
  if (count != 0) card_.device().sync_to_card(offset_ + place, count);
  ready_ = end;
  return count;
}

size_t StagingRing::empty(size_t finished) {
  if (destinations_.empty() || finished <= emptied_) return 0;
  const Part<std::byte>& part = destinations_.front();
  const size_t place = emptied_ % size_;
  const size_t count =
      std::min({std::min(finished, part.end()) - emptied_, kCopyChunkBytes, size_ - place});
  card_.device().sync_from_card(offset_ + place, count);
  std::memcpy(&part.bytes[emptied_ - part.position], &card_.memory()[offset_ + place], count);
  emptied_ += count;
  if (emptied_ == part.end()) destinations_ = destinations_.subspan(1);
  return count;
}

}  // namespace tutti::card
