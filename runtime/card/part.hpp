#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tutti::card {

// Bytes of the caller's, and their place in what the card carries.
template <class Byte>
struct Part {
  size_t position = 0;
  std::span<Byte> bytes;

  size_t end() const { return position + bytes.size(); }
};
// In that order, and none of them empty.
template <class Byte>
using Parts = std::vector<Part<Byte>>;

}  // namespace tutti::card
