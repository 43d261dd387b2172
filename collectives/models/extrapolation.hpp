// Predictions for networks too large to measure.
#pragma once

#include <cstdint>

#include "collectives/models/model.hpp"
#include "collectives/models/wiring.hpp"
#include "collectives/steps/catalogue.hpp"

namespace tutti::models {

struct Prediction {
  double time = 0;  // Microseconds, under PLogP with both limits.
  // The largest network that was priced step by step. If that is not the one asked for, the time
  // goes on from there as a power of the number of nodes.
  uint32_t priced_nodes = 0;
};

// About two seconds, and 400 MiB.
constexpr uint64_t kMostPricingWork = 8'000'000;

Prediction predict(const steps::Algorithm& algorithm, uint64_t bytes, const Wiring& wiring,
                   const Parameters& parameters, uint64_t most_work = kMostPricingWork);

}  // namespace tutti::models
