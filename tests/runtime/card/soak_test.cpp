// Many more seeds than CTest runs. `--rng-seed N` takes other ones.
#include <array>
#include <string>

#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

TEST_CASE("random collectives on random fabrics") {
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

}  // namespace
}  // namespace tutti::test
