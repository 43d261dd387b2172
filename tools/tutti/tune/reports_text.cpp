#include <fmt/core.h>

#include <algorithm>

#include "collectives/sizes.hpp"
#include "tools/tutti/tune/reports.hpp"

namespace tutti::tune {
namespace {

using models::Model;

constexpr double kNanoseconds = 1000;

std::string call_cells(const steps::Algorithm& algorithm, uint64_t bytes) {
  return fmt::format("{:<14} {:>9}  {:<16}", collective_name(algorithm.kind), format_size(bytes),
                     algorithm.name);
}

std::string call_titles() {
  return fmt::format("{:<14} {:>9}  {:<16}", "collective", "bytes", "algorithm");
}

std::string log_terms(const models::MessageCosts& costs) {
  return fmt::format("L {:.3f}, o {:.3f} to send and {:.3f} to receive, g {:.3f}", costs.latency(),
                     costs.send_overhead, costs.receive_overhead, costs.gap);
}

std::string parameter_lines(const models::Parameters& parameters) {
  const auto costs = [&](Model model) { return costs_under(model, parameters, 0); };
  const double per_byte = kNanoseconds * parameters.gap_per_byte();
  return fmt::format(
      "Parameters, in us and ns/B:\n"
      "  Hockney  alpha {:.3f}, beta {:.4f}\n"
      "  LogP     {}, for {}\n"
      "  LogGP    {}, G {:.4f}\n"
      "  PLogP    those at each of {} sizes (see --json)\n"
      "  For all  a call {:.3f}, a further hop {:.3f}; a fold {:.4f}, a copy {:.4f}, a shared link "
      "{:.4f}\n",
      costs(Model::kHockney).one_way, per_byte, log_terms(costs(Model::kLogP)),
      format_size(models::kLogPBytes), log_terms(costs(Model::kLogGP)), per_byte,
      parameters.messages.size(), parameters.per_call, costs(Model::kPLogP).per_hop,
      kNanoseconds * parameters.fold_per_byte, kNanoseconds * parameters.copy_per_byte,
      kNanoseconds * parameters.shared_per_byte);
}

std::string comparison_lines(const Study& study, bool is_simulated) {
  std::string text =
      fmt::format("\n{} {:>10}", call_titles(), is_simulated ? "simulated" : "measured");
  for (const Column& column : kColumns) text += fmt::format(" {:>10}", column.title);
  for (const Comparison& row : study.comparisons) {
    text += fmt::format("\n{} {:>10.2f}", call_cells(*row.algorithm, row.bytes), row.measured);
    for (const double time : row.predicted) text += fmt::format(" {:>10.2f}", time);
  }
  text += fmt::format("\n{:<53}", "median error, at sizes that were not fitted");
  for (size_t column = 0; column < kColumns.size(); ++column) {
    const std::optional<double> error = study.median_error(column);
    text += error ? fmt::format(" {:>9.1f}%", 100 * *error) : fmt::format(" {:>10}", "-");
  }
  return text + "\nTimes are in us. \"local only\" is PLogP without the shared links' limit.\n";
}

std::string segment_lines(const Study& study) {
  if (study.segments.empty()) return {};
  std::string text =
      fmt::format("\nThe best segment under PLogP:\n{} {:>10} {:>10} {:>10} {:>13}\n",
                  call_titles(), "segment", "predicted", "timed", "own rule's");
  for (const Segmenting& row : study.segments) {
    text += fmt::format("{} {:>10} {:>10.2f} {:>10.2f} {:>13.2f}\n",
                        call_cells(*row.algorithm, row.bytes), format_size(row.segment_bytes),
                        row.predicted, row.measured, row.measured_by_own_rule);
  }
  return text;
}

std::string forecast_lines(const Study& study) {
  if (study.forecasts.empty()) return {};
  std::string text = fmt::format(
      "\nPREDICTIONS under PLogP; nothing below was run:\n{} {:>14}  on\n", call_titles(), "us");
  for (const auto& [algorithm, bytes, wiring, prediction] : study.forecasts) {
    text += fmt::format("{} {:>14.1f}  {}", call_cells(*algorithm, bytes), prediction.time,
                        wiring.name());
    if (prediction.priced_nodes != wiring.nodes()) {
      text += fmt::format(", by a power law from {} nodes", prediction.priced_nodes);
    }
    text += '\n';
  }
  return text;
}

std::string trial_lines(const Tuning& tuning) {
  if (tuning.trials.empty()) return {};
  std::string text =
      fmt::format("At other sizes, {} of {} choices were within {:.0f}% of the best.\n",
                  std::ranges::count_if(tuning.trials, &Trial::is_close), tuning.trials.size(),
                  100 * kCloseEnough);
  for (const Trial& trial : tuning.trials) {
    if (trial.is_close()) continue;
    text += fmt::format("  {} {} of {}: {} took {:.2f} us, and the best {:.2f}\n",
                        tuning::path_name(trial.path), collective_name(trial.kind),
                        format_size(trial.bytes), trial.choice, trial.tuned_time, trial.best_time);
  }
  return text;
}

}  // namespace

std::string as_text(const Study& study, const Stand& stand) {
  return stand.description() + "\n\n" + parameter_lines(study.parameters) +
         comparison_lines(study, stand.is_simulated()) + segment_lines(study) +
         forecast_lines(study);
}

std::string as_text(const Tuning& tuning, const Stand& stand, const std::string& file) {
  std::string text = stand.description() + "\n";
  for (const tuning::Row& row : tuning.table.rows()) {
    text += row.from_bytes == 0
                ? fmt::format("\n{:<7} {:<15} {}", tuning::path_name(row.path),
                              collective_name(row.kind), row.choice)
                : fmt::format(", from {} {}", format_size(row.from_bytes), row.choice);
  }
  return text +
         fmt::format("\n\n{} timings decided this, and the models ruled out {} more.\n",
                     tuning.timed, tuning.pruned) +
         trial_lines(tuning) +
         fmt::format("The table is in {}. Give it to tutti run --tuning, or in TUTTI_TUNING.\n",
                     file);
}

}  // namespace tutti::tune
