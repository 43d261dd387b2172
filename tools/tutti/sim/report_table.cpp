#include <fmt/core.h>

#include "collectives/sizes.hpp"
#include "tools/tutti/sim/report.hpp"

namespace tutti::cli {
namespace {

constexpr std::string_view kColumns = "{:>10}  {:<16}{:>10}{:>12}{:>12}{:>10}  {}\n";

}  // namespace

std::string table_head(const Experiment& experiment) {
  std::string call(experiment.call_name());
  if (experiment.reduces()) {
    call += fmt::format(" ({} of {})", experiment.operation_name(), experiment.type_name());
  }
  if (experiment.matrix) call += fmt::format(" ({})", experiment.matrix_name);
  if (experiment.to_root()) call += fmt::format(" to rank {}", experiment.root);
  if (experiment.from_root()) call += fmt::format(" from rank {}", experiment.root);
  if (experiment.call == Call::kSend)
    call += fmt::format(" from node 0 to {}", experiment.receiver);
  return fmt::format("Simulated {} on {}, profile {}{}{}\n\n", call, experiment.fabric_name(),
                     experiment.profile.name, experiment.on_host ? ", by the hosts" : "",
                     experiment.staged ? ", staged" : "") +
         fmt::format(kColumns, "size", "algorithm", "cycles", "time (us)", "limit (us)", "of limit",
                     "result");
}

std::string table_row(const Outcome& outcome) {
  const Measurement& measurement = outcome.measurement;
  return fmt::format(kColumns, format_size(outcome.experiment.bytes), measurement.algorithm,
                     measurement.cycles, fmt::format("{:.3f}", outcome.time_us()),
                     fmt::format("{:.3f}", outcome.limit_us()),
                     fmt::format("{:.1f}%", 100 * outcome.share_of_limit()),
                     measurement.correct() ? "correct" : "WRONG") +
         (measurement.note.empty() ? "" : fmt::format("{:>12}note: {}\n", "", measurement.note));
}

std::string table_foot(std::span<const Outcome> outcomes) {
  if (outcomes.front().experiment.reflective) return "";
  uint64_t cycles = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  for (const Outcome& outcome : outcomes) {
    cycles += outcome.measurement.busy_card_cycles;
    wall_seconds += outcome.measurement.wall_seconds;
    cpu_seconds += outcome.measurement.cpu_seconds;
  }
  return fmt::format(
      "\nThe {} engine ran {} busy card-cycles in {:.3f} s, at {:.0f} a CPU second.\n",
      sim::engine_name(outcomes.front().experiment.engine), cycles, wall_seconds,
      cpu_seconds > 0 ? static_cast<double>(cycles) / cpu_seconds : 0);
}

}  // namespace tutti::cli
