#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

namespace tutti::card {

// First-fit allocation from a range of numbers. Thread-safe.
class RangeAllocator {
 public:
  // Owns a part of the range, and returns it when destroyed.
  class Lease {
   public:
    Lease(Lease&& other) noexcept;
    Lease& operator=(Lease&& other) noexcept;
    ~Lease();

    size_t start() const { return start_; }
    size_t size() const { return size_; }

   private:
    friend class RangeAllocator;
    Lease(RangeAllocator* owner, size_t start, size_t size)
        : owner_(owner), start_(start), size_(size) {}

    RangeAllocator* owner_;
    size_t start_;
    size_t size_;
  };

  // Sizes are rounded up to the granule, so parts are as aligned as `start` and the granule are.
  RangeAllocator(size_t start, size_t size, size_t granule);

  // Nothing if no free run is long enough.
  std::optional<Lease> allocate(size_t size);

 private:
  void release(size_t start, size_t size);

  size_t granule_;
  std::mutex mutex_;
  std::map<size_t, size_t> free_sizes_by_start_;
};

}  // namespace tutti::card
