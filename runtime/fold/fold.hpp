// A reduction's arithmetic on the host, as docs/reductions.md defines it.
#pragma once

#include <cstddef>
#include <span>

#include "hls/interface/reduction.hpp"

namespace tutti::host {

// Gives the card's bits, NaNs included, provided that the thread rounds to nearest and keeps
// subnormals. The spans need no alignment, and `result` may be either operand. Throws
// std::invalid_argument unless hls::can_fold() holds and all three have the same whole number of
// elements.
void fold(hls::ElementType type, hls::Operation operation, std::span<const std::byte> left,
          std::span<const std::byte> right, std::span<std::byte> result);

}  // namespace tutti::host
