#include "tools/tutti/bench/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "collectives/sizes.hpp"

namespace tutti::bench {
namespace {

std::optional<double> mean_speedup(const Results& results) {
  double logarithms = 0;
  for (const Row& row : results.rows) {
    const std::optional<double> speedup = row.times.speedup();
    if (!speedup) return std::nullopt;
    logarithms += std::log(*speedup);
  }
  return std::exp(logarithms / static_cast<double>(results.rows.size()));
}

std::string heading(const Comparison& times) {
  std::string text = fmt::format("{:<10}", "# Size");
  if (times.tutti) text += fmt::format("{:>15}{:>12}", "Tutti avg(us)", "max(us)");
  if (times.host) text += fmt::format("{:>15}{:>12}", "Host avg(us)", "max(us)");
  if (times.speedup()) text += fmt::format("{:>10}", "Speed-up");
  return text + fmt::format("{:>12}", "Validation");
}

std::string cells(const std::optional<Latency>& latency) {
  return latency ? fmt::format("{:>15.3f}{:>12.3f}", latency->mean_us, latency->max_us) : "";
}

std::string json_of(const std::optional<Latency>& latency) {
  if (!latency) return "null";
  return fmt::format(
      R"({{"mean_us": {:.6g}, "max_us": {:.6g}, "batches": {}, "calls": {}, "correct": {}}})",
      latency->mean_us, latency->max_us, latency->batches, latency->calls, latency->correct);
}

std::string json_of(std::optional<double> number) {
  return number ? fmt::format("{:.6g}", *number) : "null";
}

}  // namespace

bool Results::correct() const {
  return std::ranges::all_of(rows, [](const Row& row) { return row.times.correct(); });
}

void print_table(const Plan& plan, const Results& results) {
  fmt::print("# tutti bench: {} {} rank{}, {}{}\n", results.ranks,
             results.pinned ? "pinned" : "unpinned", results.ranks == 1 ? "" : "s",
             results.host_mpi, results.tutti_loaded ? "" : ", without Tutti");
  fmt::print("# Calls {}, send buffers {}, rotating root{}\n",
             plan.apart ? "between barriers" : "back to back",
             plan.touch ? "rewritten for each call" : "untouched",
             plan.strided ? ", strided blocks" : "");
  std::string_view section;
  for (const auto& [point, times] : results.rows) {
    if (section != point.routine.name)
      fmt::print("\n# {}\n{}\n", point.routine.name, heading(times));
    section = point.routine.name;
    const std::optional<double> speedup = times.speedup();
    fmt::print("{:<10}{}{}{}{:>12}\n", point.bytes, cells(times.tutti), cells(times.host),
               speedup ? fmt::format("{:>10.2f}", *speedup) : "",
               times.correct() ? "Pass" : "Fail");
  }
  if (const std::optional<double> speedup = mean_speedup(results)) {
    fmt::print("\n# Geometric mean of the speed-ups: {:.2f}\n", *speedup);
  }
}

void print_json(const Plan& plan, const Results& results) {
  std::string points;
  for (const auto& [point, times] : results.rows) {
    points += fmt::format(R"({}
    {{"collective": "{}", "bytes": {}, "buffer_bytes": {}, "speedup": {},
     "tutti": {},
     "host": {}}})",
                          points.empty() ? "" : ",", point.routine.name, point.bytes,
                          point.buffer_bytes(results.ranks), json_of(times.speedup()),
                          json_of(times.tutti), json_of(times.host));
  }
  fmt::print(R"({{
  "format": 1, "correct": {}, "tutti_loaded": {}, "host_mpi": "{}", "ranks": {}, "pinned": {},
  "apart": {}, "touch": {}, "strided": {}, "peak_bytes": {}, "geometric_mean": {},
  "points": [{}
  ]
}}
)",
             results.correct(), results.tutti_loaded, results.host_mpi, results.ranks,
             results.pinned, plan.apart, plan.touch, plan.strided, results.peak_bytes,
             json_of(mean_speedup(results)), points);
}

}  // namespace tutti::bench
