// `tutti model`, on any stand. Times are in microseconds.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "collectives/models/extrapolation.hpp"
#include "collectives/models/pricing.hpp"
#include "tools/tutti/tune/request.hpp"
#include "tools/tutti/tune/stand.hpp"

namespace tutti::tune {

struct Column {
  std::string_view title;
  std::string_view key;  // In JSON.
  models::Costing costing;
};

constexpr auto kColumns = std::to_array<Column>({
    {"Hockney", "hockney", {models::Model::kHockney}},
    {"LogP", "logp", {models::Model::kLogP}},
    {"LogGP", "loggp", {models::Model::kLogGP}},
    {"PLogP", "plogp", {models::Model::kPLogP}},
    {"local only", "plogp_local_only", {models::Model::kPLogP, false}},
});

struct Comparison {
  const steps::Algorithm* algorithm = nullptr;
  uint64_t bytes = 0;
  double measured = 0;
  std::array<double, kColumns.size()> predicted = {};
};

// The segment that PLogP prices lowest for a pipeline.
struct Segmenting {
  const steps::Algorithm* algorithm = nullptr;
  uint64_t bytes = 0;
  uint64_t segment_bytes = 0;
  double predicted = 0;
  double measured = 0;
  double measured_by_own_rule = 0;
};

struct Forecast {
  const steps::Algorithm* algorithm = nullptr;
  uint64_t bytes = 0;
  models::Wiring wiring;
  models::Prediction prediction;
};

struct Study {
  models::Parameters parameters;
  std::vector<Comparison> comparisons = {};
  std::vector<Segmenting> segments = {};
  std::vector<Forecast> forecasts = {};

  // As a share of the measured time, over the sizes that no probe used. Nothing without any.
  std::optional<double> median_error(size_t column) const;
};

Study study(const Request& request, Stand& stand);

}  // namespace tutti::tune
