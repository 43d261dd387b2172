// The model, the generators, and the analyser on cases that are small enough to work out on paper.
#include "collectives/input_error.hpp"
#include "collectives/switched/analyser.hpp"
#include "collectives/switched/complete_tables.hpp"
#include "random_jobs.hpp"
#include "tests/support/catch.hpp"

namespace tutti::switched::test {
namespace {

auto contains(const std::string& part) {
  return Catch::Matchers::Predicate<std::string>(
      [=](const std::string& text) { return text.find(part) != std::string::npos; }, part);
}

// Switch i has a host on port 1, and its port 2 is cabled to port 3 of the next.
Network ring_of_switches(uint32_t size) {
  Network network;
  for (Node at = 0; at < size; ++at) network.add_switch("s" + std::to_string(at), 3);
  for (Node at = 0; at < size; ++at) {
    network.connect({at, 1}, {network.add_host("h" + std::to_string(at)), kHostPort});
    network.connect({at, 2}, {(at + 1) % size, 3});
  }
  return network;
}

Tables clockwise_tables(const Network& ring) {
  Tables tables(ring);
  for (const Node at : ring.switches()) {
    for (Node destination = 0; destination < ring.nodes(); ++destination) {
      tables.set(at, destination, 2);
    }
    tables.set(at, at, kOwnPort);
    tables.set(at, ring.hosts()[at], 1);
  }
  return tables;
}

TEST_CASE("a fat tree's name gives its counts and levels") {
  const auto [name, hosts, switches, height] = GENERATE(
      table<std::string, size_t, size_t, uint32_t>({{"fattree:8x4", 32, 8 + 4, 2},
                                                    {"fattree:8x4/2", 32, 8 + 2, 2},
                                                    {"fattree:3x2x4", 24, 6 + 12 + 8, 3}}));
  const FatTree tree(fat_tree(name));
  CHECK(tree.network().hosts().size() == hosts);
  CHECK(tree.network().switches().size() == switches);
  CHECK(tree.height() == height);
}

TEST_CASE("bad and oversized names are refused") {
  const std::string name = GENERATE("fattree:", "fattree:4", "fattree:0x4", "fattree:4x4x",
                                    "fattree:4x4/3", "fattree:2x200", "fattree:65535x65535x65535");
  CHECK_THROWS_AS(fat_tree(name), InputError);
}

TEST_CASE("a network that is no fat tree is refused by name") {
  CHECK_THROWS_WITH(FatTree(ring_of_switches(4)), contains("no fat tree") && contains("'s0'"));
  Network split = fat_tree("fattree:2x1");
  split.disconnect({split.switch_of(1), 2});
  CHECK_THROWS_WITH(FatTree(split), contains("in pieces") && contains("'node1'"));
}

TEST_CASE("the analyser counts the messages on a link") {
  const Network ring = ring_of_switches(5);
  CHECK(shift_loads(ring, clockwise_tables(ring), ring.hosts(), 5) ==
        std::vector<uint32_t>{1, 2, 3, 4});

  // Hosts 4 and 8 share a residue, and in the shift by 2 both their senders are on leaf 0.
  const FatTree tree(fat_tree("fattree:3x4"));
  CHECK(shift_loads(tree.network(), physical_tables(tree), {0, 1, 4, 8}, 4) ==
        std::vector<uint32_t>{1, 2, 1});
}

TEST_CASE("the analyser finds lost messages, loops and deadlock") {
  const Network ring = ring_of_switches(4);
  Tables tables = clockwise_tables(ring);
  CHECK_THAT(find_table_fault(ring, tables).value(), contains("circle"));
  tables.set(1, ring.hosts()[2], 3);
  CHECK_THAT(find_table_fault(ring, tables).value(), contains("'h2' loops"));
  tables.set(1, ring.hosts()[2], GENERATE(kNoPort, kOwnPort, Port{1}, Port{4}));
  CHECK_THAT(find_table_fault(ring, tables).value(), contains("'h2' is lost at 's1'"));
}

TEST_CASE("the analyser finds the faults of an exchange") {
  const Network network = fat_tree("fattree:2x2");
  const Message there{0, 2, {3, 2, 1}};
  const Message back{2, 0, {3, 1, 1}};
  const auto fault = [&](const std::vector<Step>& steps) {
    return find_exchange_fault(network, {0, 2}, steps).value_or("none");
  };
  CHECK(fault({{there, back}}) == "none");
  CHECK_THAT(fault({{there}}), contains("nothing goes from 'node2'"));
  CHECK_THAT(fault({{there, back}, {back}}), contains("too many"));
  CHECK_THAT(fault({{there, {1, 3, {3, 2, 2}}}}), contains("carries 2"));
  CHECK_THAT(fault({{{0, 2, {3, 2, 2}}}}), contains("lost"));
  CHECK_THAT(fault({{{0, 2, {3, 2, 1, 1}}}}), contains("after its end"));
  CHECK(!find_ring_fault(network, {0, 2}, {there, back}));
  CHECK(find_ring_fault(network, {0, 1, 2}, {there, back}));
}

}  // namespace
}  // namespace tutti::switched::test
