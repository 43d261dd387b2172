// Checks timetables and itineraries. It shares no code with what builds them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "collectives/irregular/matrix.hpp"
#include "collectives/irregular/pacing.hpp"
#include "collectives/irregular/paths.hpp"
#include "collectives/irregular/timetable.hpp"

namespace tutti::irregular {

// What a method promises, beyond one piece at a time from each sender.
struct Promises {
  bool receivers_take_one = true;
  const Paths* links_carry_one = nullptr;
  uint32_t most_at_once = UINT32_MAX;
};

// Each returns the first fault, or nothing.

// Every unit of every block reaches its receiver once, and leaves only a member that holds it.
std::string check_timetable(const Matrix& matrix, const Timetable& timetable,
                            const Promises& promises = {});
// The itineraries, by member, send what the stage does, in its order; no wait lasts for ever; and
// each member expects just what comes.
std::string check_itineraries(const Stage& stage, std::span<const Itinerary> itineraries);

}  // namespace tutti::irregular
