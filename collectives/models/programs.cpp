#include "collectives/models/programs.hpp"

#include <algorithm>
#include <array>

namespace tutti::models {
namespace {

using steps::Range;
using steps::Space;

// A card's word, and a cache line.
constexpr size_t kAlignment = 64;

// Lays the source, the destination and the scratch space end to end.
steps::StepList in_scratch_bytes(steps::StepList list, size_t element_bytes) {
  std::array<size_t, static_cast<size_t>(Space::kScratch) + 2> starts = {};
  for (const steps::Step& step : list.steps) {
    for (const Range& range : {step.from, step.with, step.into}) {
      size_t& bytes = starts[static_cast<size_t>(range.space) + 1];
      bytes = std::max(bytes, range.end() * element_bytes);
    }
  }
  for (size_t space = 1; space < starts.size(); ++space) {
    starts[space] = starts[space - 1] + (starts[space] + kAlignment - 1) / kAlignment * kAlignment;
  }
  for (steps::Step& step : list.steps) {
    for (Range* range : {&step.from, &step.with, &step.into}) {
      const size_t offset =
          starts[static_cast<size_t>(range->space)] + range->offset * element_bytes;
      *range = {Space::kScratch, range->count == 0 ? 0 : offset, range->count * element_bytes};
    }
  }
  list.scratch = starts.back();
  return list;
}

}  // namespace

Programs programs_of(const steps::Algorithm& algorithm, uint32_t ranks, uint64_t bytes,
                     uint64_t segment_bytes) {
  const size_t element = is_reduction(algorithm.kind) ? kElementBytes : 1;
  const steps::Problem call = {.kind = algorithm.kind,
                               .ranks = ranks,
                               .count = bytes / element,
                               .element_bytes = element,
                               .grain = kAlignment / element,
                               .segment_bytes = segment_bytes};
  return {ranks, [&algorithm, call](uint32_t rank) {
            steps::Problem problem = call;
            problem.rank = rank;
            return in_scratch_bytes(algorithm.steps(problem), call.element_bytes);
          }};
}

}  // namespace tutti::models
