#include "runtime/hierarchy/hierarchy.hpp"

#include <malloc.h>

#include <algorithm>
#include <map>
#include <random>

#include "tests/runtime/support/model_team.hpp"
#include "tests/runtime/support/team_checks.hpp"
#include "tests/runtime/support/test_folds.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using hierarchy::Layout;
using Teams = std::vector<std::unique_ptr<host::Team>>;

constexpr size_t kMiB = size_t{1} << 20;
const std::vector kCommuting = {TestFold::kWordSum, TestFold::kDoubleSum, TestFold::kOddSum};

struct Cluster {
  explicit Cluster(const Layout& layout, const CallWatcher& outer_watcher = {},
                   const CallWatcher& inner_watcher = {})
      : outer(make_model_teams(layout.leaders.size(), outer_watcher)) {
    for (uint32_t host = 0; host < outer.size(); ++host) {
      inner.push_back(make_model_teams(std::ranges::count(layout.host_of, host), inner_watcher));
    }
    std::vector<uint32_t> seen(outer.size());
    for (uint32_t rank = 0; rank < layout.host_of.size(); ++rank) {
      const uint32_t host = layout.host_of[rank];
      host::Team* const across = layout.leaders[host] == rank ? outer[host].get() : nullptr;
      teams.push_back(hierarchy::make_team(layout, rank, *inner[host][seen[host]++], across));
    }
  }

  Teams outer;
  std::vector<Teams> inner;
  Teams teams;
};

Layout random_layout(std::mt19937_64& random) {
  Layout layout;
  const uint64_t members = 1 + random() % 9;
  const bool is_in_order = random() % 2 == 0;
  for (uint32_t rank = 0; rank < members; ++rank) {
    const size_t hosts = layout.leaders.size();
    size_t host = is_in_order ? hosts - 1 : random() % std::max<size_t>(hosts, 1);
    if (hosts == 0 || random() % 3 == 0) {
      host = hosts;
      layout.leaders.push_back(rank);
    }
    layout.host_of.push_back(host);
    if (random() % 2 == 0) layout.leaders[host] = rank;
  }
  return layout;
}

// Runs one collective on each member, and returns false if they do not finish.
bool run_all(const Teams& teams, const std::vector<host::Collective>& calls) {
  std::map<size_t, host::Task> tasks;
  for (size_t rank = 0; rank < teams.size(); ++rank)
    tasks.emplace(rank, teams[rank]->run(calls[rank]));
  for (int turn = 0; turn < 10000 && !tasks.empty(); ++turn) {
    for (auto task = tasks.begin(); task != tasks.end();) {
      task = task->second.step() == host::Step::kDone ? tasks.erase(task) : std::next(task);
    }
  }
  return tasks.empty();
}

TEST_CASE("every collective is right on any layout") {
  std::mt19937_64 random(1);
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const Layout layout = random_layout(random);
    CAPTURE(layout.host_of, layout.leaders);
    TeamTrial trial = {.seed = seed, .calls = 120, .sizes = {0, 1, 8, 24, 100, 1100, 9000}};
    if (!hierarchy::keeps_rank_order(layout)) trial.folds = kCommuting;
    REQUIRE_NOTHROW(check_teams(Cluster(layout).teams, trial));
  }
}

TEST_CASE("long messages go in slices") {
  const Layout layout = GENERATE(Layout{{0, 0, 1, 1}, {1, 2}}, Layout{{0, 1, 0, 0}, {2, 1}});
  size_t longest = 0;
  const Cluster cluster(layout, [&](uint32_t rank, const host::Collective& call) {
    longest = std::max(longest, host::longest_block(call, rank, 2));
  });
  CHECK_NOTHROW(
      check_teams(cluster.teams, {.calls = 14,
                                  .sizes = {2 * kMiB + 1000},
                                  .kinds = {kBroadcast, kReduce, kAllreduce, kScan, kExscan},
                                  .folds = kCommuting}));
  CHECK_NOTHROW(check_teams(cluster.teams,
                            {.calls = 30,
                             .sizes = {5, 600'000, 1'100'000},
                             .kinds = {kAlltoall, kAllgather, kGather, kScatter, kReduceScatter},
                             .folds = kCommuting}));
  CHECK(longest <= 2 * kMiB);
}

TEST_CASE("among equal hosts a collective is one regular call of its own kind") {
  for (const CollectiveKind kind : {kBarrier, kBroadcast, kReduce, kAllreduce, kAlltoall,
                                    kAllgather, kGather, kReduceScatter, kExscan}) {
    CAPTURE(kind);
    size_t outer_calls = 0;
    size_t inner_calls = 0;
    const auto across = [&](uint32_t /*rank*/, const host::Collective& call) {
      ++outer_calls;
      CHECK((call.kind == kind && !call.irregular));
    };
    const Cluster cluster({{0, 0, 1, 1, 2, 2}, {0, 3, 4}}, across,
                          [&](uint32_t /*rank*/, const host::Collective&) { ++inner_calls; });
    check_teams(cluster.teams, {.calls = 10, .sizes = {8}, .kinds = {kind}, .v_forms = false});
    CHECK(outer_calls == size_t{3} * 10);
    CHECK(inner_calls <= size_t{6} * 10 * (kind == kExscan ? 3 : 2));
  }
}

TEST_CASE("leaders fold with nothing that the card lacks, unless the call does") {
  const Cluster cluster({{0, 1, 0, 2, 1}, {2, 1, 3}}, [](uint32_t, const host::Collective& call) {
    if (is_reduction(call.kind) && !call.fold.on_card) FAIL("a fold that the card lacks");
  });
  CHECK_NOTHROW(check_teams(cluster.teams, {.calls = 300, .folds = {TestFold::kWordSum}}));
}

// Neither it nor the blocks below take memory, so all that is allocated is the hierarchy's.
struct HeapWatcher final : host::Team, host::Packing {
  static size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }
  host::Task run(const host::Collective& /*call*/) override {
    peak = std::max(peak, heap_bytes());
    co_return;
  }
  void pack(uint32_t /*block*/, size_t /*offset*/, std::span<std::byte> /*to*/) const override {}
  void unpack(uint32_t /*block*/, size_t /*offset*/, std::span<const std::byte>) const override {}

  size_t peak = 0;
};

TEST_CASE("a leader needs under 16 MiB") {
  const Layout layout = GENERATE(Layout{{0, 0, 1}, {0, 2}}, Layout{{0, 1, 0}, {0, 1}});
  for (const uint32_t rank : layout.leaders) {
    for (auto index = size_t{1}; index <= static_cast<size_t>(kExscan); ++index) {
      CAPTURE(rank, index);
      HeapWatcher watcher;
      const host::Operand operand = {.bytes = 20 * kMiB, .packing = &watcher};
      const host::Collective call = {.kind = static_cast<CollectiveKind>(index),
                                     .root = rank,
                                     .bytes = operand.bytes,
                                     .source = operand,
                                     .destination = operand,
                                     .fold = test_folder(TestFold::kWordSum)};
      Teams teams;
      teams.push_back(hierarchy::make_team(layout, rank, watcher, &watcher));
      const size_t before = HeapWatcher::heap_bytes();
      REQUIRE(run_all(teams, {call}));
      CHECK(watcher.peak < before + 16 * kMiB);
      CHECK(HeapWatcher::heap_bytes() < before + kMiB);
    }
  }
}

TEST_CASE("a v form's receiver may expect more than is sent, but not less") {
  const CollectiveKind kind = GENERATE(kScatter, kGather, kAlltoall);
  const Cluster cluster({{0, 0, 1}, {0, 2}});
  const std::string letters = "abcdef";
  const std::vector<host::Block> sent = {{0, 1}, {1, 2}, {3, 3}};
  std::vector<host::Block> room = {{0, 4}, {4, 4}, {8, 4}};
  std::vector<std::string> got(3, std::string(12, '.'));
  std::vector<host::Collective> calls(3, {.kind = kind, .root = 1, .irregular = true});
  for (uint32_t rank = 0; rank < 3; ++rank) {
    const auto source = host::Operand::listed(letters.data(), sent.data());
    const auto destination = host::Operand::listed(got[rank].data(), room.data());
    if (host::gives(kind, rank == 1))
      calls[rank].source = kind == kGather ? source.block(rank) : source;
    if (host::gets(kind, rank == 1)) {
      calls[rank].destination = kind == kScatter ? destination.block(0) : destination;
    }
  }
  REQUIRE(run_all(cluster.teams, calls));
  CHECK(got[1] == (kind == kScatter  ? "bc.........."
                   : kind == kGather ? "a...bc..def."
                                     : "bc..bc..bc.."));

  room[2].bytes = calls[1].destination.bytes = 1;
  CHECK_THROWS_AS(run_all(cluster.teams, calls), std::length_error);
}

TEST_CASE("so may the receivers of a broadcast and of a regular scatter") {
  const CollectiveKind kind = GENERATE(kBroadcast, kScatter);
  const size_t bytes = GENERATE(0, 40, 41, 1024);
  const Cluster cluster({{0, 0, 1, 0}, {0, 2}});
  std::vector<std::string> got(4, std::string(bytes + 2, '.'));
  const std::string sent(4 * bytes, 'x');
  std::vector<host::Collective> calls;
  for (uint32_t rank = 0; rank < 4; ++rank) {
    const size_t room = rank == 1 ? bytes : bytes + 2;
    const auto buffer = host::Operand::single(got[rank].data(), room);
    calls.push_back({.kind = kind, .root = 1, .bytes = room, .destination = buffer});
    if (kind == kBroadcast) calls.back().source = buffer;
  }
  if (kind == kBroadcast) got[1].replace(0, bytes, bytes, 'x');
  if (kind == kScatter) calls[1].source = host::Operand::end_to_end(sent.data(), bytes);
  REQUIRE(run_all(cluster.teams, calls));
  CHECK(got == std::vector(4, std::string(bytes, 'x') + ".."));

  if (bytes == 0) return;
  calls[2].bytes = calls[2].source.bytes = calls[2].destination.bytes = bytes - 1;
  CHECK_THROWS_AS(run_all(cluster.teams, calls), std::length_error);
}

TEST_CASE("what cannot work is refused") {
  HeapWatcher team;
  const auto make = [&](const Layout& layout, uint32_t rank, host::Team* outer) {
    return hierarchy::make_team(layout, rank, team, outer);
  };
  CHECK_THROWS_AS(make({{1, 0}, {1, 0}}, 0, &team), std::invalid_argument);
  CHECK_THROWS_AS(make({{0, 1}, {0}}, 0, &team), std::invalid_argument);
  CHECK_THROWS_AS(make({{0, 1}, {0, 0}}, 0, &team), std::invalid_argument);
  CHECK_THROWS_AS(make({{0, 1}, {0, 1}}, 2, &team), std::invalid_argument);
  CHECK_THROWS_AS(make({{0, 1}, {0, 1}}, 0, nullptr), std::invalid_argument);

  const Layout interleaved = {{0, 1, 0}, {0, 1}};
  CHECK_FALSE(hierarchy::keeps_rank_order(interleaved));
  const host::Collective call = {
      .kind = kAllreduce, .bytes = 12, .fold = test_folder(TestFold::kAffine)};
  CHECK_THROWS_AS(make(interleaved, 0, &team)->run(call), std::invalid_argument);
}

}  // namespace
}  // namespace tutti::test
