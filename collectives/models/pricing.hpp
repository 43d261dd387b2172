// Prices any lists of steps, by playing them through under a model.
#pragma once

#include <cstdint>

#include "collectives/models/model.hpp"
#include "collectives/models/programs.hpp"
#include "collectives/models/wiring.hpp"

namespace tutti::models {

// Bandwidth is limited in two ways, after Adler, Gibbons, Matias and Ramachandran: locally, by each
// node's gap; and globally, by the links that nodes share.
struct Costing {
  Model model = Model::kPLogP;
  bool has_global_limit = true;
};

// In microseconds.
struct Price {
  double time = 0;          // From a common start until the last rank ends.
  double busiest_link = 0;  // For how long one shared link is in use.
  uint64_t work = 0;        // What pricing took, in steps.
};

// Throws std::invalid_argument if the messages do not match, or if the lists deadlock.
Price price(const Programs& programs, const Wiring& wiring, const Parameters& parameters,
            Costing costing = {});

}  // namespace tutti::models
