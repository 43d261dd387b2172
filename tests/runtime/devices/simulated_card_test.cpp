// The test plays the simulator's part.
#include "runtime/devices/simulated_card.hpp"

#include <optional>
#include <string_view>
#include <thread>

#include "hls/interface/registers.hpp"
#include "tests/support/catch.hpp"

namespace tutti::devices {
namespace {

constexpr std::chrono::microseconds kMoment{100};

struct Connection {
  Connection() {
    simulator->file().take_inheritable_role(SimulatorChannel::kSimulatorRole);
    simulator->header().state = SimulatorState::kServing;
    card = SimulatedCard::join(simulator->file().address(), {Topology::ring(1), "", ""}, 0);
  }

  std::optional<SimulatorChannel> simulator{std::in_place,
                                            SharedFile::create(SimulatorChannel::bytes_for(1)), 1};
  std::unique_ptr<SimulatedCard> card;
};

TEST_CASE_METHOD(Connection, "a command's writes are posted together") {
  card->write_register(hls::reg::kArguments, 1);
  card->write_register(hls::reg::kArguments + 4, 2);
  CHECK(simulator->slot(0).posted == 0);
  card->write_register(hls::reg::kDoorbell, 3);
  CHECK(simulator->slot(0).posted == 3);
}

TEST_CASE_METHOD(Connection, "accesses keep their order through a full ring") {
  constexpr uint32_t kWrites = 3 * CardSlot::kRingSize;
  CardSlot& slot = simulator->slot(0);
  const std::jthread server([&] {
    for (uint32_t in_order = 0; slot.taken <= kWrites; std::this_thread::yield()) {
      if (slot.taken == slot.posted) continue;
      const RegisterAccess access = slot.ring[slot.taken % CardSlot::kRingSize];
      const bool is_read = access.kind == RegisterAccess::Kind::kRead;
      if (is_read) slot.answer = in_order;
      if (!is_read && access.value == in_order) ++in_order;
      ++slot.taken;
      slot.took.signal();
    }
  });
  for (uint32_t value = 0; value < kWrites; ++value) {
    card->write_register(hls::reg::kArguments, value);
  }
  CHECK(card->read_register(hls::reg::kAlarm) == kWrites);
}

TEST_CASE_METHOD(Connection, "a waiting rank learns why the simulator stopped") {
  card->rest(card->write_count(), kMoment);
  CHECK(card->alive());
  SECTION("it failed") {
    std::string_view("card 3 broke").copy(simulator->header().problem.data(), 100);
    simulator->header().state = SimulatorState::kFailed;
    CHECK_THROWS_WITH(card->rest(card->write_count(), kMoment),
                      "the simulator has failed: card 3 broke");
  }
  SECTION("it died") {
    simulator.reset();
    CHECK_THROWS_WITH(card->read_register(hls::reg::kAlarm), "the simulator has died");
  }
  CHECK(!card->alive());
}

TEST_CASE("each card of a large fabric has the memory that the driver wants, to itself") {
  constexpr uint32_t kCards = 257;
  const SimulatorChannel channel(SharedFile::create(SimulatorChannel::bytes_for(kCards)), kCards);
  const std::span<std::byte> last = channel.memory(kCards - 1);
  CHECK(last.size() == card::recommended_memory_bytes(kCards));
  CHECK(last.data() + last.size() == std::to_address(channel.file().bytes().end()));
  CHECK(std::to_address(channel.memory(0).end()) == reinterpret_cast<std::byte*>(&channel.slot(1)));
}

TEST_CASE("an address that names some other file is not opened") {
  const SharedFile file = SharedFile::create(1);
  CHECK_THROWS_WITH(SharedFile::open("other-" + file.address()),
                    "the ranks are not all on one host, under one user");
}

}  // namespace
}  // namespace tutti::devices
