#include "collectives/input_error.hpp"
#include "collectives/switched/analyser.hpp"
#include "collectives/switched/job_router.hpp"
#include "collectives/switched/step_router.hpp"
#include "collectives/switched/tree_routines.hpp"
#include "random_jobs.hpp"
#include "tests/support/catch.hpp"

namespace tutti::switched::test {
namespace {

uint32_t ranks_of(const Job& job) {
  return static_cast<uint32_t>(job.size());
}

void check_routing(const Network& network, const JobRouting& routing) {
  REQUIRE(find_table_fault(network, routing.tables).value_or("") == "");
  REQUIRE(routing.loads ==
          shift_loads(network, routing.tables, routing.job, ranks_of(routing.job)));
  REQUIRE(worst_of(routing.loads) >= routing.bound.load);
}

// Each switch hangs from an earlier one, and each host from any switch.
Network random_tree(std::mt19937& random) {
  Network network;
  std::vector<Port> taken(1 + random() % 8);
  for (Node at = 0; at < taken.size(); ++at) {
    network.add_switch("s", 40);
    if (at == 0) continue;
    const Node parent = random() % at;
    network.connect({at, ++taken[at]}, {parent, ++taken[parent]});
  }
  for (size_t left = 3 + random() % 24; left > 0; --left) {
    const Node at = random() % taken.size();
    network.connect({network.add_host("h"), kHostPort}, {at, ++taken[at]});
  }
  return network;
}

// In random_tree(), a node's port 1 leads to its parent.
size_t busiest_cable(const Network& network, const Job& job) {
  std::vector<size_t> beneath(network.nodes());
  for (const Node host : job) {
    for (Node at = host; at != 0; at = network.peer({at, 1}).node) ++beneath[at];
  }
  size_t most = 0;
  for (const size_t hosts : beneath) most = std::max(most, hosts * (job.size() - hosts));
  return most;
}

TEST_CASE("any permutation has routes of load 1 on a tree of full bisection") {
  const FatTreeShape shape = GENERATE(
      FatTreeShape::parse("fattree:7x5"), FatTreeShape::parse("fattree:5x3x4"),
      FatTreeShape{.leaves = 6, .hosts = 6, .spines = 2, .cables = 3},
      FatTreeShape{.pods = 3, .leaves = 2, .hosts = 4, .spines = 2, .cores = 2, .cables = 2});
  const FatTree tree(make_fat_tree(shape));
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const Job job = shuffled(tree.network().hosts(), random);
    REQUIRE(step_load(tree.network(), route_step(tree, shift_step(job, 1, ranks_of(job)))) == 1);
  }
}

TEST_CASE("an oversubscribed tree is loaded by its ratio and no more") {
  const FatTree tree(fat_tree(GENERATE("fattree:4x6/3", "fattree:2x2x6/3")));
  const Job& job = tree.network().hosts();
  const JobRouting routing = route_job(tree, job, RankOrder::kKeep);
  check_routing(tree.network(), routing);
  CHECK(worst_of(routing.loads) == 3);
  CHECK(routing.bound.load == 3);
  CHECK(!routing.padded_modulus);
  CHECK(step_load(tree.network(), route_step(tree, shift_step(job, 12, 24))) == 3);
}

TEST_CASE("the rank order changes only if it may, and if that helps") {
  const FatTree tree(fat_tree("fattree:8x8"));
  std::mt19937 random(2);
  const Job job = shuffled(tree.network().hosts(), random);
  CHECK(route_job(tree, job, RankOrder::kKeep).job == job);
  const JobRouting routing = route_job(tree, job, RankOrder::kMayChange);
  check_routing(tree.network(), routing);
  CHECK(std::ranges::is_permutation(routing.job, job));
  CHECK(routing.job[0] == job[0]);
  CHECK(worst_of(routing.loads) == 1);
  const Job scattered{0, 8, 1, 9};
  CHECK(route_job(tree, scattered, RankOrder::kMayChange).job == scattered);
}

TEST_CASE("missing cables leave complete tables and sound routes") {
  const std::string name = GENERATE("fattree:6x4", "fattree:3x2x3");
  std::mt19937 random(3);
  for (int round = 0; round < 15; ++round) {
    INFO(name << " round " << round);
    Network network = fat_tree(name);
    for (int cut = 0; cut <= round % 2; ++cut) cut_a_trunk(network, random);
    const FatTree tree(network);
    const Job job = random_job(network, random);
    check_routing(network, route_job(tree, job, RankOrder::kKeep));
    const Step step = shift_step(job, ranks_of(job) / 2, ranks_of(job));
    CHECK(step_load(network, route_step(tree, step)) <= LoadBounds(tree).of_step(step).load + 1);
  }
}

TEST_CASE("a job is distinct hosts, and may be just one") {
  const FatTree tree(fat_tree("fattree:2x2"));
  CHECK(route_job(tree, {3}, RankOrder::kMayChange).loads.empty());
  CHECK(tree_exchange(tree.network(), {3}).empty());
  const Job job = GENERATE(Job{}, Job{0, 0}, Job{0, 4}, Job{99});
  CHECK_THROWS_AS(route_job(tree, job, RankOrder::kKeep), InputError);
}

TEST_CASE("on any tree, the ring and the exchange do not contend, and no phase is spare") {
  std::mt19937 random(4);
  for (int round = 0; round < 1000; ++round) {
    INFO("round " << round);
    const Network network = random_tree(random);
    const Job job = shuffled(random_job(network, random), random);
    REQUIRE(find_ring_fault(network, job, tree_ring(network, job)).value_or("") == "");
    const std::vector<Step> phases = tree_exchange(network, job);
    REQUIRE(find_exchange_fault(network, job, phases).value_or("") == "");
    REQUIRE(phases.size() == busiest_cable(network, job));
  }
}

}  // namespace
}  // namespace tutti::switched::test
