#include "sim/reflective_ring.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"

namespace tutti::sim {
namespace {

struct Rig {
  Rig(size_t nodes, size_t bytes)
      : copies(nodes, std::vector<std::byte>(bytes)),
        ring({copies.begin(), copies.end()}, load_profile("alveo-100g")) {}

  // When each copy last changed.
  std::vector<Cycle> run() {
    std::vector<Cycle> times(copies.size());
    ring.run([&](uint32_t node, Cycle now) { times[node] = now; });
    return times;
  }

  std::vector<std::vector<std::byte>> copies;
  ReflectiveRing ring;
};

TEST_CASE("a write goes one way round the reflective ring, and not back to its writer") {
  Rig rig(4, 64);
  rig.copies[2][8] = std::byte{7};
  CHECK(rig.ring.write(2, 8, 8, 1000) == 1001);
  rig.copies[2][8] = std::byte{9};
  // The store, the host link, a node and a wire for each hop, the packet's length, the host link.
  const auto after = [](Cycle hops) { return 1000 + 1 + 125 + hops * (17 + 130) + 1 + 125; };
  CHECK(rig.run() == std::vector<Cycle>{after(2), after(3), 0, after(1)});
  for (const size_t node : {0, 1, 3}) CHECK(rig.copies[node][8] == std::byte{7});
  CHECK(rig.copies[2][8] == std::byte{9});
  CHECK_THROWS(rig.ring.write(0, 60, 8, 5000));
  CHECK_THROWS(rig.ring.write(0, 0, 8, 0));
}

TEST_CASE("all writers share the reflective ring's one bandwidth") {
  constexpr size_t kBytes = 1 << 20;
  constexpr uint32_t kNodes = 4;
  Rig rig(kNodes, kNodes * kBytes);
  for (uint32_t node = 0; node < kNodes; ++node) rig.ring.write(node, node * kBytes, kBytes, 0);
  const auto last = static_cast<double>(std::ranges::max(rig.run()));
  // The host link, at 46 bytes a cycle, is slower than a cable even with its headers.
  const double least = (kNodes - 1) * kBytes / 46.0;
  CHECK(last > least);
  CHECK(last < 1.03 * least);
  CHECK(rig.ring.traffic(0).bytes_on_cable == (kNodes - 1) * 1024 * (1024 + 16));
}

TEST_CASE("one node's writes to reflective memory appear in order, however busy the ring is") {
  constexpr uint32_t kNodes = 5;
  constexpr size_t kRegion = 3000;
  constexpr int kWrites = 200;
  Rig rig(kNodes, kNodes * kRegion);
  std::mt19937 random(1);
  // Each write raises a random start of the region to its number, and then the flag at its end.
  std::vector<std::vector<size_t>> lengths(kNodes, {0});
  for (uint32_t node = 0; node < kNodes; ++node) {
    Cycle time = 0;
    std::byte* const region = &rig.copies[node][node * kRegion];
    for (int number = 1; number <= kWrites; ++number) {
      const size_t length = lengths[node].emplace_back(random() % (kRegion - 1));
      std::fill_n(region, length, region[kRegion - 1] = static_cast<std::byte>(number));
      time = rig.ring.write(node, node * kRegion, length, time + random() % 40);
      time = rig.ring.write(node, (node + 1) * kRegion - 1, 1, time);
    }
  }
  size_t stale = 0;
  rig.ring.run([&](uint32_t reader, Cycle) {
    for (uint32_t writer = 0; writer < kNodes; ++writer) {
      const std::byte* const region = &rig.copies[reader][writer * kRegion];
      const std::byte flag = region[kRegion - 1];
      const size_t length = lengths[writer][static_cast<size_t>(flag)];
      if (length != 0 && std::min(region[0], region[length - 1]) < flag) ++stale;
    }
  });
  CHECK(stale == 0);
  CHECK(std::ranges::count(rig.copies, rig.copies[0]) == kNodes);
}

}  // namespace
}  // namespace tutti::sim
