// routing_survey JOBS FABRIC...: routes JOBS random fragmented jobs on each fabric and prints a row
// of docs/routing.md. Fails if a step of an all-to-all has a load above 1, or tables are unsound.
#include <fmt/core.h>

#include <array>
#include <exception>
#include <span>

#include "collectives/switched/analyser.hpp"
#include "collectives/switched/complete_tables.hpp"
#include "collectives/switched/job_router.hpp"
#include "collectives/switched/step_router.hpp"
#include "random_jobs.hpp"

namespace tutti::switched::test {
namespace {

bool survey(uint32_t jobs, std::string_view fabric) {
  const FatTree tree(fat_tree(fabric));
  const Network& network = tree.network();
  const Tables physical = physical_tables(tree);
  std::mt19937 random(1);
  uint32_t by_address = 0;
  std::array<uint32_t, 3> by_method{};
  uint32_t padded = 0;
  uint32_t per_step = 0;
  uint32_t worst = 0;
  for (uint32_t round = 0; round < jobs; ++round) {
    const Job job = random_job(network, random);
    const auto ranks = static_cast<uint32_t>(job.size());
    by_address += worst_of(shift_loads(network, physical, job, ranks)) == 1;

    const JobRouting routing = route_job(tree, job, RankOrder::kKeep);
    if (const auto fault = find_table_fault(network, routing.tables)) {
      throw std::runtime_error(*fault);
    }
    const uint32_t load = worst_of(shift_loads(network, routing.tables, job, ranks));
    worst = std::max(worst, load);
    by_method.at(static_cast<size_t>(routing.method)) += load == 1;
    padded += routing.padded_modulus.has_value();

    std::vector<Step> steps;
    for (uint32_t distance = 1; distance < ranks; ++distance) {
      steps.push_back(route_step(tree, shift_step(job, distance, ranks)));
    }
    per_step += !find_exchange_fault(network, job, steps);
  }
  const uint32_t by_tables = by_method[0] + by_method[1] + by_method[2];
  fmt::print("| `{}` | {} | {} | {} | {} | {} | {} | {} | {} |\n", fabric, jobs, by_address,
             by_method[0], by_method[0] + by_method[1], by_tables, worst, by_tables + padded,
             per_step);
  return per_step == jobs && by_tables + padded == jobs;
}

}  // namespace
}  // namespace tutti::switched::test

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::invalid_argument("usage: routing_survey JOBS FABRIC...");
    std::puts(
        "| Fabric | Jobs | Address | Modulo | + blocks | + search | Worst | + padding | Per step "
        "|");
    bool passed = true;
    for (const char* fabric : std::span(argv + 2, argv + argc)) {
      passed &= tutti::switched::test::survey(std::stoul(argv[1]), fabric);
    }
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "routing_survey: %s\n", error.what());
    return 1;
  }
}
