// Prices are compared with the closed forms of the literature.
#include <cmath>
#include <stdexcept>

#include "collectives/models/calibration.hpp"
#include "collectives/models/extrapolation.hpp"
#include "collectives/models/pricing.hpp"
#include "collectives/steps/writer.hpp"
#include "tests/support/catch.hpp"

namespace tutti::models {
namespace {

using enum CollectiveKind;

constexpr double kLatency = 5;
constexpr double kOverhead = 1;
constexpr double kGap = 3;
constexpr double kPerByte = 0.001;
constexpr double kAlpha = kLatency + 2 * kOverhead;

// LogGP, in which a message from `waits_from` bytes on stays at its sender until it is wanted.
Parameters network(uint64_t waits_from = ~uint64_t{0}) {
  Parameters parameters;
  for (const uint64_t bytes : {0U, 4096U, 4097U, 1U << 20U}) {
    const double streaming = kPerByte * static_cast<double>(bytes);
    parameters.messages[bytes] = {
        .one_way = kAlpha + streaming,
        .send_overhead = kOverhead,
        .receive_overhead = kOverhead,
        .gap = kGap + streaming,
        .late_receive = kOverhead + (bytes >= waits_from ? kLatency + streaming : 0)};
  }
  return parameters;
}

double time_of(Model model, CollectiveKind kind, std::string_view name, uint32_t ranks,
               uint64_t bytes, uint64_t segment = 0, const Parameters& parameters = network()) {
  const Programs programs = programs_of(steps::find_algorithm(kind, name), ranks, bytes, segment);
  return price(programs, Wiring::medium(ranks), parameters, {model}).time;
}

bool is_near(double value, double expected, double share = 1e-9) {
  UNSCOPED_INFO(value << " against " << expected);
  return std::abs(value - expected) <= share * expected;
}

Programs by_rank(uint32_t ranks, void (*write)(steps::Writer&, uint32_t)) {
  return {ranks, [write](uint32_t rank) {
            steps::Writer list(1);
            write(list, rank);
            return std::move(list).finish();
          }};
}

TEST_CASE("Hockney's model gives the textbook's costs") {
  const uint32_t rounds = GENERATE(1, 3, 6);
  const uint32_t ranks = 1U << rounds;
  const double message = kAlpha + 2048 * kPerByte;
  CHECK(is_near(time_of(Model::kHockney, kBarrier, "dissemination", ranks + 1, 0),
                (rounds + 1) * kAlpha));
  CHECK(is_near(time_of(Model::kHockney, kBroadcast, "binomial", ranks, 2048), rounds * message));
  CHECK(is_near(time_of(Model::kHockney, kScatter, "linear", ranks, 2048), (ranks - 1) * message));
  CHECK(is_near(time_of(Model::kHockney, kAllgather, "ring", ranks, 2048), (ranks - 1) * message));
  CHECK(is_near(time_of(Model::kHockney, kAllgather, "doubling", ranks, 2048),
                rounds * kAlpha + (ranks - 1) * 2048 * kPerByte));
  CHECK(is_near(time_of(Model::kHockney, kBroadcast, "chain", ranks, 16384, 2048),
                (ranks + 8 - 2) * message));

  Parameters folding = network();
  folding.fold_per_byte = 0.002;
  CHECK(is_near(time_of(Model::kHockney, kAllreduce, "doubling", ranks, 2048, 0, folding),
                rounds * (message + 2048 * 0.002)));
}

TEST_CASE("the LogP family gives a pipeline's costs") {
  const double segment = 2048 * kPerByte;
  const double expected = (9 - 1) * (kAlpha + segment) + (8 - 1) * (kGap + segment);
  CHECK(is_near(time_of(Model::kLogGP, kBroadcast, "chain", 9, 16384, 2048), expected));
  CHECK(is_near(time_of(Model::kPLogP, kBroadcast, "chain", 9, 16384, 2048), expected));
  const double packet = kLogPBytes * kPerByte;
  CHECK(is_near(time_of(Model::kLogP, kBroadcast, "binomial", 2, 4 * kLogPBytes),
                kAlpha + packet + 3 * (kGap + packet)));
}

TEST_CASE("only a message that waits for its receive pays for a late one") {
  const Programs late = by_rank(2, [](steps::Writer& list, uint32_t rank) {
    const steps::Range message = list.scratch(8000);
    if (rank == 0) return list.send(1, message);
    list.copy(list.scratch(1000), list.scratch(1000));
    list.receive(0, message);
  });
  const auto time_if = [&](Parameters parameters) {
    parameters.copy_per_byte = 0.1;
    return price(late, Wiring::medium(2), parameters).time;
  };
  CHECK(is_near(time_if(network()), 100 + kOverhead));
  CHECK(is_near(time_if(network(4097)), 100 + kLatency + 8000 * kPerByte + kOverhead));
}

TEST_CASE("the global limit is that of the bisection") {
  constexpr uint64_t kBytes = 100'000;
  Parameters parameters = network();
  parameters.shared_per_byte = kPerByte;
  const Programs all = programs_of(steps::find_algorithm(kAlltoall, "scattered"), 256, kBytes);
  // Half the nodes send to the other half, over 2 x 16 cables.
  const double cut = 128.0 * 128 * kBytes * kPerByte / 32;
  const Price on_torus = price(all, Wiring::torus(16, 16), parameters);
  CHECK(is_near(on_torus.busiest_link, cut));
  CHECK(on_torus.time >= cut);

  const double local = 255 * (kGap + kBytes * kPerByte);
  CHECK(is_near(price(all, Wiring::torus(16, 16), parameters, {.has_global_limit = false}).time,
                local, 0.01));
  CHECK(is_near(price(all, Wiring::tree(256, 16, 16), parameters).time, local, 0.02));
  CHECK(is_near(price(all, Wiring::tree(256, 16, 4), parameters).busiest_link,
                16.0 * 240 * kBytes * kPerByte / 4));
}

TEST_CASE("lists that cannot end have no price") {
  const Programs unmatched = by_rank(2, [](steps::Writer& list, uint32_t rank) {
    if (rank == 0) list.signal(1);
  });
  const Programs circular = by_rank(2, [](steps::Writer& list, uint32_t rank) {
    list.receive_signal(1 - rank);
    list.wait_for_all();
    list.signal(1 - rank);
  });
  CHECK_THROWS_WITH(price(unmatched, Wiring::medium(2), network()),
                    "the sends and receives do not match");
  CHECK_THROWS_WITH(price(circular, Wiring::medium(2), network()), "the lists deadlock");
}

TEST_CASE("the probes recover a network's parameters") {
  Parameters truth = network(4097);
  truth.per_call = 2;
  truth.fold_per_byte = 0.0005;
  truth.shared_per_byte = 2 * kPerByte;
  for (auto& [bytes, costs] : truth.messages) costs.per_hop = 0.25;
  const Wiring ring = Wiring::torus(8, 1);
  const Parameters found =
      calibrate({.time = [&](const Programs& probe) { return price(probe, ring, truth).time; },
                 .wiring = ring});
  CHECK(is_near(found.per_call, truth.per_call));
  CHECK(is_near(found.fold_per_byte, truth.fold_per_byte));
  CHECK(is_near(found.shared_per_byte, truth.shared_per_byte, 0.01));
  for (const uint64_t bytes : {100U, 2000U, 100'000U}) {
    const MessageCosts costs = found.at(bytes);
    CHECK(is_near(costs.one_way, truth.at(bytes).one_way, 0.01));
    CHECK(is_near(costs.send_overhead, kOverhead, 0.01));
    CHECK(is_near(costs.receive_overhead, kOverhead, 0.01));
    CHECK(is_near(costs.per_hop, 0.25, 0.01));
    CHECK(is_near(costs.late_receive, truth.at(bytes).late_receive, 0.01));
  }
  CHECK(is_near(found.at(100).gap, truth.at(100).gap, 0.01));
}

TEST_CASE("a prediction beyond the pricer's budget follows a power law") {
  const Wiring large = Wiring::medium(2).resized(100'000);
  const Prediction ring =
      predict(steps::find_algorithm(kAllgather, "ring"), 1000, large, network(), 100'000);
  CHECK(ring.priced_nodes < 1000);
  CHECK(is_near(ring.time, 99'999 * (kAlpha + 1000 * kPerByte), 0.25));

  const Prediction tree =
      predict(steps::find_algorithm(kBarrier, "dissemination"), 0, large.resized(4096), network());
  CHECK(tree.priced_nodes == 4096);
  CHECK(is_near(tree.time, 12 * kAlpha));
}

}  // namespace
}  // namespace tutti::models
