// Whole calls for the tests of step lists: a problem for each rank.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "collectives/steps/catalogue.hpp"

namespace tutti::test {

inline constexpr std::array kEveryKind = {
    CollectiveKind::kBarrier,   CollectiveKind::kBroadcast, CollectiveKind::kReduce,
    CollectiveKind::kAllreduce, CollectiveKind::kAlltoall,  CollectiveKind::kAllgather,
    CollectiveKind::kGather,    CollectiveKind::kScatter,   CollectiveKind::kReduceScatter,
    CollectiveKind::kScan,      CollectiveKind::kExscan};

// `shared` as each rank sees it. An irregular call gets blocks of 0 to 2 * count elements; on odd
// ranks they lie in reverse order, with gaps.
std::vector<steps::Problem> problems_of(const steps::Problem& shared);
std::vector<steps::StepList> lists_of(const steps::Algorithm& algorithm,
                                      const std::vector<steps::Problem>& problems);

// The calls worth trying on this many ranks: roots, counts, in place, v forms and operations.
std::vector<steps::Problem> variations(CollectiveKind kind, uint32_t ranks);
std::string describe(const steps::Problem& shared);

}  // namespace tutti::test
