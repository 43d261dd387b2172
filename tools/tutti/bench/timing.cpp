#include "tools/tutti/bench/timing.hpp"

#include <mpi.h>

#include <algorithm>
#include <vector>

namespace tutti::bench {
namespace {

constexpr uint64_t kBatches = 21;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// One side's batches. Every decision rests on numbers that all ranks have.
class Series {
 public:
  Series(Side side, const RunBatch& run) : side_(side), run_(run) {}

  Side side() const { return side_; }

  // The first call may set up connections, so its time says nothing.
  void calibrate(double batch_seconds) {
    constexpr double kFastestGrowth = 8;
    run_batch();
    for (double growth = kFastestGrowth; growth >= 2;) {
      growth = batch_seconds / run_batch();
      // One disturbed batch must not leave all the others short.
      if (growth < 2) growth = std::max(growth, batch_seconds / run_batch());
      growth = std::min(growth, kFastestGrowth);
      calls_ = std::max<uint64_t>(1, static_cast<uint64_t>(static_cast<double>(calls_) * growth));
    }
    means_.clear();
    maxima_.clear();
  }

  // Returns the longest that any rank took.
  double run_batch() {
    const Batch own = run_(side_, calls_);
    int ranks = 0;
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    std::vector<Batch> batches(static_cast<size_t>(ranks));
    PMPI_Allgather(&own, sizeof(own), MPI_BYTE, batches.data(), sizeof(own), MPI_BYTE,
                   MPI_COMM_WORLD);

    double mean = 0;
    double maximum = 0;
    double longest = 0;
    for (const Batch& batch : batches) {
      const double microseconds = 1e6 * batch.seconds / static_cast<double>(calls_);
      mean += microseconds / ranks;
      maximum = std::max(maximum, microseconds);
      longest = std::max(longest, batch.seconds + batch.seconds_between);
      correct_ = correct_ && batch.correct;
    }
    means_.push_back(mean);
    maxima_.push_back(maximum);
    return longest;
  }

  Latency latency() const {
    return {median(means_), median(maxima_), means_.size(), calls_, correct_};
  }

 private:
  Side side_;
  const RunBatch& run_;
  uint64_t calls_ = 1;
  bool correct_ = true;
  std::vector<double> means_;
  std::vector<double> maxima_;
};

}  // namespace

void barrier(Side side) {
  (side == Side::kTutti ? MPI_Barrier : PMPI_Barrier)(MPI_COMM_WORLD);
}

Comparison compare(std::span<const Side> sides, double seconds, const RunBatch& run) {
  std::vector<Series> all;
  for (const Side side : sides) {
    all.emplace_back(side, run).calibrate(seconds / static_cast<double>(kBatches * sides.size()));
  }
  const double start = PMPI_Wtime();
  for (int go_on = 1, round = 0; go_on != 0; ++round) {
    // Each side goes first in every second round.
    for (size_t turn = 0; turn < all.size(); ++turn) all[(turn + round) % all.size()].run_batch();
    go_on = PMPI_Wtime() - start < seconds ? 1 : 0;
    PMPI_Bcast(&go_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  Comparison comparison;
  for (const Series& series : all) {
    (series.side() == Side::kTutti ? comparison.tutti : comparison.host) = series.latency();
  }
  return comparison;
}

}  // namespace tutti::bench
