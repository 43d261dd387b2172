#include "tests/support/catch.hpp"
#include "tests/tools/experiments.hpp"
#include "tools/tutti/sim/measurement.hpp"

namespace tutti::cli {
namespace {

void check_engines_agree(Experiment planned) {
  CAPTURE(planned.call_name(), planned.topology.name(), planned.bytes, planned.profile.name);
  const Measurement native = measure(planned);
  planned.engine = sim::Engine::kRtl;
  const Measurement rtl = measure(planned);
  CHECK(native.error == "");
  CHECK(rtl.error == "");
  CHECK(rtl.cycles == native.cycles);
  CHECK(rtl.cable_words == native.cable_words);
  CHECK(rtl.register_writes == native.register_writes);
  // Verilator did run: it skips no cycle.
  CHECK(rtl.busy_card_cycles > native.busy_card_cycles);
}

TEST_CASE("both engines take the same cycles") {
  check_engines_agree(experiment(Call::kBarrier, "torus:3x2"));
  check_engines_agree(experiment(Call::kAllreduce, "torus:2x3", 16, "ideal"));
  check_engines_agree(experiment(Call::kAllreduce, "torus:2x2", 20'000));
  check_engines_agree(experiment(Call::kReduce, "ring:3", 5000, "ideal"));
  check_engines_agree(experiment(Call::kSend, "ring:2", 5001));

  Experiment staged = experiment(Call::kBroadcast, "ring:3", 70'001);
  staged.staged = true;
  staged.root = 2;
  check_engines_agree(staged);
}

}  // namespace
}  // namespace tutti::cli
