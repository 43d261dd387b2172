#pragma once

#include <cstdint>
#include <limits>

namespace tutti::sim {

// Simulated time, and lengths of it, in ticks of the cards' clock.
using Cycle = uint64_t;

constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

}  // namespace tutti::sim
