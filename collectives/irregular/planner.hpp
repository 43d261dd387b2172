// Timetables for the card, and the choice between them and the methods that need none. Sizes are
// in the card's words. The results depend only on the arguments, so all members agree.
#pragma once

#include <cstdint>

#include "collectives/exchange_method.hpp"
#include "collectives/irregular/matrix.hpp"
#include "collectives/irregular/pacing.hpp"
#include "collectives/irregular/paths.hpp"

namespace tutti::irregular {

// Every member holds the whole matrix.
constexpr uint32_t kMaxMembers = 256;

constexpr uint32_t most_members(ExchangeMethod method) {
  using enum ExchangeMethod;
  const bool is_cubic =
      method == kMaxSum || method == kMaxMin || method == kSplit || method == kTwoStage;
  return is_cubic ? 128 : kMaxMembers;
}

// For two members or more. `runs` is how often a timetable is expected to run: they share the cost
// of planning it.
ExchangeMethod choose_method(const Matrix& words, const Paths& paths, uint64_t runs);

// For a method that is_timed().
Timetable plan(ExchangeMethod method, const Matrix& words, const Paths& paths);
// It keeps a reference to `paths`.
Pace pace_of(ExchangeMethod method, const Paths& paths);

}  // namespace tutti::irregular
