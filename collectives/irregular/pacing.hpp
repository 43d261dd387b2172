// Turns a stage into what each member does. Members share no clock, and a card sends as fast as it
// can. So one that should pause waits for a cue: an empty message, which a member that is busy
// then sends from the right place among its own pieces.
//
// A card only counts cues. Each is sent earlier in the timetable than the piece that waits for it,
// so the earliest wait always ends.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "collectives/irregular/timetable.hpp"

namespace tutti::irregular {

struct Move {
  Piece piece;         // One of size 0 is a cue to the end of its leg.
  bool waits = false;  // For one more cue.

  bool is_cue() const { return piece.size == 0; }
};

struct Itinerary {
  std::vector<Move> moves;
  uint32_t arrivals = 0;  // Other moves that end here, cues too.
};

struct Pace {
  // A member may run this far ahead of the timetable without a wait.
  uint64_t tolerance = 0;
  // A cue comes at a multiple of this within a piece.
  uint64_t grain = 1;
  // From sending a cue until the piece that waits for it leaves. Not zero.
  std::function<uint64_t(Pair)> delay;
};

Itinerary itinerary(const Stage& stage, uint32_t members, const Pace& pace, uint32_t member);

}  // namespace tutti::irregular
