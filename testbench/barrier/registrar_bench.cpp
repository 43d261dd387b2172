#include "rtl/registrar_bench.hpp"

#include <deque>
#include <map>
#include <set>
#include "testbench/common/stimulus.hpp"

namespace {

using RegistrarBench = Bench<Registrar>;
constexpr uint64_t kKey = 0xABCD12345678;

struct Member {
  uint32_t slot = 0;
  uint32_t generation = 0;
  uint64_t key = 0;
  std::map<uint32_t, uint32_t> peers;  // By edge, without their slots and generations.
};

void join(RegistrarBench& bench, const Member& member) {
  auto& settings = bench.dut().settings;
  bench.send(settings, group_setting(GroupAction::kJoin, member.slot, member.generation));
  for (const auto& [edge, peer] : member.peers)
    bench.send(settings, {reg::kEdges + 4 * edge, peer});
  bench.send(settings, {reg::kKeyHigh, static_cast<uint32_t>(member.key >> 32U)});
  bench.send(settings, {reg::kKeyLow, static_cast<uint32_t>(member.key)});
}

// Its peers are nodes 100 and 131, whose own numbers for the edges are 7 and 8.
Member two_edges(uint32_t slot, uint64_t key) {
  return {slot, 9, key, {{0, peer_of(100, 0, 0, 7)}, {31, peer_of(131, 0, 0, 8)}}};
}

Header greeting(Signal signal, uint64_t key, uint32_t node, uint32_t edge, uint32_t slot,
                uint32_t generation) {
  Header header;
  header.signal = signal;
  header.position = static_cast<uint32_t>(key);
  header.sequence = key >> 32U;
  header.node = node;
  header.edge = edge;
  header.slot = slot;
  header.generation = generation;
  return header;
}

// From a peer with slot 20 and generation 21.
void hear(RegistrarBench& bench, Signal signal, uint64_t key, uint32_t edge) {
  bench.send(bench.dut().heard, greeting(signal, key, 0, edge, 20, 21));
}

using Met = std::tuple<uint32_t, uint32_t, uint32_t>;  // Slot, edge and peer.
std::vector<Met> met_by(RegistrarBench& bench) {
  return each_of(bench.received(bench.dut().acquaintances),
                 [](const Acquaintance& met) { return Met(met.slot, met.edge, met.peer); });
}

}  // namespace

TEST_CASE("an early greeting is dropped, an offer is answered, and each edge is met once") {
  RegistrarBench bench;
  hear(bench, Signal::kOffer, kKey, 0);
  bench.drain();
  join(bench, two_edges(5, kKey));
  bench.drain();
  std::vector<Header> sent = {greeting(Signal::kOffer, kKey, 100, 7, 5, 9),
                              greeting(Signal::kOffer, kKey, 131, 8, 5, 9)};
  CHECK(bench.received(bench.dut().greetings) == sent);
  CHECK(met_by(bench).empty());

  for (const auto& [signal, edge] : {std::pair{Signal::kOffer, 31U}, {Signal::kGrant, 0U}}) {
    for (const Signal each : {signal, Signal::kGrant, Signal::kOffer})
      hear(bench, each, kKey, edge);
    bench.drain();
  }
  sent.push_back(greeting(Signal::kGrant, kKey, 131, 8, 5, 9));
  CHECK(bench.received(bench.dut().greetings) == sent);
  CHECK(met_by(bench) ==
        std::vector<Met>{{5, 31, peer_of(131, 20, 21, 8)}, {5, 0, peer_of(100, 20, 21, 7)}});
}

TEST_CASE("a greeting with any bit of its key wrong, or on an unnamed edge, meets nobody") {
  RegistrarBench bench;
  join(bench, {4, 0, kKey + 1, {{3, peer_of(103, 0, 0, 0)}}});
  join(bench, two_edges(5, kKey));
  bench.drain();
  for (uint32_t bit = 0; bit < 48; ++bit) hear(bench, Signal::kOffer, kKey ^ uint64_t{1} << bit, 0);
  hear(bench, Signal::kOffer, kKey, 3);
  bench.drain();
  CHECK(met_by(bench).empty());
  CHECK(bench.received(bench.dut().greetings).size() == 3);
  hear(bench, Signal::kGrant, kKey, 0);
  bench.drain();
  CHECK(met_by(bench).size() == 1);
}

TEST_CASE("greetings are heard while none can be sent") {
  RegistrarBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(dut.greetings, 1);
  Member member{5, 9, kKey, {}};
  for (uint32_t edge = 0; edge < kMaxEdges; ++edge) member.peers[edge] = peer_of(edge, 0, 0, 0);
  join(bench, member);
  bench.run(200);
  for (uint32_t edge = 0; edge < kMaxEdges; ++edge) hear(bench, Signal::kOffer, kKey, edge);
  bench.receive(dut.acquaintances, kMaxEdges);
  bench.set_stalls(dut.greetings, 0.25);
  bench.drain();
  std::multiset<uint32_t> answered;
  for (const Header& header : bench.received(dut.greetings)) {
    if (header.signal == Signal::kGrant) answered.insert(header.node);
  }
  for (uint32_t node = 0; node < kMaxEdges; ++node) CHECK(answered.count(node) == 1);
}

TEST_CASE("a group that closes while joining, in whichever cycle, leaves nothing to the next") {
  for (uint32_t delay = 0; delay < 24; ++delay) {
    CAPTURE(delay);
    RegistrarBench bench;
    auto& dut = bench.dut();
    bench.set_stalls(0);
    join(bench, two_edges(5, kKey));
    bench.run(5);
    hear(bench, Signal::kOffer, kKey, 31);
    bench.run(delay);
    bench.send(dut.settings, group_setting(GroupAction::kClose, 5, 9));
    bench.run(8);
    const size_t met = met_by(bench).size();
    std::vector<Header> sent = bench.received(dut.greetings);
    hear(bench, Signal::kOffer, kKey, 0);
    bench.drain(20);

    join(bench, {5, 10, kKey + 1, {{0, peer_of(200, 0, 0, 1)}}});
    bench.drain(20);
    hear(bench, Signal::kOffer, kKey, 0);
    hear(bench, Signal::kOffer, kKey + 1, 31);
    bench.drain(20);
    sent.push_back(greeting(Signal::kOffer, kKey + 1, 200, 1, 5, 10));
    CHECK(bench.received(dut.greetings) == sent);
    CHECK(met_by(bench).size() == met);
  }
}

TEST_CASE("three cards form many groups at once, whoever is late and whatever crosses") {
  constexpr uint32_t kCards = 3;
  constexpr uint32_t kGroups = 40;
  const uint32_t seed = GENERATE(1, 2, 3);
  std::deque<RegistrarBench> cards;
  for (uint32_t node = 0; node < kCards; ++node) cards.emplace_back(10 * seed + node);
  Random& random = cards[0].random();
  const auto slot_of = [](uint32_t group, uint32_t node) { return (7 * group + 23 * node) % 64; };
  const auto edge_of = [](uint32_t group, uint32_t to) { return (group + 11 * to) % 32; };

  std::multimap<uint32_t, std::pair<uint32_t, Member>> joins;  // By cycle.
  std::multiset<Met> expected[kCards];
  for (uint32_t group = 0; group < kGroups; ++group) {
    const uint64_t key = random() >> 16U;
    const uint32_t start = below(random, 1500);
    for (uint32_t node = 0; node < kCards; ++node) {
      Member member{slot_of(group, node), (group + node) % 32, key, {}};
      for (const uint32_t other : {(node + 1) % kCards, (node + 2) % kCards}) {
        member.peers[edge_of(group, other)] = peer_of(other, 0, 0, edge_of(group, node));
        expected[node].emplace(
            member.slot, edge_of(group, other),
            peer_of(other, slot_of(group, other), (group + other) % 32, edge_of(group, node)));
      }
      joins.emplace(start + below(random, group % 2 == 0 ? 20 : 500), std::pair(node, member));
    }
  }
  for (RegistrarBench& card : cards) {
    card.on_receive(card.dut().greetings, [&](const Header& header) {
      cards.at(header.node).send(cards[header.node].dut().heard, header);
    });
  }
  for (uint32_t cycle = 0; cycle < 10000; ++cycle) {
    for (; !joins.empty() && joins.begin()->first == cycle; joins.erase(joins.begin()))
      join(cards[joins.begin()->second.first], joins.begin()->second.second);
    for (RegistrarBench& card : cards) card.step();
  }
  for (uint32_t node = 0; node < kCards; ++node) {
    const std::vector<Met> met = met_by(cards[node]);
    CHECK(std::multiset(met.begin(), met.end()) == expected[node]);
    CHECK(cards[node].received(cards[node].dut().greetings).size() <= 2 * expected[node].size());
  }
}
