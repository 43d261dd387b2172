// The lists of all ranks, in the form in which they are priced and timed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "collectives/steps/catalogue.hpp"

namespace tutti::models {

// Every range counts bytes of scratch space, so whoever runs them needs nothing else. Folds are of
// doubles.
struct Programs {
  uint32_t ranks = 1;
  std::function<steps::StepList(uint32_t rank)> list_of;
};

constexpr size_t kElementBytes = sizeof(double);

// One call with rank 0 as its root. `bytes` is the vector or a block, and a segment of 0 leaves a
// pipeline to its own rule.
Programs programs_of(const steps::Algorithm& algorithm, uint32_t ranks, uint64_t bytes,
                     uint64_t segment_bytes = 0);

}  // namespace tutti::models
