#include "tests/runtime/card/soak.hpp"

#include <array>
#include <string>

#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

sim::Noise random_noise(Random& random) {
  sim::Noise noise{.bit_error_rate = random.pick(std::array{1e-9, 1e-8, 1e-7, 1e-6, 1e-6, 1e-6}),
                   .seed = random.bits()};
  if (random.one_in(3)) noise.loss_rate = 0.01;
  if (random.one_in(3)) noise.duplication_rate = 0.01;
  if (random.one_in(3)) noise.burst_rate = 1e-4;
  return noise;
}

}  // namespace

void soak_fabric(uint64_t seed, uint32_t most_side, SoakTotals& totals) {
  Random random(seed);
  const uint32_t width = 2 + random.below(most_side - 1);
  const uint32_t height = 1 + random.below(most_side);
  RigOptions options{height == 1 ? "ring:" + std::to_string(width + random.below(most_side))
                                 : Topology::torus(width, height).name(),
                     random.pick(std::array{"ideal", "alveo-100g"})};
  options.memory_bytes = 4 * card::kRecommendedMemoryBytes;
  if (random.one_in(4)) options.cards = narrow_cards();
  CAPTURE(seed, options.fabric, options.profile);
  Rig rig(options);
  rig.cluster().inject(random_noise(random));
  for (const auto& [calls, most_words] :
       {std::pair<uint32_t, uint32_t>{100, 2}, {100, 70}, {20, 600}, {4, 4200}}) {
    rig.cluster().inject(sim::Outage{.node = random.below(rig.size()),
                                     .port = random.below(2),
                                     .duration = random.below(20'000),
                                     .delay = random.below(30'000),
                                     .garbles = random.one_in(2)});
    totals.results += run_random_round(rig, random, calls, most_words);
    totals.collectives += calls;
  }
  rig.require_clean();
  totals.bad_frames += rig.total(hls::PortRegister::kBadFrames);
  totals.replayed_frames += rig.total(hls::PortRegister::kReplayed);
}

}  // namespace tutti::test
