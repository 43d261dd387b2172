// Step lists on real bytes, over a transport that moves messages at random times.
#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <random>
#include <set>

#include "runtime/steps/executor.hpp"
#include "tests/collectives/step_cases.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;

// x -> scale * x + shift. Composing these is associative, and does not commute.
struct Map {
  uint64_t scale = 1;
  uint64_t shift = 0;

  Map then(Map next) const { return {scale * next.scale, shift * next.scale + next.shift}; }
  bool operator==(const Map&) const = default;
};
using Maps = std::vector<Map>;

void compose(std::span<const std::byte> left, std::span<const std::byte> right,
             std::span<std::byte> result) {
  for (size_t offset = 0; offset < result.size(); offset += sizeof(Map)) {
    Map first;
    Map second;
    std::memcpy(&first, &left[offset], sizeof(Map));
    std::memcpy(&second, &right[offset], sizeof(Map));
    const Map both = first.then(second);
    std::memcpy(&result[offset], &both, sizeof(Map));
  }
}

class SlowTransport final : public steps::Transport {
 public:
  SlowTransport(std::deque<SlowTransport>& all, uint32_t rank, std::mt19937& random)
      : all_(all), random_(random), rank_(rank) {}

  void send(size_t step, uint32_t peer, std::span<const std::byte> bytes) override {
    sends_[peer].emplace_back(step, bytes);
  }
  void receive(size_t step, uint32_t peer, std::span<std::byte> room) override {
    receives_[peer].emplace_back(step, room);
  }
  bool poll() override {
    for (auto& [peer, receives] : receives_) {
      auto& sends = all_[peer].sends_[rank_];
      if (receives.empty() || sends.empty() || random_() % 4 != 0) continue;
      std::ranges::copy(sends.front().second, receives.front().second.begin());
      ended_.insert(receives.front().first);
      all_[peer].ended_.insert(sends.front().first);
      receives.pop_front();
      sends.pop_front();
    }
    return false;
  }
  bool ended(size_t step) override { return ended_.erase(step) != 0; }

 private:
  std::deque<SlowTransport>& all_;
  std::mt19937& random_;
  uint32_t rank_;
  std::map<uint32_t, std::deque<std::pair<size_t, std::span<const std::byte>>>> sends_;
  std::map<uint32_t, std::deque<std::pair<size_t, std::span<std::byte>>>> receives_;
  std::set<size_t> ended_;
};

// In place, on each rank's vector.
void run(const std::vector<steps::StepList>& lists, std::vector<Maps>& vectors,
         std::mt19937& random) {
  std::deque<SlowTransport> transports;
  std::deque<Maps> scratch;
  std::deque<steps::Executor> executors;
  for (uint32_t rank = 0; rank < lists.size(); ++rank) {
    executors.emplace_back(
        lists[rank],
        steps::Operands{
            .destination = std::as_writable_bytes(std::span(vectors[rank])),
            .scratch = std::as_writable_bytes(std::span(scratch.emplace_back(lists[rank].scratch))),
            .element_bytes = sizeof(Map),
            .fold = compose},
        transports.emplace_back(transports, rank, random));
  }
  std::set<size_t> done;
  for (int turn = 0; turn < 100'000 && done.size() < lists.size(); ++turn) {
    const size_t rank = random() % lists.size();
    if (executors[rank].advance().state == steps::Advance::State::kDone) done.insert(rank);
  }
  REQUIRE(done.size() == lists.size());
}

TEST_CASE("an operation that does not commute is executed in place, in rank order") {
  const CollectiveKind kind = GENERATE(kAllreduce, kScan);
  // Several slices long.
  const steps::Problem call = {.kind = kind,
                               .ranks = 6,
                               .count = 2501,
                               .element_bytes = sizeof(Map),
                               .commutes = false,
                               .in_place = true};
  std::mt19937 random(1);
  for (const steps::Algorithm* algorithm : steps::algorithms_for(call)) {
    std::vector<Maps> vectors(call.ranks, Maps(call.count));
    std::vector<Maps> prefixes;
    Maps running(call.count);
    for (Maps& vector : vectors) {
      for (size_t index = 0; index < call.count; ++index) {
        vector[index] = {random() | 1U, random()};
        running[index] = running[index].then(vector[index]);
      }
      prefixes.push_back(running);
    }
    run(lists_of(*algorithm, problems_of(call)), vectors, random);
    CAPTURE(algorithm->name);
    CHECK((vectors == (kind == kScan ? prefixes : std::vector(call.ranks, running))));
  }
}

TEST_CASE("a list that does not fit its buffers is refused before it starts") {
  std::deque<SlowTransport> transports;
  std::mt19937 random(1);
  std::vector<std::byte> buffer(7);
  const steps::StepList list = steps::find_algorithm(kBroadcast, "binomial")
                                   .steps({.kind = kBroadcast, .ranks = 2, .count = 8});
  CHECK_THROWS_AS(steps::Executor(list, {.destination = buffer},
                                  transports.emplace_back(transports, 0, random)),
                  std::invalid_argument);
}

}  // namespace
}  // namespace tutti::test
