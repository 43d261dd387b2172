// On alveo-100g a cycle is 4 ns, and the host link moves 46 bytes in one. In cycles: a register
// write takes 125 and the next follows in 5, a register read 400, a DMA read 225, a DMA write 125.
#include <cstring>

#include "tests/sim/probe_card.hpp"
#include "tests/support/catch.hpp"

namespace tutti::sim {
namespace {

constexpr uint64_t kBus = ProbeCluster::kBus;

std::string failure(ProbeCluster& probes) {
  return message_of<ProtocolError>([&] { probes.cluster().run_until(1000); });
}

TEST_CASE("register writes are posted, spaced and in order") {
  ProbeCluster probes("ring:1");
  for (uint32_t index = 0; index < 3; ++index) probes.host().write_register(4 * index, 70 + index);
  CHECK(probes.host().now() == 0);
  probes.host().spend(100);
  probes.host().write_register(0xFFC, 73);
  probes.cluster().run_until(1000);

  CHECK(probes.card().written_values.cycles == Cycles{125, 130, 135, 225});
  CHECK(probes.card().written_offsets.items.at(2).address == 8);
  CHECK(probes.card().written_values.items.at(2).data == 72);
  CHECK_THROWS_AS(probes.host().write_register(0x1000, 0), std::invalid_argument);
}

TEST_CASE("a register read blocks for its round trip and the card's two cycles") {
  ProbeCluster probes("ring:1");
  probes.host().write_register(0, 42);
  CHECK(probes.host().read_register(0) == 42);
  CHECK(probes.cluster().now() == 402);

  probes.cluster().set_instant_registers(true);
  probes.card().read_response = hls::AxiResponse::kSlaveError;
  CHECK(probes.host().read_register(0) == 0xFFFFFFFF);
  CHECK(probes.cluster().now() == 402 + 4);
}

TEST_CASE("a register read overtakes no write, even one that the card stalls") {
  ProbeCluster probes("ring:1");
  probes.card().written_values.stalled_until = 2000;
  for (uint32_t value = 1; value <= 2; ++value) probes.host().write_register(0, value);
  CHECK(probes.host().read_register(0) == 2);
  CHECK(probes.cluster().now() > 2200);
}

TEST_CASE("a register read that gets no answer is an error, not a hang") {
  ProbeCluster probes("ring:1");
  probes.card().read_offsets.stalled_until = kNever;
  CHECK_THROWS_AS(probes.host().read_register(0), ProtocolError);
}

TEST_CASE("DMA reads overlap, so that only the first waits for the round trip") {
  ProbeCluster probes("ring:1");
  for (uint64_t word = 0; word < 1024; ++word) std::memcpy(&probes.memory()[64 * word], &word, 8);
  for (uint64_t burst = 0; burst < 32; ++burst) {
    probes.card().dma_reads.offer(10, {kBus + 2048 * burst, 31});
  }
  probes.cluster().run_until(3000);

  const auto& beats = probes.card().read_beats;
  REQUIRE(beats.items.size() == 1024);
  for (uint64_t word = 0; word < 1024; ++word) {
    REQUIRE(beats.cycles[word] == 10 + 225 + word * 64 / 46);
    REQUIRE(beats.items[word].data.lane[0] == word);
    REQUIRE(beats.items[word].last == (word % 32 == 31));
  }
  CHECK(probes.cluster().statistics(0).dma_bytes_read == 65'536);
}

TEST_CASE("DMA read data waits for a card that stalls") {
  ProbeCluster probes("ring:1");
  probes.card().dma_reads.offer(1, {kBus, 7});
  probes.card().read_beats.stalled_until = 1000;
  probes.cluster().run_until(2000);
  CHECK(probes.card().read_beats.items.size() == 8);
}

TEST_CASE("a DMA write shows one latency after its last beat, and is answered at once") {
  ProbeCluster probes("ring:1");
  probes.write(10, 4096, 64, 0x5A);
  const Cycle last_beat = 10 + 63 * 64 / 46;
  probes.cluster().run_until(last_beat + 124);
  CHECK(std::ranges::count(probes.memory(), std::byte{0x5A}) == 0);
  CHECK(probes.card().dma_answers.cycles == Cycles{last_beat + 1});
  probes.cluster().run_for(1);
  CHECK(std::ranges::count(probes.memory(), std::byte{0x5A}) == 4096);
  CHECK(probes.memory()[4096] == std::byte{0x5A});
}

TEST_CASE("only the bytes with a strobe are written and charged") {
  ProbeCluster probes("ring:1");
  probes.write(10, 0, 64, 0xFF, 0x8000'0000'0000'FF06);
  REQUIRE(probes.cluster().run_until_write(1000));
  CHECK(probes.cluster().now() == 10 + 63 + 125);
  for (size_t index = 0; index < 64; ++index) {
    const bool written = index == 1 || index == 2 || (index >= 8 && index < 16) || index == 63;
    REQUIRE(probes.memory()[640 + index] == std::byte(written ? 0xFF : 0));
  }
  CHECK(probes.cluster().statistics(0).dma_bytes_written == 64 * 11);
}

TEST_CASE("a DMA read does not overtake an earlier write") {
  Profile slow_writes = load_profile("alveo-100g");
  slow_writes.dma_write_ns = 4000;
  ProbeCluster probes("ring:1", slow_writes);
  probes.write(1, 0, 1, 7);
  probes.card().dma_reads.offer(5, {kBus, 0});
  probes.cluster().run_until(2000);
  CHECK(probes.card().read_beats.cycles == Cycles{1001});
  CHECK(probes.card().read_beats.items.at(0).data.lane[0] == 0x0707070707070707);
}

TEST_CASE("DMA outside the host's memory gets an error and touches nothing") {
  ProbeCluster probes("ring:1");
  probes.card().dma_reads.offer(1, {kBus - 128, 1});
  probes.card().dma_reads.offer(1, {kBus + ProbeCluster::kMemoryBytes - 64, 0});
  probes.write(1, ProbeCluster::kMemoryBytes, 2, 0xFF);
  CHECK_FALSE(probes.cluster().run_until_write(1000));

  const auto& beats = probes.card().read_beats.items;
  REQUIRE(beats.size() == 3);
  CHECK(beats[0].response == hls::AxiResponse::kDecodeError);
  CHECK(beats[1].last);
  CHECK(beats[2].response == hls::AxiResponse::kOkay);
  CHECK(probes.card().dma_answers.items.at(0).response == hls::AxiResponse::kDecodeError);
}

TEST_CASE("a breach of the AXI protocol stops the simulation") {
  ProbeCluster probes("ring:1");
  SECTION("across 4 KiB") {
    probes.card().dma_reads.offer(3, {kBus + 4032, 1});
    CHECK(failure(probes) ==
          "card 0 failed in cycle 3: its DMA burst of 128 bytes at 0x2040003fc0 crosses 4 KiB");
  }
  SECTION("not aligned") {
    probes.write(1, 8, 1, 0);
    CHECK(failure(probes).ends_with("is not aligned"));
  }
  SECTION("last too early, or missing") {
    const bool early = GENERATE(true, false);
    probes.card().dma_writes.offer(1, {kBus, early ? uint8_t{1} : uint8_t{0}});
    probes.card().write_beats.offer(1, {.data = {}, .strobe = 1, .last = early});
    CHECK(failure(probes).ends_with("last beat of its DMA write burst"));
  }
  SECTION("an answer to nothing") {
    probes.card().write_answers.offer(1, {});
    CHECK(failure(probes).ends_with("answered a register write twice"));
  }
}

}  // namespace
}  // namespace tutti::sim
