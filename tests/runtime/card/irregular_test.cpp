// Exchanges whose members learn each other's sizes.
#include <algorithm>
#include <array>

#include "collectives/irregular/generators.hpp"
#include "hls/interface/exchange.hpp"
#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using enum ExchangeMethod;
using enum Guarded::Place;
using irregular::Matrix;

constexpr std::array kTimedMethods{kFirstFit, kMaxSum, kMaxMin, kSplit, kTwoStage, kStaggered};

struct Outcome {
  std::string_view algorithm;
  uint64_t commands = 0;  // On rank 0, by their register writes.
};

// Each arrival has `surplus` bytes more room than it needs, which must stay as they are.
Outcome exchange(Rig& rig, Team& team, const Matrix& sizes, Guarded::Place place,
                 size_t surplus = 0) {
  constexpr uint64_t kWritesInACommand = hls::argument::kPhases + 2;
  const uint32_t members = team.size();
  std::vector<card::Collective> calls(members, {.kind = kAlltoall, .irregular = true});
  std::vector<std::vector<std::byte>> sent(members);
  std::vector<std::vector<std::byte>> expected(members);
  std::vector<Guarded> sources;
  std::vector<Guarded> destinations;
  Random random(sizes.total());
  const auto append = [](std::vector<std::byte>& buffer, const auto& block, size_t room) {
    const card::Block where{std::ssize(buffer), room};
    buffer.insert(buffer.end(), block.begin(), block.end());
    buffer.resize(where.offset + (room + 63) / 64 * 64);
    return where;
  };
  for (uint32_t from = 0; from < members; ++from) {
    for (uint32_t to = 0; to < members; ++to) {
      const std::vector<std::byte> block = random.bytes(sizes.at(from, to));
      calls[from].source_blocks.push_back(append(sent[from], block, block.size()));
      calls[to].destination_blocks.push_back(append(expected[to], block, block.size() + surplus));
    }
  }
  const uint64_t writes_before = rig.cluster().statistics(team.nodes[0]).register_writes;
  std::vector<card::Request> requests;
  for (uint32_t rank = 0; rank < members; ++rank) {
    card::Driver& driver = rig.driver(team.nodes[rank]);
    calls[rank].source = sources.emplace_back(driver, place, sent[rank]).data();
    calls[rank].destination =
        destinations.emplace_back(driver, place, std::vector<std::byte>(expected[rank].size()))
            .data();
    requests.push_back(team.groups[rank].start(calls[rank]));
  }
  rig.run([&] {
    Activity all = Activity::kFinished;
    for (card::Request& request : requests) {
      const card::Progress progress = request.progress();
      if (progress.done) continue;
      all = combine(all, progress.copied_bytes != 0 ? Activity::kBusy : Activity::kWaitingForCards);
    }
    return all;
  });
  for (uint32_t rank = 0; rank < members; ++rank) {
    REQUIRE(destinations[rank].difference_from(expected[rank]) == "");
    REQUIRE(requests[rank].algorithm() == requests[0].algorithm());
  }
  const uint64_t writes = rig.cluster().statistics(team.nodes[0]).register_writes - writes_before;
  return {requests[0].algorithm(), writes / kWritesInACommand};
}

// Each member has one long block, in a shift of its own, so that fixed shifts are slow.
Matrix few_long_blocks(uint64_t bytes) {
  Matrix sizes = irregular::generate(irregular::Pattern::kSkewed, 6, 300, 1);
  const std::array<uint32_t, 6> receivers{1, 3, 5, 2, 0, 4};
  for (uint32_t from = 0; from < 6; ++from) sizes.at(from, receivers.at(from)) = bytes + from;
  return sizes;
}

TEST_CASE("each timetable runs with late hosts, in place or not, wherever the buffers lie") {
  Random random(41);
  for (const char* fabric : {"ring:1", "ring:2", "torus:3x3", "fattree:2x3"}) {
    Rig rig({fabric, "alveo-100g"});
    Team team = rig.make_team(random.subset(std::min(rig.size(), 6U), rig.size()));
    Schedule schedule(rig, random);
    std::vector<const Call*> calls;
    for (const ExchangeMethod method : kTimedMethods) {
      for (const size_t bytes : {40, 30'000}) {
        const bool is_v_form = !random.one_in(4);
        calls.push_back(&schedule.add(
            team, {{.kind = kAlltoall, .bytes = bytes, .method = method, .irregular = is_v_form}}));
      }
    }
    schedule.randomise_paces();
    CHECK(schedule.run() == calls.size() * team.size());
    for (size_t index = 0; index < calls.size() && team.size() > 1; ++index) {
      CHECK(calls[index]->algorithm() == exchange_method_name(kTimedMethods.at(index / 2)));
    }
    rig.require_clean();
  }
}

TEST_CASE("long unequal blocks are packed, in rounds, by every kind of exchange") {
  Random random(42);
  Rig rig({"torus:2x2"});
  Team team = rig.make_team(random.subset(4, 4));
  Schedule schedule(rig, random);
  const std::pair<CollectiveKind, ExchangeMethod> calls[] = {
      {kAlltoall, kFirstFit}, {kAlltoall, kTwoStage}, {kAlltoall, kPhased},
      {kAllgather, kRing},    {kAllgather, kShift},   {kGather, kShift}};
  for (const auto& [kind, method] : calls) {
    schedule.add(team, {{.kind = kind, .bytes = 250'000, .method = method, .irregular = true}});
  }
  CHECK(schedule.run() == 24);
  rig.require_clean();
}

TEST_CASE("a matrix is gathered when it is new, and only if it is very unequal") {
  Rig rig({"fattree:2x3"});
  Team team = rig.whole_team();
  Matrix sizes = few_long_blocks(100'000);
  // A veto, the census and the exchange.
  const Outcome first = exchange(rig, team, sizes, kOrdinary);
  CHECK(first.algorithm == "first-fit");
  CHECK(first.commands == 3);
  CHECK(exchange(rig, team, sizes, kOrdinary).commands == 1);
  ++sizes.at(4, 2);
  CHECK(exchange(rig, team, sizes, kOrdinary).commands == 3);
  CHECK(exchange(rig, team, sizes, kOrdinary, 1000).commands == 1);
  CHECK(exchange(rig, team, sizes, kReachable, 1000).algorithm == "first-fit");

  const Matrix short_blocks = few_long_blocks(2000);
  const Outcome plain = exchange(rig, team, short_blocks, kOrdinary);
  CHECK(plain.algorithm == "shift");
  CHECK(plain.commands == 2);
  CHECK(exchange(rig, team, short_blocks, kOrdinary).commands == 1);
  rig.require_clean();
}

TEST_CASE("a group whose matrices keep changing plans only for one that comes again") {
  Rig rig({"fattree:2x3"});
  Team team = rig.whole_team();
  // Shifts are nearly as good as a timetable here.
  Matrix sizes = irregular::generate(irregular::Pattern::kUniform, 6, 64, 1);
  for (uint32_t from = 0; from < 6; ++from) sizes.at(from, (from + 1) % 6) = 80'000;
  sizes.at(0, 2) = 80'000;
  sizes.at(2, 5) = 80'000;
  CHECK(exchange(rig, team, sizes, kReachable).algorithm == "first-fit");
  ++sizes.at(4, 2);
  for (const char* algorithm : {"shift", "shift", "first-fit", "first-fit"}) {
    CHECK(exchange(rig, team, sizes, kReachable).algorithm == algorithm);
  }
}

TEST_CASE("a member without memory for a plan makes all do without") {
  Random random(43);
  Rig rig({"fattree:2x3"});
  const std::vector<card::Buffer> heap = rig.take_heap(3);
  Team team = rig.whole_team();
  CHECK(exchange(rig, team, few_long_blocks(100'000), kOrdinary).algorithm == "shift");
  Schedule schedule(rig, random);
  const Call& call =
      schedule.add(team, {{.kind = kAlltoall, .bytes = 20'000, .method = kSplit}, kOrdinary});
  CHECK(schedule.run() == 6);
  CHECK(call.note() == "a member has no room for the method's timetable, so shifts are used");
  rig.require_clean();
}

}  // namespace
}  // namespace tutti::test
