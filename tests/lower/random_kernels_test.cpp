// The host's C++ compiler is the oracle: the bench fails in the first cycle in which the RTL of any
// random kernel differs from it on any pin.
#include TUTTI_BATCH_HEADER

#include <set>

#include "testbench/harness/bench.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace random_kernels;

// Uniform numbers would almost never be equal, small or at the edge of a type.
uint64_t edgy(std::mt19937_64& random) {
  const uint64_t power = uint64_t{1} << random() % 64;
  const uint64_t choices[] = {random(), random(), random() % 4, power, power - 1, ~(random() % 4)};
  return choices[random() % std::size(choices)];
}

Item random_item(std::mt19937_64& random) {
  Item item;
  item.wide = edgy(random);
  item.colour = static_cast<Colour>(random() % 4);
  item.plain = static_cast<uint32_t>(edgy(random));
  for (int8_t& byte : item.bytes) byte = static_cast<int8_t>(edgy(random));
  for (uint64_t& lane : item.word.lane) lane = edgy(random);
  for (Small& small : item.pair) {
    small = {edgy(random), static_cast<int16_t>(edgy(random)), random() % 2 == 0};
  }
  return item;
}

}  // namespace

TEST_CASE("random kernels do the same in RTL as natively") {
  tutti::testbench::Bench<Batch> bench;
  Batch& batch = bench.dut();
  bench.each_cycle([&] {
    for (const auto& inputs : batch.in) {
      for (const Port<Item>& input : inputs) {
        if (bench.waiting(input) == 0) bench.send(input, random_item(bench.random()));
      }
    }
  });
  for (const double stalls : {0.8, 0.4, 0.0}) {
    bench.set_stalls(stalls);
    REQUIRE_NOTHROW(bench.run(700));
  }

  // Kernels that were stuck would agree too.
  size_t lively = 0;
  for (const Stream<Probe>& probe : batch.probes) {
    std::set<std::vector<uint64_t>> states;
    for (const Probe& seen : bench.received(probe)) {
      states.emplace(std::begin(seen.values), std::end(seen.values));
    }
    lively += states.size() > 50 ? 1 : 0;
  }
  CHECK(lively > std::size(batch.probes) / 2);
}
