// `tutti tune`, on any stand.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "collectives/tuning/table.hpp"
#include "tools/tutti/tune/request.hpp"
#include "tools/tutti/tune/stand.hpp"

namespace tutti::tune {

// Within this share of the best choice, the tuned one counts as right.
constexpr double kCloseEnough = 0.05;

// A size that the search did not use.
struct Trial {
  tuning::Path path;
  CollectiveKind kind;
  uint64_t bytes;
  std::string choice;
  // Against the best choice on that path or on one that it passes calls to.
  double tuned_time;
  double best_time;

  bool is_close() const { return tuned_time <= best_time * (1 + kCloseEnough); }
};

struct Tuning {
  tuning::Table table;
  size_t timed = 0;
  size_t pruned = 0;
  std::vector<Trial> trials = {};
};

Tuning tune(const Request& request, Stand& stand);

}  // namespace tutti::tune
