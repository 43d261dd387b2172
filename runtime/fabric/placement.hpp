// Restates a collective on plain memory in the terms of a list of steps.
#pragma once

#include <cstdint>

#include "collectives/steps/problem.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/steps/executor.hpp"

namespace tutti::fabric {

struct Placement {
  steps::Problem problem;
  steps::Operands operands;  // Without scratch space.
};

// The problem is irregular if the collective is, or if this member's blocks lie apart. The operands
// refer to the collective's fold.
Placement place(const host::Collective& plain, uint32_t rank, uint32_t members);

// Whether an operand's equal blocks do not lie end to end.
inline bool lies_apart(const host::Operand& operand) {
  return operand.stride != static_cast<std::ptrdiff_t>(operand.bytes);
}

}  // namespace tutti::fabric
