// Copies to make a chunk at a time, so that the host attends to its card in between.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <deque>
#include <span>

#include "runtime/card/progress.hpp"

namespace tutti::card {

class CopyList {
 public:
  // As much as both hold.
  void add(std::span<std::byte> to, std::span<const std::byte> from) {
    const size_t bytes = std::min(to.size(), from.size());
    if (bytes != 0 && to.data() != from.data()) copies_.push_back({to.data(), from.first(bytes)});
  }
  bool empty() const { return copies_.empty(); }

  // Returns the bytes that it copied.
  size_t copy_chunk() {
    size_t copied = 0;
    while (!copies_.empty() && copied < kCopyChunkBytes) {
      Copy& copy = copies_.front();
      const size_t bytes = std::min(copy.from.size(), kCopyChunkBytes - copied);
      std::memcpy(copy.to, copy.from.data(), bytes);
      copy = {copy.to + bytes, copy.from.subspan(bytes)};
      if (copy.from.empty()) copies_.pop_front();
      copied += bytes;
    }
    return copied;
  }

 private:
  struct Copy {
    std::byte* to;
    std::span<const std::byte> from;
  };

  std::deque<Copy> copies_;
};

}  // namespace tutti::card
