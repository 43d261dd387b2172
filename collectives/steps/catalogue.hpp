// The host algorithms, by collective and name.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "collectives/steps/problem.hpp"
#include "collectives/steps/step.hpp"

namespace tutti::steps {

class Writer;

struct Algorithm {
  enum class Needs : uint8_t { kNothing, kCommutativity, kEqualBlocks };

  // Equal on all ranks of a call.
  bool solves(const Problem& problem) const;
  // Throws std::invalid_argument unless it solves the problem.
  StepList steps(const Problem& problem) const;

  CollectiveKind kind;
  std::string_view name;
  void (*write)(const Problem&, Writer&);
  Needs needs = Needs::kNothing;
};

// Those that solve the problem: never none.
std::vector<const Algorithm*> algorithms_for(const Problem& problem);
// Throws std::invalid_argument.
const Algorithm& find_algorithm(CollectiveKind kind, std::string_view name);

}  // namespace tutti::steps
