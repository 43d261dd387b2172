// The verifier finds planted faults.
#include "collectives/steps/verifier/verifier.hpp"
#include "tests/collectives/step_cases.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using enum steps::Action;
using steps::Range;
using steps::Step;

constexpr Range kInput{steps::Space::kSource, 0, 2};
constexpr Range kResult{steps::Space::kDestination, 0, 2};
constexpr Range kSpare{steps::Space::kScratch, 0, 2};

Step send(uint32_t peer, Range from) {
  return {.action = kSend, .peer = peer, .from = from};
}
Step receive(uint32_t peer, Range into) {
  return {.action = kReceive, .peer = peer, .into = into};
}
Step wait(size_t step) {
  return {.awaited = step};
}
Step fold(Range left, Range right, Range into) {
  return {.action = kFold, .from = left, .with = right, .into = into};
}
Step copy(Range from, Range into) {
  return {.action = kCopy, .from = from, .into = into};
}

// An allreduce on two ranks. Rank 1 sends before it receives, and is right.
std::string verdict(const std::vector<Step>& first, bool commutes = true) {
  const std::vector<Step> second = {send(0, kInput), wait(0), receive(0, kSpare), wait(2),
                                    fold(kSpare, kInput, kResult)};
  return steps::verify(
      problems_of({.kind = kAllreduce, .ranks = 2, .count = 2, .commutes = commutes}),
      std::vector<steps::StepList>{{first, 2}, {second, 2}});
}

std::string after_exchange(const std::vector<Step>& rest, bool commutes = true) {
  std::vector<Step> all = {send(1, kInput), receive(1, kSpare), wait(0), wait(1)};
  all.insert(all.end(), rest.begin(), rest.end());
  return verdict(all, commutes);
}

TEST_CASE("a wrong fold is found") {
  const Step right = fold(kInput, kSpare, kResult);
  const Step swapped = fold(kSpare, kInput, kResult);
  CHECK(after_exchange({right}, false) == "");
  CHECK(after_exchange({swapped}, false).ends_with("is not folded in rank order"));
  CHECK(after_exchange({swapped}) ==
        "rank 1: element 0 of its result is not folded as rank 0's is");
  CHECK(after_exchange({copy(kInput, kResult)}).ends_with("has the wrong contributions"));
  CHECK(after_exchange({right, fold(kResult, kSpare, kResult)}) ==
        "rank 0, step 5: it folds a contribution twice");
  CHECK(after_exchange({fold(kInput.first(1), kSpare.part(1, 1), kResult.first(1))})
            .ends_with("different elements"));
  CHECK(after_exchange({right, copy(kResult.part(1, 1), kResult.first(1))})
            .ends_with("belongs elsewhere"));
}

TEST_CASE("misuse of memory is found") {
  CHECK(after_exchange({copy(kSpare, kInput)}).ends_with("must stay as it is"));
  CHECK(after_exchange({copy(kResult, kSpare)}).ends_with("undefined"));
  CHECK(after_exchange({copy(kInput, kResult.part(1, 2))}).ends_with("leaves its buffer"));
  CHECK(after_exchange({copy(kSpare, kSpare)}).ends_with("overlap"));
  CHECK(verdict({receive(1, kSpare), fold(kInput, kSpare, kResult)})
            .ends_with("reads what is being received"));
  CHECK(verdict({receive(1, kSpare), copy(kInput, kSpare)})
            .ends_with("writes what is being received"));
  CHECK(verdict({copy(kInput, kSpare), send(1, kSpare), receive(1, kSpare)})
            .ends_with("writes what is being sent"));
}

TEST_CASE("faults in the messages are found") {
  // It would work if sends were buffered.
  CHECK(verdict({send(1, kInput), wait(0), receive(1, kSpare), wait(2),
                 fold(kInput, kSpare, kResult)}) == "rank 0, step 1: it waits for ever");
  CHECK(verdict({receive(1, kSpare.first(1)), wait(0)}).ends_with("the sizes differ"));
  CHECK(verdict({send(2, kInput)}).ends_with("no other rank"));
  CHECK(after_exchange({wait(1)}).ends_with("not in flight"));
  CHECK(after_exchange({fold(kInput, kSpare, kResult), send(1, kInput)}).ends_with("in flight"));
}

TEST_CASE("a barrier that signals before it has heard is found") {
  const auto problems = problems_of({.kind = kBarrier, .ranks = 4});
  std::vector<steps::StepList> lists;
  for (const steps::Problem& own : problems) {
    lists.push_back({{send(own.after(1), {}), receive(own.before(1), {}), send(own.after(2), {}),
                      receive(own.before(2), {}), wait(0), wait(1), wait(2), wait(3)}});
  }
  CHECK(steps::verify(problems, lists) == "rank 0: it may leave before all have entered");
}

TEST_CASE("no algorithm passes with a step left out, or a message sent elsewhere") {
  for (const CollectiveKind kind : kEveryKind) {
    const auto problems = problems_of({.kind = kind, .ranks = 6, .count = 7});
    for (const steps::Algorithm* algorithm : steps::algorithms_for(problems[0])) {
      const std::vector<steps::StepList> right = lists_of(*algorithm, problems);
      for (size_t number = 0; number < right[3].steps.size(); ++number) {
        CAPTURE(describe(problems[0]), algorithm->name, number);
        std::vector<steps::StepList> wrong = right;
        Step& step = wrong[3].steps[number];
        if (step.action == kSend || step.action == kReceive) {
          step.peer = (step.peer + 1) % 6;
          CHECK(steps::verify(problems, wrong) != "");
        }
        step = copy({}, {});
        CHECK(steps::verify(problems, wrong) != "");
      }
    }
  }
}

}  // namespace
}  // namespace tutti::test
