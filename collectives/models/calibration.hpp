// Measures the models' parameters, on a real network or a simulated one.
#pragma once

#include <cstdint>
#include <functional>

#include "collectives/models/model.hpp"
#include "collectives/models/programs.hpp"
#include "collectives/models/wiring.hpp"

namespace tutti::models {

struct Calibration {
  // The microseconds from a common start until the last rank ends.
  std::function<double(const Programs&)> time;
  Wiring wiring;  // Of two nodes or more.
  // Of a probe with short messages. More dilute a real clock's noise.
  uint32_t rounds = 4;
  // Sizes are added between the powers of two while a straight line is out by more than this share,
  // so as to find where the protocol changes.
  double tolerance = 0.03;
  uint32_t most_halvings = 6;
};

constexpr uint64_t kShortestProbeBytes = 8;
constexpr uint64_t kLongestProbeBytes = uint64_t{1} << 20U;

Parameters calibrate(const Calibration& calibration);

}  // namespace tutti::models
