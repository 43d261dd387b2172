#include "tools/tutti/tune/tune_command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "collectives/input_error.hpp"
#include "tools/tutti/bench/pinning.hpp"
#include "tools/tutti/passed_options.hpp"
#include "tools/tutti/run/programs.hpp"
#include "tools/tutti/run/run_command.hpp"
#include "tools/tutti/tune/errand.hpp"
#include "tools/tutti/tune/place_options.hpp"
#include "tools/tutti/tune/simulated_stand.hpp"

namespace tutti::cli {
namespace {

using tune::Purpose;

int measure(const CLI::App& parser, Purpose purpose) {
  const std::vector<std::string> words = passed_words(parser, tune::options_of(purpose));
  const tune::Request request = tune::parse_request(purpose, words);
  tune::check_output(request);

  auto [launch, settings, ranks, simulates] = read_place(parser);
  if (ranks < 2) throw InputError("there is nothing to measure with one rank");
  if (simulates) {
    const Topology fabric = settings.simulation(ranks).topology;
    if (fabric.node_count() != ranks) {
      throw InputError(fmt::format("a simulation has one rank on each card, and {} has {}",
                                   fabric.name(), fabric.node_count()));
    }
    tune::carry_out(request, *tune::simulated_stand(fabric, settings))();
    return kExitDone;
  }
  const MpiKind mpi = wanted_mpi(launch).value_or(default_mpi());
  find_tutti_library(mpi);  // It says best what is missing.
  launch.ranks = std::to_string(ranks);
  launch.command = {find_own_file("tutti-measure-" + short_name(mpi)), parser.get_name()};
  launch.command.insert(launch.command.end(), words.begin(), words.end());
  if (settings.device == core::DeviceKind::kAuto) launch.options["TUTTI_DEVICE"] = "none";
  bench::ask_for_pinning(ranks);
  return run_job(launch);
}

Subcommand add_measuring_command(CLI::App& app, Purpose purpose, const char* name, const char* help,
                                 const char* default_collectives) {
  CLI::App* parser = app.add_subcommand(name, help);
  add_passed_options(*parser,
                     fmt::format("{}, or all (default: {})", fmt::join(kCollectiveNames, ", "),
                                 default_collectives),
                     tune::options_of(purpose));
  add_place_options(*parser);
  return {parser, [parser, purpose] { return measure(*parser, purpose); }};
}

}  // namespace

void add_place_options(CLI::App& parser) {
  add_launch_options(parser);
  parser.get_option("-n")->description("How many ranks (default: one a card, or 2)");
  parser.get_option("--device")
      ->description("none (default), or sim, as --fabric implies [TUTTI_DEVICE]");
}

Place read_place(const CLI::App& parser) {
  const Launch launch = read_launch_options(parser);
  const core::Settings settings = export_settings(launch);
  uint32_t ranks =
      settings.fabric ? settings.fabric->node_count() * settings.ranks_per_card.value_or(1) : 2;
  if (!launch.ranks.empty()) ranks = parse_ranks(launch.ranks);
  const bool is_implied = settings.device == core::DeviceKind::kAuto && settings.fabric;
  return {launch, settings, ranks, settings.device == core::DeviceKind::kSim || is_implied};
}

Subcommand add_model_command(CLI::App& app) {
  return add_measuring_command(app, Purpose::kModel, "model",
                               "Fit cost models, and compare what they predict with measurements",
                               "allreduce");
}

Subcommand add_tune_command(CLI::App& app) {
  return add_measuring_command(app, Purpose::kTune, "tune",
                               "Find the fastest algorithms, and write a table for the runtime",
                               "all");
}

}  // namespace tutti::cli
