// Proves the step lists of one call, by running them on symbols. It shares no logic with the
// algorithms or their writer: it reads only the fields of the problems and the steps.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "collectives/steps/problem.hpp"
#include "collectives/steps/step.hpp"

namespace tutti::steps {

constexpr uint32_t kMostVerifiedRanks = 128;

// One problem and one list for each rank. Returns the first fault, or nothing if all this holds:
//  - every result has each of its contributions once, in rank order unless the operation commutes,
//    and an allreduce folds in the same way for every rank;
//  - nobody leaves a barrier before hearing from all;
//  - nothing deadlocks, even if a send ends only once its receive has started;
//  - every message is matched by one of its size, and is waited for once;
//  - no step conflicts with a message in flight, reads what is undefined, or leaves its buffers;
//  - the source, and the destination outside the result, stay as they were.
// Messages match in a fixed order and steps in flight do not conflict, so one run stands for every
// timing. Throws std::invalid_argument beyond kMostVerifiedRanks.
std::string verify(std::span<const Problem> problems, std::span<const StepList> lists);

}  // namespace tutti::steps
