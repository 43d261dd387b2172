// An all-to-all exchange cut into phases, within which no two messages meet.
#pragma once

#include <cstdint>
#include <vector>

namespace tutti {

// kNone exactly when both ends have the same coordinate.
enum class Direction : int8_t { kMinus = -1, kNone = 0, kPlus = 1 };

// Travels along x, then along y. The directions are stored because half way round a ring both are
// shortest, and a router's own choice would collide with other messages of the phase.
struct ScheduledMessage {
  uint32_t source = 0;
  uint32_t destination = 0;
  Direction x_direction = Direction::kNone;
  Direction y_direction = Direction::kNone;

  bool operator==(const ScheduledMessage&) const = default;
};

using Phase = std::vector<ScheduledMessage>;
// A node's block for itself is left out.
using Schedule = std::vector<Phase>;

}  // namespace tutti
