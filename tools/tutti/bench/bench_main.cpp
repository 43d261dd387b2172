// The MPI program that `tutti bench` starts. It knows Tutti only through MPI's own names.
#include <fmt/core.h>
#include <mpi.h>

#include <cstdio>
#include <exception>

#include "collectives/input_error.hpp"
#include "collectives/sizes.hpp"
#include "tools/tutti/bench/host.hpp"
#include "tools/tutti/bench/workload.hpp"
#include "tools/tutti/progress_bar.hpp"
#include "tools/tutti/subcommand.hpp"

namespace tutti::bench {
namespace {

void say(const std::string& message) {
  fmt::print(stderr, "tutti bench: {}\n", message);
}

std::vector<Side> choose_sides(const Plan& plan, bool tutti_loaded, bool speaks) {
  if (plan.only == Side::kTutti && !tutti_loaded) {
    throw InputError("--only tutti: Tutti is not loaded");
  }
  if (plan.only) return {*plan.only};
  if (tutti_loaded) return {Side::kTutti, Side::kHost};
  if (speaks) say("Tutti is not loaded, so only the host MPI is timed");
  return {Side::kHost};
}

Results measure(const Plan& plan, uint32_t rank, uint32_t ranks) {
  const Placement placement = find_placement();
  plan.check(ranks, placement.most_ranks_on_a_host);
  Results results{.host_mpi = host_mpi_name(),
                  .ranks = ranks,
                  .tutti_loaded = is_tutti_loaded(),
                  .pinned = placement.pinned};
  const std::vector<Side> sides = choose_sides(plan, results.tutti_loaded, rank == 0);
  cli::ProgressBar progress(rank == 0, plan.progress);
  const std::vector<Point> points = plan.points();
  progress.expect(points.size());
  for (const Point& point : points) {
    progress.advance(
        fmt::format("{} {}", point.routine.name, point.bytes == 0 ? "" : format_size(point.bytes)));
    Workload workload(plan, point, rank, ranks);
    const RunBatch run = [&](Side side, uint64_t calls) { return workload.run(side, calls); };
    results.rows.push_back({point, compare(sides, plan.seconds, results.pinned, run)});
  }
  results.peak_bytes = peak_resident_bytes();
  return results;
}

int report(const Plan& plan, const Results& results) {
  (plan.json ? print_json : print_table)(plan, results);
  for (const auto& [point, times] : results.rows) {
    for (const auto& [name, latency] :
         {std::pair{"Tutti", times.tutti}, {"the host MPI", times.host}}) {
      if (!latency || latency->correct) continue;
      say(fmt::format("{} gave wrong data in {} of {} bytes", name, point.routine.name,
                      point.bytes));
    }
  }
  return results.correct() ? cli::kExitDone : cli::kExitFailed;
}

int run(const std::vector<std::string>& words) {
  int rank = 0;
  int ranks = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    const Plan plan = parse_plan(words);
    const Results results = measure(plan, rank, ranks);
    // The launcher forwards the two streams apart, so the table waits until the other is quiet.
    MPI_Finalize();
    return rank == 0 ? report(plan, results) : cli::kExitDone;
  } catch (const InputError& error) {
    if (rank != 0) return MPI_Finalize();
    say(error.what());
    MPI_Finalize();
    return cli::kExitBadInput;
  }
}

}  // namespace
}  // namespace tutti::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    return tutti::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tutti bench: %s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, tutti::cli::kExitFailed);
  }
}
