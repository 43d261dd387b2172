// Many more seeds than CTest runs. `--rng-seed N` takes other ones.
#include <array>
#include <iostream>
#include <string>

#include "tests/runtime/card/schedule.hpp"
#include "tests/runtime/card/soak.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

TEST_CASE("random collectives on random fabrics", "[clean]") {
  constexpr uint64_t kFabrics = 150;
  for (uint64_t index = 0; index < kFabrics; ++index) {
    const uint64_t seed = Catch::rngSeed() * kFabrics + index;
    Random random(seed);
    const uint32_t width = 1 + random.below(6);
    const uint32_t height = 1 + random.below(5);
    RigOptions options{height == 1 ? "ring:" + std::to_string(width + random.below(12))
                                   : Topology::torus(width, height).name(),
                       random.pick(std::array{"ideal", "alveo-100g"})};
    options.memory_bytes = 4 * card::kRecommendedMemoryBytes;
    if (random.one_in(4)) options.cards = narrow_cards();
    CAPTURE(seed, options.fabric, options.profile);
    Rig rig(options);
    for (const uint32_t most_words : {2, 70, 600, 4200}) {
      const uint32_t calls = most_words < 100 ? 60 : 12;
      CHECK(run_random_round(rig, random, calls, most_words) >= calls);
    }
    rig.require_clean();
  }
}

TEST_CASE("100,000 collectives on noisy cables", "[noisy]") {
  constexpr size_t kCollectives = 100'000;
  SoakTotals totals;
  for (uint64_t index = 0; totals.collectives < kCollectives; ++index) {
    soak_fabric(Catch::rngSeed() * kCollectives + index, 4, totals);
    std::cout << totals.collectives << " collectives, " << totals.results << " results checked, "
              << totals.bad_frames << " bad frames, " << totals.replayed_frames << " replayed\n"
              << std::flush;
  }
  CHECK(totals.replayed_frames > 0);
}

}  // namespace
}  // namespace tutti::test
