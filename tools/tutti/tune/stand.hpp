// Where measurements are taken: in the simulator, or on the ranks of a job. In a job every rank
// makes the same calls and gets the same answers. Times are in microseconds.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/models/model.hpp"
#include "collectives/models/programs.hpp"
#include "collectives/models/wiring.hpp"
#include "collectives/tuning/table.hpp"

namespace tutti::tune {

class Stand {
 public:
  Stand() = default;
  Stand(const Stand&) = delete;
  Stand& operator=(const Stand&) = delete;
  virtual ~Stand() = default;

  virtual std::string description() const = 0;
  virtual bool is_simulated() const = 0;
  // Whether this process is the one that prints and writes.
  virtual bool speaks() const = 0;
  // One node for each rank.
  virtual models::Wiring wiring() const = 0;
  // Throws InputError if the call would not fit in memory.
  virtual void check_size(CollectiveKind kind, uint64_t bytes) const = 0;

  // Of the network that lists of steps run on.
  virtual models::Parameters calibrate() = 0;
  virtual double time(const models::Programs& programs) = 0;

  // Each after the one to which it may pass calls on.
  virtual std::vector<tuning::Path> paths() const = 0;
  virtual std::vector<std::string_view> choices(tuning::Path path, CollectiveKind kind) const = 0;
  // An MPI call's time under each choice. A call that is passed on follows `so_far`. Throws
  // std::runtime_error for a wrong result.
  virtual std::vector<double> time(tuning::Path path, CollectiveKind kind, uint64_t bytes,
                                   std::span<const std::string_view> choices,
                                   const tuning::Table& so_far) = 0;
};

}  // namespace tutti::tune
