// What each collective means, as MPI defines it.
#pragma once

#include <span>
#include <vector>

#include "collectives/steps/verifier/symbol.hpp"

namespace tutti::steps {

// An element of a destination.
struct Wanted {
  enum class Kind : uint8_t { kUntouched, kAnything, kResult };

  Kind kind = Kind::kUntouched;
  RankSet ranks = {};
  size_t index = 0;
};

// One rank's buffers at the start, and its destination at the end.
struct Meaning {
  std::vector<Symbol> source;
  std::vector<Symbol> destination;
  std::vector<Wanted> wanted;
};

Meaning meaning_for(std::span<const Problem> problems, uint32_t rank);

}  // namespace tutti::steps
