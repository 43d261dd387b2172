// The native primitives and their scheduler. testbench/primitives holds them equal to the RTL.
#include <array>
#include <random>
#include <vector>

#include "hls/primitives/native/model.hpp"
#include "testbench/primitives/kernels.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace primitives;

struct Wire {
  Port<int> port;
  Stream<int, 4> stream;

  Wire() { connect(port, stream); }
};

struct Stores {
  Ram<int, 4> ram;
  Table<int, 4> table;
  Pipeline<SquareRoot, 2> pipeline;
};

// Changes only its own state for a while after each item, and uses no primitive.
struct Countdown : Kernel<Countdown> {
  Stream<uint32_t> in;
  Port<uint16_t> out;

  void tick() {
    if (left_ == 0 && !in.empty()) {
      left_ = (value_ = in.read() % 23) + 1;
    } else if (left_ > 1) {
      --left_;
    } else if (left_ == 1 && !out.full()) {
      out.write(value_);
      left_ = 0;
    }
  }

 private:
  uint16_t value_ = 0;
  uint32_t left_ = 0;
};

struct SleeperPins {
  Port<uint32_t> numbers;
  Port<uint32_t> squares;
  Port<uint16_t> delays;
  Stream<uint32_t> first_alarms;
  Stream<uint32_t> second_alarms;
  Stream<UInt<16>> roots;
};

struct Sleepers : SleeperPins {
  Countdown countdown;
  Alarm first;
  Alarm second;
  Rooter<7> rooter;

  Sleepers() {
    connect(numbers, countdown.in);
    connect(countdown.out, first.in);
    connect(first.out, first_alarms);
    connect(delays, second.in);
    connect(second.out, second_alarms);
    connect(squares, rooter.in);
    connect(rooter.out, roots);
  }
};
using SleeperModel = NativeModel<Sleepers, SleeperPins>;

std::vector<std::array<uint64_t, 3>> trace_of(SleeperModel& model, uint64_t rarity) {
  std::mt19937_64 random(rarity);
  std::vector<std::array<uint64_t, 3>> trace;
  const auto maybe_write = [&](auto& port) {
    if (random() % rarity == 0 && !port.full()) port.write(random() % 200);
  };
  const auto maybe_read = [&](uint64_t pin, auto& stream) {
    if (random() % rarity == 0 && !stream.empty())
      trace.push_back({model.now(), pin, stream.read()});
  };
  for (SleeperPins& pins = model.pins(); model.now() < 50000; model.clock()) {
    maybe_write(pins.numbers);
    maybe_write(pins.squares);
    maybe_write(pins.delays);
    maybe_read(0, pins.first_alarms);
    maybe_read(1, pins.second_alarms);
    maybe_read(2, pins.roots);
  }
  return trace;
}

}  // namespace

TEST_CASE("UInt wraps as it stores, and computes in a built-in type") {
  UInt<3> count = 7;
  CHECK(count + 1 == 8);
  CHECK(++count == 0);
  CHECK(--count == 7);
  CHECK(UInt<2>(count) == 3);
  CHECK(UInt<64>(~uint64_t{0}) == ~uint64_t{0});
}

TEST_CASE("what is done to a stream shows in the next cycle") {
  Scheduler scheduler;
  const auto wire = scheduler.build<Wire>();
  for (int item = 0; item < 4; ++item) {
    CHECK_FALSE(wire->port.full());
    wire->port.write(item);
    CHECK(wire->stream.empty() == (item == 0));
    scheduler.clock();
  }
  for (int item = 0; item < 4; ++item) {
    CHECK(wire->stream.read() == item);
    CHECK(wire->stream.peek() == item);
    CHECK(wire->port.full() == (item == 0));
    scheduler.clock();
  }
  CHECK(wire->stream.empty());
}

TEST_CASE("what hardware could not do is an error") {
  Scheduler scheduler;
  const auto wire = scheduler.build<Wire>();
  const auto stores = scheduler.build<Stores>();
  const auto only_once = [](auto use) {
    use();
    CHECK_THROWS_AS(use(), std::logic_error);
  };
  CHECK_THROWS_AS(wire->stream.read(), std::logic_error);
  for (int item = 0; item < 4; ++item) {
    only_once([&] { wire->port.write(item); });
    scheduler.clock();
  }
  CHECK_THROWS_AS(wire->port.write(4), std::logic_error);
  only_once([&] { wire->stream.read(); });
  only_once([&] { stores->ram.read(0); });
  only_once([&] { stores->ram.write(0, 1); });
  only_once([&] { stores->table.set(0, 1); });
  only_once([&] { stores->pipeline.shift(true, 1); });
  CHECK_THROWS_AS(Wire(), std::logic_error);
}

TEST_CASE("crc32c gives the values of RFC 3720, B.4") {
  Word<256> word;
  CHECK(~crc32c(~0U, word) == 0x8A9136AA);
  for (uint64_t byte = 0; byte < 32; ++byte) word.lane[byte / 8] |= byte << byte % 8 * 8;
  CHECK(~crc32c(~0U, word) == 0x46DD794E);
}

TEST_CASE("sleeping changes nothing") {
  const uint64_t rarity = GENERATE(1, 3, 40, 300);
  SleeperModel sleeping;
  SleeperModel awake;
  awake.scheduler().never_sleep();
  const auto trace = trace_of(awake, rarity);
  CHECK(trace.size() > 100);
  CHECK(trace_of(sleeping, rarity) == trace);
}

TEST_CASE("idle time is skipped, and a deadline wakes its kernel") {
  // The second start puts the deadline beyond the point where the 32-bit clock wraps.
  const uint64_t start = GENERATE(uint64_t{10}, (uint64_t{1} << 32U) - 100);
  SleeperModel model;
  for (int cycle = 0; cycle < 3; ++cycle) model.clock();
  REQUIRE(model.next_activity() == Scheduler::kNever);

  model.skip_to(start);
  model.pins().delays.write(60000);
  for (int clocks = 0; model.pins().second_alarms.empty(); ++clocks) {
    REQUIRE(clocks < 10);
    model.skip_to(model.next_activity());
    model.clock();
  }
  CHECK(model.now() == start + 60002);
  CHECK(model.pins().second_alarms.read() == static_cast<uint32_t>(start + 60001));
}
