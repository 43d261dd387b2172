#pragma once

#include <cstddef>
#include <vector>

namespace tutti::sim {

// A queue that allocates only when it is longer than ever before.
template <class T>
class Fifo {
 public:
  bool empty() const { return head_ == tail_; }
  size_t size() const { return tail_ - head_; }
  T& front() { return items_[head_ & mask_]; }
  const T& front() const { return items_[head_ & mask_]; }
  void pop() { ++head_; }

  // The new item, with whatever its place held before.
  T& push() {
    if (size() > mask_) grow();
    return items_[tail_++ & mask_];
  }

 private:
  void grow() {
    std::vector<T> larger(2 * items_.size());
    const size_t larger_mask = larger.size() - 1;
    for (size_t index = head_; index != tail_; ++index) {
      larger[index & larger_mask] = items_[index & mask_];
    }
    items_.swap(larger);
    mask_ = larger_mask;
  }

  std::vector<T> items_ = std::vector<T>(1);
  size_t mask_ = 0;
  size_t head_ = 0;
  size_t tail_ = 0;
};

}  // namespace tutti::sim
