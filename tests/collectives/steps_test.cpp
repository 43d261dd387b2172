#include <algorithm>

#include "collectives/steps/mpich_choice.hpp"
#include "collectives/steps/verifier/verifier.hpp"
#include "tests/collectives/step_cases.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using steps::Problem;

// Each algorithm gets one in `stride` of the variations that it solves, and at least one.
void prove(uint32_t ranks, size_t stride) {
  for (const CollectiveKind kind : kEveryKind) {
    const std::vector<Problem> calls = variations(kind, ranks);
    for (const steps::Algorithm* algorithm : steps::algorithms_for({.kind = kind})) {
      std::vector<Problem> solved = calls;
      std::erase_if(solved, [&](const Problem& call) { return !algorithm->solves(call); });
      // The last variation has no elements, and proves little by itself.
      const size_t first = ranks % std::clamp<size_t>(solved.size() - 1, 1, stride);
      for (size_t index = first; index < solved.size(); index += stride) {
        CAPTURE(algorithm->name, describe(solved[index]));
        const std::vector<Problem> problems = problems_of(solved[index]);
        REQUIRE(steps::verify(problems, lists_of(*algorithm, problems)) == "");
      }
    }
  }
}

TEST_CASE("every algorithm is proved for 1 to 70 ranks") {
  for (uint32_t ranks = 1; ranks <= 70; ++ranks) prove(ranks, ranks <= 18 ? 1 : 7);
}

TEST_CASE("every variation is proved for 1 to 70 ranks", "[.][exhaustive]") {
  for (uint32_t ranks = 1; ranks <= 70; ++ranks) prove(ranks, 1);
}

TEST_CASE("all ranks of a call make the same choice, and it solves the call") {
  for (const CollectiveKind kind : kEveryKind) {
    for (const Problem& call : variations(kind, 12)) {
      CAPTURE(describe(call));
      const std::vector<Problem> problems = problems_of(call);
      const steps::Algorithm& first = steps::mpich_choice(problems[0]);
      CHECK(first.solves(call));
      for (const Problem& problem : problems) REQUIRE(&steps::mpich_choice(problem) == &first);
    }
  }
}

TEST_CASE("MPICH's choice changes at its thresholds") {
  const auto choice = [](CollectiveKind kind, uint32_t ranks, size_t bytes, bool commutes = true) {
    return std::string(steps::mpich_choice({.kind = kind,
                                            .ranks = ranks,
                                            .count = bytes / 8,
                                            .element_bytes = 8,
                                            .commutes = commutes,
                                            .user_operation = !commutes})
                           .name);
  };
  CHECK(choice(kBarrier, 16, 0) == "dissemination");
  CHECK(choice(kBroadcast, 16, 12'280) == "binomial");
  CHECK(choice(kBroadcast, 7, 1 << 20) == "binomial");
  CHECK(choice(kBroadcast, 16, 12'288) == "scatter-doubling");
  CHECK(choice(kBroadcast, 12, 12'288) == "scatter-ring");
  CHECK(choice(kBroadcast, 16, 524'288) == "scatter-ring");
  CHECK(choice(kReduce, 16, 2048) == "binomial");
  CHECK(choice(kReduce, 16, 2056) == "rabenseifner");
  CHECK(choice(kAllreduce, 16, 2048) == "doubling");
  CHECK(choice(kAllreduce, 16, 2056) == "rabenseifner");
  CHECK(choice(kAllreduce, 1024, 4096) == "doubling");
  CHECK(choice(kAllreduce, 16, 1 << 20, false) == "doubling");
  CHECK(choice(kAlltoall, 8, 256) == "bruck");
  CHECK(choice(kAlltoall, 7, 256) == "scattered");
  CHECK(choice(kAlltoall, 8, 32'768) == "scattered");
  CHECK(choice(kAlltoall, 8, 32'776) == "pairwise");
  CHECK(choice(kAllgather, 16, 32'760) == "doubling");
  CHECK(choice(kAllgather, 16, 32'768) == "ring");
  CHECK(choice(kAllgather, 10, 8184) == "bruck");
  CHECK(choice(kAllgather, 10, 8192) == "ring");
  CHECK(choice(kReduceScatter, 16, 32'760) == "halving");
  CHECK(choice(kReduceScatter, 16, 32'768) == "pairwise");
  CHECK(choice(kReduceScatter, 16, 24, false) == "doubling");
  CHECK(choice(kReduceScatter, 16, 32, false) == "pairwise");
}

TEST_CASE("the busiest rank sends what the algorithm's cost formula says") {
  struct Cost {
    CollectiveKind kind;
    const char* name;
    size_t messages;
    size_t elements;
  };
  // 16 ranks; a vector or a block has 160 elements.
  for (const Cost& cost : std::vector<Cost>{{kBarrier, "dissemination", 4, 0},
                                            {kBroadcast, "binomial", 4, 4 * 160},
                                            {kBroadcast, "scatter-doubling", 8, 2 * 150},
                                            {kBroadcast, "scatter-ring", 4 + 15, 2 * 150},
                                            {kAllreduce, "doubling", 4, 4 * 160},
                                            {kAllreduce, "rabenseifner", 8, 2 * 150},
                                            {kAllreduce, "ring", 30, 2 * 150},
                                            {kAlltoall, "bruck", 4, 4 * 8 * 160},
                                            {kAlltoall, "pairwise", 15, 15 * 160},
                                            {kAllgather, "doubling", 4, 15 * 160},
                                            {kAllgather, "bruck", 4, 15 * 160},
                                            {kReduceScatter, "halving", 4, 15 * 160}}) {
    CAPTURE(cost.name);
    const steps::StepList list = steps::find_algorithm(cost.kind, cost.name)
                                     .steps({.kind = cost.kind, .ranks = 16, .count = 160});
    size_t messages = 0;
    size_t elements = 0;
    for (const steps::Step& step : list.steps) {
      if (step.action != steps::Action::kSend) continue;
      ++messages;
      elements += step.from.count;
    }
    CHECK(messages == cost.messages);
    CHECK(elements == cost.elements);
  }
}

TEST_CASE("an algorithm refuses a call that it does not solve") {
  const steps::Algorithm& ring = steps::find_algorithm(kAllreduce, "ring");
  CHECK_THROWS_AS(ring.steps({.kind = kAllreduce, .commutes = false}), std::invalid_argument);
  CHECK_THROWS_AS(ring.steps({.kind = kAllreduce, .ranks = 2, .rank = 2}), std::invalid_argument);
  CHECK_THROWS_AS(steps::find_algorithm(kScan, "ring"), std::invalid_argument);
}

}  // namespace
}  // namespace tutti::test
