#include "runtime/card/range_allocator.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tutti::card {

RangeAllocator::Lease::Lease(Lease&& other) noexcept
    : owner_(std::exchange(other.owner_, nullptr)), start_(other.start_), size_(other.size_) {}

RangeAllocator::Lease& RangeAllocator::Lease::operator=(Lease&& other) noexcept {
  Lease taken(std::move(other));
  std::swap(owner_, taken.owner_);
  std::swap(start_, taken.start_);
  std::swap(size_, taken.size_);
  return *this;
}

RangeAllocator::Lease::~Lease() {
  if (owner_ != nullptr) owner_->release(start_, size_);
}

RangeAllocator::RangeAllocator(size_t start, size_t size, size_t granule) : granule_(granule) {
  if (size >= granule) free_sizes_by_start_.emplace(start, size - size % granule);
}

std::optional<RangeAllocator::Lease> RangeAllocator::allocate(size_t size) {
  const size_t wanted = std::max<size_t>(size, 1);
  const std::scoped_lock lock(mutex_);
  const auto run = std::ranges::find_if(free_sizes_by_start_,
                                        [&](const auto& free) { return free.second >= wanted; });
  if (run == free_sizes_by_start_.end()) return {};
  const auto [start, available] = *run;
  const size_t taken = (wanted + granule_ - 1) / granule_ * granule_;
  free_sizes_by_start_.erase(run);
  if (available > taken) free_sizes_by_start_.emplace(start + taken, available - taken);
  return Lease(this, start, taken);
}

void RangeAllocator::release(size_t start, size_t size) {
  const std::scoped_lock lock(mutex_);
  auto next = free_sizes_by_start_.lower_bound(start);
  if (next != free_sizes_by_start_.end() && next->first == start + size) {
    size += next->second;
    next = free_sizes_by_start_.erase(next);
  }
  if (next != free_sizes_by_start_.begin()) {
    auto& [previous_start, previous_size] = *std::prev(next);
    if (previous_start + previous_size == start) {
      previous_size += size;
      return;
    }
  }
  free_sizes_by_start_.emplace_hint(next, start, size);
}

}  // namespace tutti::card
