#include <algorithm>
#include <optional>
#include <stdexcept>

#include "collectives/input_error.hpp"
#include "collectives/schedules/construction.hpp"
#include "collectives/schedules/eviction_search.hpp"
#include "collectives/schedules/greedy.hpp"
#include "collectives/schedules/phase_order.hpp"
#include "collectives/schedules/planner.hpp"
#include "collectives/schedules/verifier.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

// By adding up every pair's hops, not by the planner's formula.
size_t counted_bound(const Topology& topology) {
  const size_t nodes = topology.node_count();
  size_t x_hops = 0;
  size_t y_hops = 0;
  for (uint32_t source = 0; source < nodes; ++source) {
    for (uint32_t destination = 0; destination < nodes; ++destination) {
      const uint32_t corner =
          topology.node_at({topology.coordinates(destination).x, topology.coordinates(source).y});
      x_hops += topology.distance(source, corner);
      y_hops += topology.distance(corner, destination);
    }
  }
  const size_t links = 2 * nodes;
  return std::max(nodes - 1, (std::max(x_hops, y_hops) + links - 1) / links);
}

void check_valid(const Topology& topology, const Schedule& schedule) {
  const auto fault = find_schedule_fault(topology, schedule);
  CHECK((fault ? fault->text : "") == "");
}

TEST_CASE("every shape up to 10x10 is scheduled within 15% of the bound") {
  for (uint32_t width = 1; width <= 10; ++width) {
    for (uint32_t height = 1; height <= 10; ++height) {
      CAPTURE(width, height);
      const Topology topology = Topology::torus(width, height);
      const Schedule schedule = plan_schedule(topology);
      const size_t bound = counted_bound(topology);
      check_valid(topology, schedule);
      CHECK(phase_bound(topology).phases() == bound);
      CHECK(schedule.size() >= bound);
      CHECK(schedule.size() * 100 <= bound * 115);
    }
  }
}

TEST_CASE("the construction meets the bound on every shape that it accepts") {
  size_t shapes = 0;
  for (uint32_t width = 1; width <= 64; ++width) {
    for (uint32_t height = 1; height <= 64 && width * height <= kMaxScheduledNodes; ++height) {
      const Topology topology = Topology::torus(width, height);
      if (!construction_applies(topology)) continue;
      CAPTURE(width, height);
      const Schedule schedule = construct_schedule(topology);
      check_valid(topology, schedule);
      CHECK(schedule.size() == counted_bound(topology));
      ++shapes;
    }
  }
  // Rows and columns of 8, 12, ... 64; then 4i x 4j with ij <= 16, except 4x4.
  CHECK(shapes == 2 * 15 + 49);
  CHECK_THROWS_AS(construct_schedule(Topology::torus(4, 4)), std::invalid_argument);
}

TEST_CASE("the planner is optimal on the common shapes") {
  for (const char* name :
       {"ring:8", "torus:4x4", "torus:4x8", "torus:8x4", "torus:8x8", "torus:16x16"}) {
    CAPTURE(name);
    const Topology topology = Topology::parse(name);
    CHECK(plan_schedule(topology).size() == counted_bound(topology));
  }
}

TEST_CASE("the search shortens a greedy schedule, the same way each time") {
  const Topology topology = Topology::torus(6, 5);
  const Schedule greedy = greedy_schedule(topology);
  check_valid(topology, greedy);
  const Schedule searched = shorten_schedule(topology, greedy, 0);
  check_valid(topology, searched);
  CHECK(searched.size() < greedy.size());
  CHECK(searched == shorten_schedule(topology, greedy, 0));
  CHECK(shorten_schedule(topology, greedy, greedy.size() - 1).size() == greedy.size() - 1);
}

TEST_CASE("delay adds up along messages that follow each other through a port") {
  using enum Direction;
  const Topology ring = Topology::ring(8);
  const Phase first{{0, 3, kPlus, kNone}};
  // It leaves node 2 once the first has, two hops late, and has three hops to go.
  const Phase behind{{2, 5, kPlus, kNone}};
  CHECK(accumulated_delay(ring, {first}) == 3);
  CHECK(accumulated_delay(ring, {first, behind}) == 5);
  // The other way round, it has come to node 2 by the time that the port is free, with one hop
  // left.
  CHECK(accumulated_delay(ring, {behind, first}) == 1);
}

TEST_CASE("the planner's order of phases has less delay than the construction's") {
  const Topology torus = Topology::torus(8, 8);
  CHECK(accumulated_delay(torus, plan_schedule(torus)) * 3 <
        accumulated_delay(torus, construct_schedule(torus)) * 2);
}

TEST_CASE("fabrics are scheduled up to the size limit, and refused beyond it") {
  const Topology largest = Topology::torus(128, 2);
  REQUIRE(largest.node_count() == kMaxScheduledNodes);
  check_valid(largest, plan_schedule(largest));
  CHECK_THROWS_AS(plan_schedule(Topology::ring(kMaxScheduledNodes + 1)), InputError);
  CHECK_THROWS_AS(plan_schedule(Topology::torus(64, 64)), InputError);
}

using Kind = ScheduleFault::Kind;
constexpr Direction kPlus = Direction::kPlus;
constexpr Direction kMinus = Direction::kMinus;
constexpr Direction kNone = Direction::kNone;

std::optional<Kind> fault_in(const char* fabric, const Schedule& schedule) {
  const auto fault = find_schedule_fault(Topology::parse(fabric), schedule);
  return fault ? std::optional(fault->kind) : std::nullopt;
}

TEST_CASE("the verifier wants every pair once") {
  Schedule schedule = {{{0, 1, kPlus}, {1, 2, kPlus}, {2, 0, kPlus}},
                       {{0, 2, kMinus}, {1, 0, kMinus}, {2, 1, kMinus}}};
  CHECK(fault_in("ring:3", schedule) == std::nullopt);
  schedule.push_back({{1, 2, kPlus}});
  CHECK(fault_in("ring:3", schedule) == Kind::kRepeatedPair);
  schedule.back() = {{1, 1}};
  CHECK(fault_in("ring:3", schedule) == Kind::kSelfPair);
  schedule.back() = {{2, 3, kPlus}};
  CHECK(fault_in("ring:3", schedule) == Kind::kUnknownNode);
  schedule.back() = {{3, 2, kMinus}};
  CHECK(fault_in("ring:3", schedule) == Kind::kUnknownNode);
  schedule.pop_back();
  schedule.back().pop_back();
  CHECK(fault_in("ring:3", schedule) == Kind::kMissingPair);
}

TEST_CASE("the verifier wants shortest paths") {
  CHECK(fault_in("torus:5x5", {{{0, 2, kMinus, kNone}}}) == Kind::kDetour);
  CHECK(fault_in("torus:5x5", {{{0, 21, kPlus, kPlus}}}) == Kind::kDetour);
  CHECK(fault_in("torus:5x5", {{{0, 6, kPlus, kNone}}}) == Kind::kBadDirection);
  CHECK(fault_in("torus:5x5", {{{0, 6, kNone, kPlus}}}) == Kind::kBadDirection);
  CHECK(fault_in("ring:5", {{{0, 1, kPlus, kPlus}}}) == Kind::kBadDirection);
}

// Below, kMissingPair means that the one phase given is sound.
TEST_CASE("the verifier lets an endpoint serve one message a phase") {
  CHECK(fault_in("ring:5", {{{0, 1, kPlus}, {0, 4, kMinus}}}) == Kind::kSenderTwice);
  CHECK(fault_in("ring:5", {{{1, 0, kMinus}, {4, 0, kPlus}}}) == Kind::kReceiverTwice);
  CHECK(fault_in("ring:5", {{{0, 1, kPlus}, {1, 0, kMinus}}}) == Kind::kMissingPair);
}

TEST_CASE("the verifier lets a directed link serve one message a phase") {
  // Half-ring ties, across the wrap-around link, in x and in y.
  CHECK(fault_in("ring:4", {{{2, 0, kPlus}, {3, 1, kPlus}}}) == Kind::kLinkTwice);
  CHECK(fault_in("ring:4", {{{2, 0, kPlus}, {3, 1, kMinus}}}) == Kind::kMissingPair);
  CHECK(fault_in("torus:1x4", {{{0, 2, kNone, kMinus}, {1, 3, kNone, kMinus}}}) ==
        Kind::kLinkTwice);
  // These meet only because x comes first.
  CHECK(fault_in("torus:5x5", {{{0, 6, kPlus, kPlus}, {1, 11, kNone, kPlus}}}) == Kind::kLinkTwice);
}

TEST_CASE("on a side of 2, the verifier accepts either cable") {
  for (const Direction there : {kPlus, kMinus}) {
    for (const Direction back : {kPlus, kMinus}) {
      CHECK(fault_in("ring:2", {{{0, 1, there}, {1, 0, back}}}) == std::nullopt);
      CHECK(fault_in("torus:1x2", {{{0, 1, kNone, there}, {1, 0, kNone, back}}}) == std::nullopt);
    }
  }
}

}  // namespace
}  // namespace tutti::test
