// The data of an experiment, from its seed, and the result that it must give. This shares no code
// with the card.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tools/tutti/sim/experiment.hpp"

namespace tutti::cli {

// `vector` has the experiment's size. Floating-point elements are never zero, and any sum of them
// over ranks is exact: the order of folding cannot change a result, but a lost term always does.
void fill_source(const Experiment& experiment, uint32_t rank, std::span<std::byte> vector);

std::vector<std::byte> expected_result(const Experiment& experiment);

}  // namespace tutti::cli
