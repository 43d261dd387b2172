#include <algorithm>
#include <cstring>
#include <deque>
#include <list>
#include <memory>
#include <random>
#include <vector>

#include "runtime/board/team.hpp"
#include "runtime/shm/arena.hpp"
#include "tests/runtime/support/team_checks.hpp"
#include "tests/support/catch.hpp"

namespace tutti::board {
namespace {

using Teams = std::vector<std::unique_ptr<host::Team>>;

constexpr Geometry kTwoRings{
    .short_slots = 4, .short_bytes = 128, .long_slots = 4, .long_bytes = 2048, .has_tray = true};
constexpr Geometry kOneRing{.short_slots = 4, .short_bytes = 64};

struct alignas(kLineBytes) Line {
  std::byte bytes[kLineBytes] = {};
};

// Every member's board.
class Memory {
 public:
  Memory(uint32_t members, const Geometry& geometry)
      : lines_(members * geometry.bytes() / kLineBytes) {
    for (uint32_t member = 0; member < members; ++member) {
      boards.push_back(reinterpret_cast<std::byte*>(lines_.data()) + member * geometry.bytes());
    }
  }

  std::vector<std::byte*> boards;

 private:
  std::vector<Line> lines_;
};

// All members are in this process. It refuses once its patience has run out.
struct OwnMemory final : PeerMemory {
  bool read(uint32_t /*member*/, const std::byte* theirs, std::span<std::byte> to) override {
    return copy(to.data(), theirs, to.size());
  }
  bool write(uint32_t /*member*/, std::byte* theirs, std::span<const std::byte> from) override {
    return copy(theirs, from.data(), from.size());
  }
  bool copy(std::byte* to, const std::byte* from, size_t bytes) {
    if (bytes == 0) return true;
    if (++copies > patience) return false;
    std::memcpy(to, from, bytes);
    return true;
  }

  size_t copies = 0;
  size_t patience = SIZE_MAX;
};

// Gives a write only to the readers that it names, and only when they poll, late.
class SlowMedium final : public Medium {
 public:
  SlowMedium(std::deque<SlowMedium>& all, uint32_t rank, uint32_t members, const Geometry& geometry)
      : copies(members, geometry), all_(all), rank_(rank), random_(rank) {}

  void replicate(size_t offset, size_t bytes, Readers readers) override {
    const std::byte* start = copies.boards[rank_] + offset;
    for (uint32_t member = 0; member < all_.size(); ++member) {
      if (member == rank_ || (!readers.empty() && std::ranges::count(readers, member) == 0))
        continue;
      SlowMedium& reader = all_[member];
      reader.arriving_.push_back({reader.copies.boards[rank_] + offset, {start, start + bytes}});
    }
  }
  void poll() override {
    while (!arriving_.empty() && random_() % 4 != 0) {
      std::ranges::copy(arriving_.front().second, arriving_.front().first);
      arriving_.pop_front();
    }
  }
  bool is_flushed() override { return true; }

  Memory copies;

 private:
  std::deque<SlowMedium>& all_;
  uint32_t rank_;
  std::minstd_rand random_;
  std::deque<std::pair<std::byte*, std::vector<std::byte>>> arriving_;
};

// The nth algorithm of each collective, or its last.
host::AlgorithmNames nth_algorithms(size_t index) {
  host::AlgorithmNames names;
  for (size_t kind = 0; kind < names.size(); ++kind) {
    const auto known = algorithm_names(static_cast<CollectiveKind>(kind));
    names[kind] = known[std::min(index, known.size() - 1)];
  }
  return names;
}

test::TeamTrial trial(uint64_t seed, size_t calls = 150) {
  return {
      .seed = seed, .calls = calls, .sizes = {0, 1, 8, 48, 49, 128, 129, 1000, 2048, 2049, 9000}};
}

TEST_CASE("every algorithm is right on shared boards") {
  const uint32_t members = GENERATE(1U, 2U, 3U, 4U, 7U, 9U);
  const size_t index = GENERATE(range(0U, 5U));
  const Geometry geometry = (members + index) % 3 == 1 ? kOneRing : kTwoRings;
  CAPTURE(members, index);
  const Memory memory(members, geometry);
  OwnMemory peers;
  Teams teams;
  for (uint32_t rank = 0; rank < members; ++rank) {
    teams.push_back(std::make_unique<Team>(Board(memory.boards, rank, geometry),
                                           Team::Options{nth_algorithms(index), false, &peers}));
  }
  test::TeamTrial calls = trial(members * 10 + index);
  // One packed buffer among the members' rules out a direct copy.
  calls.packing = index != 4 || members < 4;
  CHECK_NOTHROW(test::check_teams(teams, calls));
  if (index == 4 && members > 1) CHECK(peers.copies != 0);
}

TEST_CASE("a table changes the algorithm with the size") {
  const uint32_t members = GENERATE(2U, 5U);
  const size_t first = GENERATE(0U, 2U);
  CAPTURE(members, first);
  std::vector<tuning::Row> rows;
  for (size_t kind = 0; kind < kCollectiveNames.size(); ++kind) {
    const auto names = algorithm_names(static_cast<CollectiveKind>(kind));
    size_t index = first;
    for (const uint64_t from : {0, 129, 1000, 2049}) {
      rows.push_back({tuning::Path::kShm, members, static_cast<CollectiveKind>(kind), from,
                      std::string(names[index++ % names.size()])});
    }
  }
  const tuning::Rules rules(rows);
  const Memory memory(members, kTwoRings);
  OwnMemory peers;
  Teams teams;
  for (uint32_t rank = 0; rank < members; ++rank) {
    teams.push_back(std::make_unique<Team>(Board(memory.boards, rank, kTwoRings),
                                           Team::Options{.peers = &peers, .rules = &rules}));
  }
  test::TeamTrial calls = trial(members + first, 400);
  calls.packing = members == 2;
  CHECK_NOTHROW(test::check_teams(teams, calls));
  // The built-in rules copy none of these sizes directly.
  CHECK(peers.copies != 0);
}

TEST_CASE("the automatic choices are right for many members") {
  const uint32_t members = GENERATE(5U, 18U, 70U);
  const Geometry geometry = members == 70 ? kOneRing : kTwoRings;
  const Memory memory(members, geometry);
  Teams teams;
  for (uint32_t rank = 0; rank < members; ++rank) {
    teams.push_back(std::make_unique<Team>(Board(memory.boards, rank, geometry), Team::Options{}));
  }
  test::TeamTrial many{.seed = members, .calls = 60, .sizes = {0, 8, 100}};
  if (members < 70) many.sizes.insert(many.sizes.end(), {1500, 17000});
  CHECK_NOTHROW(test::check_teams(teams, many));
}

TEST_CASE("every algorithm is right where writes are replicated late") {
  const uint32_t members = GENERATE(2U, 3U, 6U);
  const size_t index = GENERATE(range(0U, 4U));
  const Geometry geometry = (members + index) % 2 == 0 ? kOneRing : kTwoRings;
  CAPTURE(members, index);
  std::deque<SlowMedium> media;
  Teams teams;
  for (uint32_t rank = 0; rank < members; ++rank) {
    SlowMedium& medium = media.emplace_back(media, rank, members, geometry);
    teams.push_back(std::make_unique<Team>(Board(medium.copies.boards, rank, geometry, &medium),
                                           Team::Options{nth_algorithms(index)}));
  }
  CHECK_NOTHROW(test::check_teams(teams, trial(members * 10 + index)));
}

TEST_CASE("long direct copies take several turns") {
  const Memory memory(2, kTwoRings);
  OwnMemory peers;
  Teams teams;
  for (uint32_t rank = 0; rank < 2; ++rank) {
    teams.push_back(std::make_unique<Team>(Board(memory.boards, rank, kTwoRings),
                                           Team::Options{nth_algorithms(4), false, &peers}));
  }
  using enum CollectiveKind;
  for (const CollectiveKind kind : {kBroadcast, kReduce, kAlltoall, kGather, kScatter, kExscan}) {
    const size_t before = peers.copies;
    CHECK_NOTHROW(test::check_teams(teams, {.calls = 2,
                                            .sizes = {(4U << 20U) + 5000},
                                            .kinds = {kind},
                                            .v_forms = false,
                                            .packing = false,
                                            .in_place = false}));
    CHECK(peers.copies >= before + 4);
  }
}

TEST_CASE("a refused direct copy is done again through the boards, and not tried again") {
  const Memory memory(3, kTwoRings);
  OwnMemory peers;
  peers.patience = GENERATE(0U, 1U, 9U);
  Teams teams;
  for (uint32_t rank = 0; rank < 3; ++rank) {
    teams.push_back(std::make_unique<Team>(Board(memory.boards, rank, kTwoRings),
                                           Team::Options{nth_algorithms(4), false, &peers}));
  }
  CHECK_NOTHROW(test::check_teams(teams, trial(peers.patience)));
  CHECK(peers.copies > peers.patience);
  CHECK(peers.copies <= peers.patience + 3);
}

TEST_CASE("a receiver that expects more gets what was sent, and one that expects less is told") {
  using enum CollectiveKind;
  const uint32_t members = GENERATE(2U, 3U);
  const CollectiveKind kind = GENERATE(kBroadcast, kScatter, kGather, kAlltoall);
  const size_t sent = GENERATE(0U, 5U, 100U, 3000U);
  const size_t expected = GENERATE(4U, 110U, 5000U);
  const size_t algorithms = GENERATE(0U, 4U);
  CAPTURE(members, kind, sent, expected, algorithms);
  constexpr size_t kStride = 5000;
  constexpr std::byte kUntouched{0xEE};

  const Memory memory(members, kTwoRings);
  OwnMemory peers;
  struct Member {
    std::vector<std::byte> source;
    std::vector<std::byte> destination;
    std::vector<host::Block> sends;
    std::vector<host::Block> receives;
    host::Collective call;
  };
  std::vector<Member> all(members);
  std::deque<Team> teams;
  std::list<host::Task> tasks;
  for (uint32_t rank = 0; rank < members; ++rank) {
    auto& [source, destination, sends, receives, call] = all[rank];
    source.assign(members * kStride, static_cast<std::byte>(rank + 1));
    destination.assign(members * kStride, kUntouched);
    for (uint32_t peer = 0; peer < members; ++peer) {
      sends.push_back({static_cast<std::ptrdiff_t>(peer * kStride), sent});
      receives.push_back({sends.back().offset, peer == rank ? sent : expected});
    }
    const bool is_root = rank == 0;
    call = {.kind = kind, .irregular = kind != kBroadcast};
    if (host::gives(kind, is_root)) {
      call.source = host::gives_blocks(kind) ? host::Operand::listed(source.data(), sends.data())
                                             : host::Operand::single(source.data(), sent);
    }
    if (host::gets(kind, is_root)) {
      call.destination = host::gets_blocks(kind)
                             ? host::Operand::listed(destination.data(), receives.data())
                             : host::Operand::single(destination.data(), is_root ? sent : expected);
    }
    if (kind == kBroadcast) {
      call.source = call.destination = is_root ? call.source : call.destination;
      call.bytes = call.source.size();
    }
    teams.emplace_back(Board(memory.boards, rank, kTwoRings),
                       Team::Options{nth_algorithms(algorithms), false, &peers});
    tasks.push_back(teams.back().run(call));
  }
  const auto run_all = [&] {
    for (int round = 0; round < 1000; ++round) {
      tasks.remove_if([](host::Task& task) { return task.step() == host::Step::kDone; });
    }
  };
  if (sent > expected) {
    CHECK_THROWS_WITH(run_all(), "a member sends " + std::to_string(sent) +
                                     " bytes to one that expects " + std::to_string(expected));
    return;
  }
  run_all();
  REQUIRE(tasks.empty());
  for (uint32_t rank = 0; rank < members; ++rank) {
    std::vector<std::byte> wanted(members * kStride, kUntouched);
    const bool gets = kind == kBroadcast ? rank != 0 : host::gets(kind, rank == 0);
    for (uint32_t from = 0; gets && from < (host::gets_blocks(kind) ? members : 1); ++from) {
      std::fill_n(&wanted[from * kStride], sent, static_cast<std::byte>(from + 1));
    }
    CHECK((all[rank].destination == wanted));
  }
}

// The ranks of one host.
class Host {
 public:
  Host(uint32_t ranks, shm::Limits limits) {
    for (uint32_t place = 0; place < ranks; ++place) {
      arenas_.emplace_back(shm::Arena::Options{.ranks = ranks, .place = place, .limits = limits},
                           place == 0 ? "" : arenas_.front().address());
    }
  }

  Teams form(const std::vector<uint32_t>& places) {
    Teams teams(places.size());
    std::deque<host::Roster> rosters;
    std::vector<host::Task> tasks;
    ++key_;
    for (uint32_t rank = 0; rank < places.size(); ++rank) {
      rosters.push_back({places, rank, key_});
      tasks.push_back(arenas_[places[rank]].form(rosters.back(), teams[rank]));
    }
    for (size_t rank = 0; rank + 1 < tasks.size(); ++rank) {
      REQUIRE(tasks[rank].step() == host::Step::kBlocked);
    }
    for (host::Task& task : tasks) {
      if (&task == &tasks.front()) REQUIRE(tasks.back().step() == host::Step::kDone);
      if (&task != &tasks.back()) REQUIRE(task.step() == host::Step::kDone);
    }
    return teams;
  }

 private:
  std::deque<shm::Arena> arenas_;
  uint64_t key_ = 0;
};

bool is_refused(const Teams& teams) {
  return std::ranges::all_of(teams, [](const auto& team) { return team == nullptr; });
}

TEST_CASE("groups take large boards, then small ones, and are then refused together") {
  Host host(3, {.large_boards = 1, .small_boards = 1, .listings = 4});
  auto check = [seed = 0U](const Teams& teams) mutable {
    for (const auto& team : teams) REQUIRE(team != nullptr);
    CHECK_NOTHROW(
        test::check_teams(teams, {.seed = ++seed, .calls = 40, .sizes = {8, 5000, 70000}}));
  };
  Teams first = host.form({0, 1});
  Teams second = host.form({2, 1, 0});
  check(first);
  check(second);
  CHECK(is_refused(host.form({1, 2})));

  // A board is not reused while another member may still read it.
  first[1].reset();
  CHECK(is_refused(host.form({1, 2})));
  first.clear();
  for (int round = 0; round < 6; ++round) check(host.form({1, round % 2 == 0 ? 0U : 2U}));
  second.clear();
  check(host.form({0, 1, 2}));
}

TEST_CASE("forming beyond the directory's size names the limit") {
  shm::Arena alone({.limits = {.listings = 2}}, "");
  Teams teams(3);
  const auto form = [&](uint32_t key) { return alone.form({{0}, 0, key}, teams[key]).step(); };
  CHECK(form(0) == host::Step::kDone);
  CHECK(form(1) == host::Step::kDone);
  CHECK_THROWS_WITH(form(2), "more than 2 communicators are in use");
}

}  // namespace
}  // namespace tutti::board
