#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/tutti/bench/plan.hpp"

namespace tutti::bench {

// A rank's latency is its time in a batch of calls, divided by their number. These are the mean
// and the largest over the ranks, each in its median batch.
struct Latency {
  double mean_us = 0;
  double max_us = 0;
  uint64_t batches = 0;
  uint64_t calls = 0;  // In each batch.
  bool correct = true;
};

struct Comparison {
  std::optional<Latency> tutti;
  std::optional<Latency> host;

  bool correct() const { return (!tutti || tutti->correct) && (!host || host->correct); }
  std::optional<double> speedup() const {
    return tutti && host ? std::optional(host->mean_us / tutti->mean_us) : std::nullopt;
  }
};

struct Row {
  Point point;
  Comparison times;
};

struct Results {
  std::string host_mpi;
  uint32_t ranks = 0;
  bool tutti_loaded = false;
  bool pinned = false;
  uint64_t peak_bytes = 0;  // The most that any rank had resident.
  std::vector<Row> rows = {};

  bool correct() const;
};

void print_table(const Plan& plan, const Results& results);
void print_json(const Plan& plan, const Results& results);

}  // namespace tutti::bench
