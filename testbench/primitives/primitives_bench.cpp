#include "rtl/primitives_bench.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "primitives_chain.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace primitives;
using tutti::testbench::Bench;

template <int Bits>
Word<Bits> random_word(std::mt19937_64& random) {
  Word<Bits> word;
  for (uint64_t& lane : word.lane) lane = random();
  return word;
}

template <int Bits>
std::vector<Parcel<Bits>> random_parcels(std::mt19937_64& random, size_t count) {
  std::vector<Parcel<Bits>> parcels;
  while (parcels.size() < count) {
    parcels.push_back(
        {random_word<Bits>(random), {random(), random(), random()}, random() % 2 == 0});
  }
  return parcels;
}

template <int Bits>
bool same(const Parcel<Bits>& a, const Parcel<Bits>& b) {
  return std::ranges::equal(a.word.lane, b.word.lane) && std::ranges::equal(a.marks, b.marks) &&
         a.last == b.last;
}

template <int Bits, uint32_t Depth>
void check_stream() {
  CAPTURE(Bits, Depth);
  Bench<Relay<Bits, Depth>> bench(Depth);
  auto& relay = bench.dut();
  const auto parcels = random_parcels<Bits>(bench.random(), 4 * Depth + 2000);
  bench.send_all(relay.in, parcels);

  bench.set_stalls(0);
  bench.run(52);
  REQUIRE(bench.cycles(relay.out).size() == 50);
  CHECK(bench.cycles(relay.out).front() == 2);

  bench.set_stalls(relay.out, 1);
  bench.run(Depth + 10);
  CHECK(bench.cycles(relay.in).size() == 50 + Depth + 2);

  for (const double sender_stalls : {0.1, 0.9, 0.5}) {
    bench.set_stalls(relay.in, sender_stalls);
    bench.set_stalls(relay.out, 1 - sender_stalls);
    bench.run(2 * Depth + 500);
  }
  bench.drain();
  CHECK(std::ranges::equal(bench.received(relay.out), parcels, same<Bits>));
}

template <int Bits>
void check_crc() {
  Bench<Checksum<Bits>> bench;
  std::vector<uint32_t> expected;
  uint32_t crc = 0xFFFFFFFF;
  for (int count = 0; count < 100; ++count) {
    const Word<Bits> word = random_word<Bits>(bench.random());
    bench.send(bench.dut().in, word);
    for (int bit = 0; bit < Bits; ++bit) {
      const bool carries = ((crc ^ word.lane[bit / 64] >> bit % 64) & 1U) != 0;
      crc = crc >> 1U ^ (carries ? 0x82F63B78 : 0);
    }
    expected.push_back(crc);
  }
  CHECK(bench.receive(bench.dut().out, expected.size()) == expected);
}

template <uint32_t Stages>
void check_pipeline(double stalls) {
  CAPTURE(Stages, stalls);
  Bench<Rooter<Stages>> bench;
  bench.set_stalls(stalls);
  std::vector<UInt<16>> expected;
  for (int count = 0; count < 300; ++count) {
    const uint32_t number = static_cast<uint32_t>(bench.random()()) >> count % 32;
    bench.send(bench.dut().in, number);
    expected.emplace_back(static_cast<uint64_t>(std::sqrt(static_cast<double>(number))));
  }
  CHECK(bench.receive(bench.dut().out, expected.size()) == expected);
  if (stalls == 0) CHECK(bench.cycles(bench.dut().out).back() == 299 + Stages + 2);
}

}  // namespace

TEST_CASE("a stream keeps its order, holds its depth and moves an item a cycle") {
  check_stream<128, 2>();
  check_stream<128, 64>();
  check_stream<512, 512>();
}

TEST_CASE("memories start as zeros, wrap their indices and show a write in the next cycle") {
  Bench<Memories> bench;
  std::array<uint64_t, kCells> cells{};
  uint64_t last_read = 0;
  std::vector<std::array<uint64_t, 3>> expected;
  for (std::mt19937_64& random = bench.random(); expected.size() < 2000;) {
    const Access access{random() % 3 == 0, random() % 2 == 0, static_cast<uint8_t>(random()),
                        static_cast<uint8_t>(random()), random()};
    bench.send(bench.dut().in, access);
    const uint64_t at_read = cells[access.read_index % kCells];
    expected.push_back({last_read, at_read, cells[access.write_index % kCells]});
    if (access.reads) last_read = at_read;
    if (access.writes) cells[access.write_index % kCells] = access.value;
  }
  std::vector<std::array<uint64_t, 3>> seen;
  for (const Seen& each : bench.receive(bench.dut().out, expected.size())) {
    seen.push_back({each.ram, each.table_at_read, each.table_at_write});
  }
  CHECK(seen == expected);
}

TEST_CASE("crc32c matches a bit-serial CRC") {
  check_crc<128>();
  check_crc<512>();
}

TEST_CASE("a pipeline computes its function with a latency of its stages") {
  for (const double stalls : {0.0, 0.4}) {
    check_pipeline<1>(stalls);
    check_pipeline<7>(stalls);
  }
}

TEST_CASE("a deadline is reached in its cycle") {
  Bench<Alarm> bench;
  bench.set_stalls(0);
  bench.send_all(bench.dut().in, {500, 1, 37});
  // The first is read in cycle 1, and each of the others in the cycle after an alarm.
  CHECK(bench.receive(bench.dut().out, 3) == std::vector<uint32_t>{501, 503, 541});
}

TEST_CASE("the bench names the pin, field and cycle of a difference") {
  Bench<Alarm> bench(7);
  bench.set_stalls(0);
  bench.send(bench.dut().in, 5);
  // Only the native clock jumps, so the two tell different times.
  bench.scheduler().skip_to(256);
  CHECK_THROWS_WITH(bench.run(20), "cycle 263, seed 7: pin out, out_data: native 0x106, RTL 0x6");
}

TEST_CASE("every wait in a bench ends") {
  Bench<Alarm> bench;
  CHECK_THROWS_WITH(bench.receive(bench.dut().out, 1, 30),
                    "cycle 30, seed 1: still waiting after 30 cycles");
}

TEST_CASE("both engines give the same items in the same cycles") {
  using Trace = std::vector<std::array<uint64_t, 3>>;
  const auto run = [](Model<ChainPins>& model) {
    std::mt19937_64 random(3);
    const auto parcels = random_parcels<128>(random, 3000);
    size_t sent = 0;
    size_t received = 0;
    Trace trace;
    for (ChainPins& pins = model.pins(); model.now() < parcels.size(); model.clock()) {
      if (random() % 4 != 0 && !pins.parcels_in.full()) pins.parcels_in.write(parcels[sent++]);
      if (random() % 64 == 0 && !pins.delays.full()) pins.delays.write(random() % 100);
      if (random() % 3 != 0 && !pins.parcels_out.empty()) {
        REQUIRE(same(pins.parcels_out.read(), parcels[received++]));
      }
      trace.push_back({sent, received, pins.alarms.empty() ? 0 : pins.alarms.read()});
    }
    CHECK(received > parcels.size() / 2);
    return trace;
  };
  NativeModel<Chain, ChainPins> native;
  CHECK(run(native) == run(*make_primitives_chain()));
}
