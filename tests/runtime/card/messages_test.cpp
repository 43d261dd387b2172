#include "runtime/card/messages/messenger.hpp"
#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using Bytes = std::vector<std::byte>;

// Messages between any hosts, whose receives are started whenever the test says.
class Traffic {
 public:
  Traffic(Rig& rig, Random& random) : rig_(rig), random_(random) {}

  void send(uint32_t from, uint32_t to, uint32_t tag, size_t size) {
    const Bytes contents = random_.bytes(size);
    const Letter& letter =
        letters_.emplace_back(Letter{from,
                                     to,
                                     tag,
                                     contents,
                                     {rig_.driver(from), Guarded::Place::kReachable, contents},
                                     {rig_.driver(to), Guarded::Place::kReachable, Bytes(size)}});
    messages_.push_back(rig_.driver(from).messenger().send(to, tag, letter.source.span()));
  }

  void receive_tag(uint32_t tag) {
    for (const Letter& letter : letters_) {
      if (letter.tag != tag) continue;
      messages_.push_back(
          rig_.driver(letter.to).messenger().receive(letter.from, tag, letter.destination.span()));
    }
  }

  Activity poll() {
    for (uint32_t node = 0; node < rig_.size(); ++node) rig_.driver(node).messenger().progress();
    return std::ranges::all_of(messages_, &card::Message::done) ? Activity::kFinished
                                                                : Activity::kWaitingForCards;
  }

  void check() const {
    REQUIRE(messages_.size() == 2 * letters_.size());
    for (const Letter& letter : letters_)
      CHECK(letter.destination.difference_from(letter.contents).empty());
  }

 private:
  struct Letter {
    uint32_t from;
    uint32_t to;
    uint32_t tag;
    Bytes contents;
    Guarded source;
    Guarded destination;
  };

  Rig& rig_;
  Random& random_;
  std::deque<Letter> letters_;
  std::vector<card::Message> messages_;
};

TEST_CASE("messages of every size arrive in order, received late and among collectives") {
  const bool narrow = GENERATE(false, true);
  Random random(narrow ? 1 : 2);
  Rig rig({"torus:3x2", "alveo-100g",
           narrow ? narrow_cards() : sim::engine_nodes(sim::Engine::kNative)});
  Traffic traffic(rig, random);
  // Some pairs have eager rings, which fill up.
  for (uint32_t node = 0; node < 6; ++node) {
    for (uint32_t peer = 0; peer < 3; ++peer)
      REQUIRE(rig.driver(node).messenger().open_eager_ring(peer, 4096));
  }
  rig.cluster().run_for(2000);
  const size_t most_inline = rig.driver(0).messenger().inline_bytes();
  const std::array<size_t, 8> sizes{0, 1, 8, most_inline, most_inline + 1, 2048, 2049, 70'001};
  for (int count = 0; count < 200; ++count)
    traffic.send(random.below(6), random.below(6), random.below(3), random.pick(sizes));
  // More than the cells that a peer has.
  for (int count = 0; count < 100; ++count) traffic.send(0, 4, 1, 8);

  Team team = rig.whole_team();
  Schedule early(rig, random);
  for (int call = 0; call < 4; ++call) early.add_random(team, 600);
  CHECK(early.run() == 24);

  for (const uint32_t tag : {2, 0, 1}) traffic.receive_tag(tag);
  Schedule late(rig, random);
  for (int call = 0; call < 8; ++call) late.add_random(team, 2000);
  CHECK(late.run([&] { return traffic.poll(); }) == 48);
  traffic.check();
  rig.require_clean();
}

TEST_CASE("an 8-byte message crosses one cable in under 1.8 microseconds") {
  Random random(3);
  Rig rig({"ring:4", "alveo-100g"});
  Traffic traffic(rig, random);
  const sim::Cycle start = rig.cluster().now();
  traffic.send(0, 1, 0, 8);
  traffic.receive_tag(0);
  rig.run([&] { return traffic.poll(); }, 1);
  traffic.check();
  const double microseconds = rig.cluster().profile().microseconds(rig.cluster().now() - start);
  CHECK(microseconds > 0.5 + 0.52 + 0.5);
  CHECK(microseconds < 1.8);
}

TEST_CASE("an eager ring spares medium messages the handshake, lap after lap") {
  Random random(5);
  Rig rig({"ring:2", "alveo-100g"});
  REQUIRE(rig.driver(1).messenger().open_eager_ring(0, 16'384));
  CHECK_FALSE(rig.driver(0).messenger().open_eager_ring(1, size_t{1} << 30U));
  for (int count = 0; count < 60; ++count) {
    rig.cluster().run_for(1000);
    Traffic traffic(rig, random);
    const sim::Cycle start = rig.cluster().now();
    traffic.send(0, 1, 0, 56 + random.below(4000));
    traffic.receive_tag(0);
    rig.run([&] { return traffic.poll(); }, 10);
    traffic.check();
    // A handshake alone takes over 3.4.
    CHECK(rig.cluster().profile().microseconds(rig.cluster().now() - start) < 3.4);
  }
  rig.require_clean();
}

TEST_CASE("a message that is too long for its receive writes nothing") {
  const size_t size = GENERATE(20, 5000);
  Random random(4);
  Rig rig({"ring:2"});
  if (GENERATE(false, true)) REQUIRE(rig.driver(1).messenger().open_eager_ring(0, 8192));
  rig.cluster().run_for(1000);
  const Guarded source(rig.driver(0), Guarded::Place::kReachable, random.bytes(size));
  const Guarded room(rig.driver(1), Guarded::Place::kReachable, Bytes(size - 1));
  card::Message sent = rig.driver(0).messenger().send(1, 7, source.span());
  card::Message received = rig.driver(1).messenger().receive(0, 7, room.span());
  rig.run([&] {
    const bool has_left = sent.progress().done;
    return received.progress().done && has_left ? Activity::kFinished : Activity::kWaitingForCards;
  });
  CHECK((received.too_long() && received.size() == size));
  CHECK(room.difference_from(Bytes(size - 1)).empty());
}

TEST_CASE("a message needs a node, a tag and a buffer that the card can use") {
  Rig rig({"ring:2"});
  card::Messenger& messenger = rig.driver(0).messenger();
  CHECK_THROWS_WITH(messenger.send(2, 0, {}), "ring:2 has no node 2");
  CHECK_THROWS_AS(messenger.send(1, card::Messenger::kMaxTag + 1, {}), std::invalid_argument);
  CHECK_THROWS_AS(messenger.send(1, 0, Bytes(100)), std::invalid_argument);
}

}  // namespace
}  // namespace tutti::test
