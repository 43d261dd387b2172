#include "rtl/link_keeper_bench.hpp"

#include "testbench/common/stimulus.hpp"

namespace {

using Kinds = std::vector<FrameKind>;
using enum FrameKind;
constexpr uint32_t kKey = 77;

struct KeeperBench : Bench<LinkKeeper> {
  KeeperBench() {
    configure(*this,
              {{reg::kJobKey, kKey}, {reg::kNode, 5}, {reg::kLinkTimeout, 3}, {reg::kLastNode, 9}});
  }

  void hear(FrameKind kind, uint32_t key = kKey, uint32_t content = 0x20006) {
    send(dut().hearings, {{content, key, kind}});
  }
  void bring_up() {
    hear(kWelcome);
    said_in(30);
  }
  // What it has said since the last call.
  Kinds said_in(uint64_t cycles) {
    run(cycles);
    const Kinds all = each_of(received(dut().notices), &Notice::kind);
    return {all.begin() + std::exchange(seen_, std::ssize(all)), all.end()};
  }
  uint32_t read(PortRegister which) {
    send(dut().queries, which);
    return receive(dut().answers, received(dut().answers).size() + 1).back();
  }

 private:
  ptrdiff_t seen_ = 0;
};

}  // namespace

TEST_CASE("a port greets a few times, and comes up only with its own job") {
  KeeperBench bench;
  CHECK(bench.said_in(5 * kTickCycles) == Kinds(4, kGreeting));
  CHECK(bench.received(bench.dut().notices).back().content == 5);
  bench.hear(kWelcome, kKey + 1);
  bench.hear(kAlarm);
  CHECK(bench.said_in(30).empty());
  CHECK(bench.read(PortRegister::kStatus) == 0x1320006);
  CHECK(bench.received(bench.dut().opening).empty());
  bench.send(bench.dut().settings, {reg::kProbe, 0});
  CHECK(bench.said_in(30) == Kinds{kGreeting});

  bench.hear(kGreeting);
  CHECK(bench.said_in(kTickCycles + 30) == Kinds(2, kWelcome));
  bench.hear(GENERATE(kWelcome, kAnswer, kPacket));
  CHECK(bench.said_in(2 * kTickCycles) == Kinds{kAnswer});
  CHECK(bench.read(PortRegister::kStatus) == 0x3120006);
  CHECK(bench.received(bench.dut().opening).size() == 1);

  bench.hear(kGreeting);
  CHECK(bench.said_in(30).empty());
  bench.hear(kWelcome);
  CHECK(bench.said_in(30) == Kinds{kAnswer});
  CHECK(bench.received(bench.dut().alarms).empty());
}

TEST_CASE("only progress keeps a link alive while frames are unacknowledged") {
  KeeperBench bench;
  auto& dut = bench.dut();
  bench.bring_up();
  bench.send(dut.reports, {true, false, true});
  for (int round = 0; round < 2; ++round) {
    CHECK(bench.said_in(round == 0 ? 2 * kTickCycles + 100 : 3 * kTickCycles) ==
          Kinds(2, kQuestion));
    bench.send(dut.hearings, {{}, false, false, true});
  }
  bench.run(kTickCycles);
  for (int tick = 0; tick < 3; ++tick) {
    bench.hear(kAnswer);
    CHECK(bench.said_in(kTickCycles) == Kinds{kQuestion});
  }
  CHECK(bench.received(dut.alarms).empty());
  CHECK(bench.said_in(2 * kTickCycles).empty());
  CHECK(bench.received(dut.alarms) == std::vector<uint32_t>{0x10005});
  CHECK(bench.read(PortRegister::kStatus) >> 24U == 4);
  CHECK(bench.read(PortRegister::kRetries) == 7);
  bench.send(dut.settings, {reg::kAlarm, 0x10005});
  CHECK(bench.said_in(2 * kTickCycles) == Kinds{kAlarm});
}

TEST_CASE("a keepalive asks after each rest, and any frame answers it") {
  KeeperBench bench;
  bench.bring_up();
  bench.send(bench.dut().settings, {reg::kKeepalive, 2});
  for (int round = 0; round < 2; ++round) {
    CHECK(bench.said_in(2 * kTickCycles - 50).empty());
    CHECK(bench.said_in(100) == Kinds{kQuestion});
    bench.hear(kAnswer);
  }
}

TEST_CASE("an alarm is repeated until it has been heard, and answered whenever it comes") {
  KeeperBench bench;
  auto& dut = bench.dut();
  bench.bring_up();
  bench.send(dut.settings, {reg::kAlarm, 0x50003});
  CHECK(bench.said_in(kTickCycles + 30) == Kinds(2, kAlarm));
  CHECK(bench.received(dut.notices).back().content == 0x50003);
  bench.hear(kAlarmHeard);
  CHECK(bench.said_in(2 * kTickCycles).empty());
  bench.hear(kAlarm, kKey, 0x20001);
  CHECK(bench.said_in(30) == Kinds{kAlarmHeard});
  CHECK(bench.received(dut.alarms) == std::vector<uint32_t>{0x20001});
}

TEST_CASE("each kind of frame has its counter") {
  KeeperBench bench;
  auto& dut = bench.dut();
  bench.bring_up();
  bench.send_all(dut.reports, std::vector<Sending>(1, {true, false, false}));
  bench.send_all(dut.reports, std::vector<Sending>(5, {false, true, false}));
  bench.send_all(dut.hearings, std::vector<Hearing>(2, {{0, 0, kPacket}, false, false, false}));
  bench.send_all(dut.hearings, std::vector<Hearing>(3, {{0, 0, kPacket}, true, true, false}));
  bench.send_all(dut.hearings, std::vector<Hearing>(4, {{0, 0, kPacket}, false, true, false}));
  bench.drain();
  for (uint32_t which = 1; which <= 5; ++which) {
    CHECK(bench.read(static_cast<PortRegister>(which)) == which);
  }
}
