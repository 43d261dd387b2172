#pragma once

#include <string>

#include "tools/tutti/sim/experiment.hpp"

namespace tutti::cli {

inline Experiment experiment(Call call, const std::string& fabric, uint64_t bytes = 0,
                             const std::string& profile = "alveo-100g") {
  return {.call = call,
          .topology = Topology::parse(fabric),
          .profile = sim::load_profile(profile),
          .bytes = bytes};
}

}  // namespace tutti::cli
