#include "sim/switches/switches.hpp"

#include <map>
#include <random>

#include "tests/support/catch.hpp"

namespace tutti::sim {
namespace {

constexpr Cycle kHop = 23;  // 90 ns at 250 MHz.
// 32 words and a trailer, at 95 Gb/s.
constexpr double kFrameCycles = 33 * 512 / 95.0 / 4;

using Alarms = std::vector<std::pair<Cycle, uint32_t>>;

// Cards that send whatever their port's buffer has room for, and take packets at once.
class Rig final : Switches::Edge {
 public:
  struct Arrival {
    Cycle time;
    uint32_t from;
    uint32_t number;
  };

  explicit Rig(const std::string& fabric)
      : fabric_(fabric),
        switches_(fabric_, load_profile("alveo-100g"), *this),
        cards_(fabric_.hosts().size()) {}

  void send(uint32_t from, uint32_t to, uint32_t frames, uint32_t alias = 0) {
    for (; frames != 0; --frames) {
      Packet& packet = cards_[from].waiting.emplace_back();
      packet.header.node = to + 1024 * alias;
      packet.header.sequence = from;
      packet.header.position = cards_[from].numbered++;
      packet.header.words = 32;
    }
  }
  void raise(uint32_t card, uint32_t alarm) { switches_.raise(card, now_, alarm); }
  void stall(uint32_t card, bool stalled) { cards_[card].stalled = stalled; }

  void run(Cycle cycles) {
    for (const Cycle end = now_ + cycles; now_ < end; ++now_) {
      switches_.run(now_ + 1);
      for (uint32_t index = 0; index < cards_.size(); ++index) serve(index);
    }
  }

  const std::vector<Arrival>& arrivals(uint32_t card) const { return cards_[card].arrivals; }
  double last_arrival(uint32_t card) const {
    return static_cast<double>(arrivals(card).back().time);
  }
  const Alarms& alarms(uint32_t card) const { return cards_[card].alarms; }
  size_t waiting(uint32_t card) const { return cards_[card].waiting.size(); }
  bool idle() const { return switches_.due() == kNever; }

 private:
  struct Card {
    std::deque<Packet> waiting;
    uint32_t numbered = 0;
    uint32_t room = 512;
    std::vector<Arrival> arrivals;
    Alarms alarms;
    size_t confirmed = 0;
    bool stalled = false;
  };

  void serve(uint32_t index) {
    Card& card = cards_[index];
    if (!card.waiting.empty() && card.room >= 32) {
      card.room -= 32;
      switches_.enter(index, now_, card.waiting.front());
      card.waiting.pop_front();
    }
    if (card.stalled || card.confirmed == card.arrivals.size()) return;
    switches_.confirm(index, now_, 32);
    ++card.confirmed;
  }
  void deliver(uint32_t card, Cycle now, Packet packet) override {
    cards_[card].arrivals.push_back({now, packet.header.sequence, packet.header.position});
  }
  void release(uint32_t card, Cycle /*now*/, uint32_t words) override {
    cards_[card].room += words;
  }
  void apply(uint32_t card, Cycle now, hls::Setting setting) override {
    if (setting.address == hls::reg::kAlarm) cards_[card].alarms.emplace_back(now, setting.value);
  }

  SwitchedFabric fabric_;
  Switches switches_;
  std::vector<Card> cards_;
  Cycle now_ = 0;
};

bool is_near(double cycles, double expected) {
  return cycles > expected - 2 && cycles < expected + 2;
}

TEST_CASE("a packet takes a hop time in each switch, and a stream has the link's rate") {
  for (const auto& [to, switches] : std::map<uint32_t, Cycle>{{1, 1}, {2, 3}, {7, 5}}) {
    for (const std::string queues : {"voq", "fifo"}) {
      Rig rig("fattree:2x2x2:switch=" + queues);
      rig.send(0, to, 101);
      rig.run(6000);
      REQUIRE(rig.arrivals(to).size() == 101);
      CHECK(rig.arrivals(to).front().time == switches * kHop);
      CHECK(
          is_near(rig.last_arrival(to), static_cast<double>(switches * kHop) + 100 * kFrameCycles));
      CHECK(rig.idle());
    }
  }
}

TEST_CASE("two streams on one uplink take twice as long as on two") {
  // Hosts 2 and 4 are both even, so physical routes to them share the first spine.
  const auto finish = [](uint32_t first_alias, uint32_t second_alias) {
    Rig rig("fattree:3x2:routing=physical");
    rig.send(0, 2, 50, first_alias);
    rig.send(1, 4, 50, second_alias);
    rig.run(6000);
    return std::max(rig.last_arrival(2), rig.last_arrival(4)) - 3 * kHop;
  };
  CHECK(is_near(finish(0, 0), 99 * kFrameCycles));
  CHECK(is_near(finish(2, 2), 99 * kFrameCycles));
  CHECK(is_near(finish(1, 2), 49 * kFrameCycles));
}

TEST_CASE("only a single queue holds a packet behind one that waits for another output") {
  for (const std::string queues : {"voq", "fifo"}) {
    Rig rig("fattree:1x3:switch=" + queues);
    rig.stall(1, true);
    rig.send(0, 1, 5);
    rig.send(0, 2, 1);
    rig.run(1000);
    CHECK(rig.arrivals(2).size() == (queues == "voq" ? 1 : 0));
    rig.stall(1, false);
    rig.run(1000);
    CHECK(rig.arrivals(1).size() == 5);
    CHECK(rig.arrivals(2).size() == 1);
  }
}

TEST_CASE("full buffers stop a sender, and any stream that shares its cables") {
  Rig rig("fattree:2x2/2");
  rig.stall(2, true);
  rig.send(0, 2, 100);
  rig.run(5000);
  // Three inputs hold 16 frames each, and the card's port has been given 3.
  CHECK(rig.waiting(0) == 100 - 3 * 16 - 3);
  rig.send(1, 3, 1);
  rig.run(1000);
  CHECK(rig.arrivals(3).empty());
  CHECK(rig.idle());
  rig.stall(2, false);
  rig.run(6000);
  CHECK(rig.arrivals(2).size() == 100);
  CHECK(rig.arrivals(3).size() == 1);
}

TEST_CASE("the first alarm reaches every other card, past full buffers") {
  Rig rig("fattree:2x2x2");
  rig.stall(7, true);
  rig.send(0, 7, 100);
  rig.run(5000);
  rig.raise(0, 11);
  rig.run(1);
  rig.raise(5, 12);
  rig.run(1000);
  CHECK(rig.alarms(0).empty());
  CHECK(rig.alarms(1) == Alarms{{5000 + kHop, 11}});
  CHECK(rig.alarms(2) == Alarms{{5000 + 3 * kHop, 11}});
  CHECK(rig.alarms(7) == Alarms{{5000 + 5 * kHop, 11}});
}

TEST_CASE("random traffic all arrives, in order for each pair") {
  constexpr uint32_t kCards = 12;
  for (const std::string queues : {"voq", "fifo"}) {
    Rig rig("fattree:3x2x2/2:switch=" + queues);
    std::mt19937 random(1);
    std::vector<size_t> expected(kCards);
    for (uint32_t burst = 0; burst < 100; ++burst) {
      const uint32_t from = random() % kCards;
      const uint32_t to = (from + 1 + random() % (kCards - 1)) % kCards;
      const uint32_t frames = 1 + random() % 12;
      rig.send(from, to, frames, to % 3);
      expected[to] += frames;
    }
    rig.run(15'000);
    for (uint32_t card = 0; card < kCards; ++card) {
      CHECK(rig.arrivals(card).size() == expected[card]);
      std::vector<uint32_t> least(kCards);
      for (const Rig::Arrival& arrival : rig.arrivals(card)) {
        REQUIRE(arrival.number >= std::exchange(least[arrival.from], arrival.number + 1));
      }
    }
  }
}

}  // namespace
}  // namespace tutti::sim
