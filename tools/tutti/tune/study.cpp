#include "tools/tutti/tune/study.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "collectives/sizes.hpp"
#include "tools/tutti/progress_bar.hpp"

namespace tutti::tune {
namespace {

// Between the powers of two that the probes start from.
constexpr std::array<uint64_t, 4> kDefaultSizes = {24, 600, 9'000, 150'000};
constexpr std::string_view kPipeline = "chain";

std::vector<const steps::Algorithm*> algorithms_of(CollectiveKind kind) {
  return steps::algorithms_for({.kind = kind});
}

class Student {
 public:
  Student(const Request& request, Stand& stand)
      : request_(request),
        stand_(stand),
        wiring_(stand.wiring()),
        progress_(stand.speaks(), request.progress) {}

  Study run() && {
    size_t points = 1;
    for (const CollectiveKind kind : request_.collectives) {
      stand_.check_size(kind, sizes_of(kind).back());
      points += sizes_of(kind).size() * algorithms_of(kind).size() + 1;
    }
    progress_.expect(points);
    progress_.advance("measuring the parameters");
    study_.parameters = stand_.calibrate();
    for (const CollectiveKind kind : request_.collectives) {
      for (const uint64_t bytes : sizes_of(kind)) {
        for (const steps::Algorithm* algorithm : algorithms_of(kind)) compare(*algorithm, bytes);
      }
      progress_.advance("extrapolating " + std::string(collective_name(kind)));
      forecast(kind, sizes_of(kind).front());
      if (sizes_of(kind).size() > 1) forecast(kind, sizes_of(kind).back());
    }
    return std::move(study_);
  }

 private:
  std::vector<uint64_t> sizes_of(CollectiveKind kind) const {
    return request_.sizes.empty() ? sizes_for(kind, kDefaultSizes)
                                  : sizes_for(kind, request_.sizes);
  }

  double price(const models::Programs& programs, models::Costing costing = {}) const {
    return models::price(programs, wiring_, study_.parameters, costing).time;
  }

  void compare(const steps::Algorithm& algorithm, uint64_t bytes) {
    progress_.advance(std::string(collective_name(algorithm.kind)) + " " + format_size(bytes) +
                      " " + std::string(algorithm.name));
    const models::Programs programs = models::programs_of(algorithm, wiring_.nodes(), bytes);
    Comparison comparison = {&algorithm, bytes, stand_.time(programs)};
    for (size_t column = 0; column < kColumns.size(); ++column) {
      comparison.predicted[column] = price(programs, kColumns[column].costing);
    }
    study_.comparisons.push_back(comparison);
    if (algorithm.name == kPipeline) find_segment(algorithm, bytes, comparison.measured);
  }

  void find_segment(const steps::Algorithm& algorithm, uint64_t bytes, double by_own_rule) {
    constexpr uint64_t kShortestSegment = 256;
    constexpr uint64_t kMostSegments = 1024;
    if (bytes < 2 * kShortestSegment) return;
    const auto programs = [&](uint64_t segment) {
      return models::programs_of(algorithm, wiring_.nodes(), bytes, segment);
    };
    Segmenting best = {&algorithm, bytes, bytes, price(programs(bytes)), 0, by_own_rule};
    for (uint64_t segment = kShortestSegment; segment < bytes; segment *= 2) {
      if (bytes / segment > kMostSegments) continue;
      if (const double time = price(programs(segment)); time < best.predicted) {
        best.segment_bytes = segment;
        best.predicted = time;
      }
    }
    best.measured = stand_.time(programs(best.segment_bytes));
    study_.segments.push_back(best);
  }

  // At each power of ten from 1,000 nodes on, and at the last. Only one process needs them.
  void forecast(CollectiveKind kind, uint64_t bytes) {
    constexpr uint64_t kFirstNodes = 1000;
    // A rough look at every algorithm picks the one that is worth pricing in full.
    constexpr uint64_t kRoughWork = 200'000;
    const uint64_t last = stand_.speaks() ? request_.predicted_nodes : 0;
    for (uint64_t nodes = std::min(kFirstNodes, last); nodes != 0;
         nodes = nodes == last ? 0 : std::min(10 * nodes, last)) {
      const models::Wiring wiring = wiring_.resized(static_cast<uint32_t>(nodes));
      std::vector<std::pair<double, const steps::Algorithm*>> rough;
      for (const steps::Algorithm* algorithm : algorithms_of(kind)) {
        rough.emplace_back(
            models::predict(*algorithm, bytes, wiring, study_.parameters, kRoughWork).time,
            algorithm);
      }
      const steps::Algorithm* best = std::ranges::min(rough).second;
      study_.forecasts.push_back(
          {best, bytes, wiring, models::predict(*best, bytes, wiring, study_.parameters)});
    }
  }

  const Request& request_;
  Stand& stand_;
  models::Wiring wiring_;
  cli::ProgressBar progress_;
  Study study_;
};

}  // namespace

std::optional<double> Study::median_error(size_t column) const {
  std::vector<double> errors;
  for (const Comparison& one : comparisons) {
    if (parameters.messages.contains(one.bytes) || one.measured <= 0) continue;
    errors.push_back(std::abs(one.predicted.at(column) / one.measured - 1));
  }
  if (errors.empty()) return std::nullopt;
  std::ranges::sort(errors);
  return (errors[(errors.size() - 1) / 2] + errors[errors.size() / 2]) / 2;
}

Study study(const Request& request, Stand& stand) {
  return Student(request, stand).run();
}

}  // namespace tutti::tune
