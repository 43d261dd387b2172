#include "collectives/switched/job_router.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "collectives/input_error.hpp"
#include "collectives/switched/analyser.hpp"
#include "collectives/switched/coloured_tables.hpp"
#include "collectives/switched/complete_tables.hpp"
#include "collectives/switched/table_search.hpp"

namespace tutti::switched {
namespace {

uint32_t ranks_of(const Job& job) {
  return static_cast<uint32_t>(job.size());
}

std::pair<uint32_t, uint32_t> badness(const JobRouting& routing) {
  return {worst_of(routing.loads), std::reduce(routing.loads.begin(), routing.loads.end())};
}

JobRouting coloured(const FatTree& tree, const Job& job, TableMethod method, const LoadBound& bound,
                    Tables tables) {
  colour_job(tree, job, method == TableMethod::kModulo ? Colouring::kModulo : Colouring::kBlocks,
             tables);
  std::vector<uint32_t> loads = shift_loads(tree.network(), tables, job, ranks_of(job));
  return {job, std::move(tables), method, std::move(loads), bound, std::nullopt};
}

// The search takes most of the time. It is left out if the colourings are worse than `hopeless`.
JobRouting route_in_order(const FatTree& tree, const Job& job, const Tables& physical,
                          uint32_t hopeless = std::numeric_limits<uint32_t>::max()) {
  const LoadBound bound = LoadBounds(tree).of_shifts(job);
  // On a tie, rank mod K wins, because its tables also serve the padded shift.
  JobRouting best = coloured(tree, job, TableMethod::kModulo, bound, physical);
  if (worst_of(best.loads) == bound.load) return best;
  JobRouting other = coloured(tree, job, TableMethod::kBlocks, bound, physical);
  if (worst_of(other.loads) < worst_of(best.loads)) std::swap(best, other);
  if (worst_of(best.loads) > hopeless) return best;

  while (worst_of(best.loads) > bound.load) {
    const uint32_t capacity = worst_of(best.loads) - 1;
    if (!search_tables(tree, job, capacity, best.tables)) {
      if (!search_tables(tree, job, capacity, other.tables)) break;
      best.tables = other.tables;
    }
    best.method = TableMethod::kSearch;
    best.loads = shift_loads(tree.network(), best.tables, job, ranks_of(job));
  }
  return best;
}

// Rank mod K repeats with the number of colours at the leaves, times that at the spines.
std::optional<uint32_t> find_padding(const FatTree& tree, const JobRouting& routing) {
  size_t period = 1;
  for (uint32_t level = kLeafLevel; level < tree.height(); ++level) {
    size_t colours = 1;
    for (const Node at : tree.network().switches()) {
      if (tree.level(at) == level) colours = std::max(colours, tree.uplinks(at).size());
    }
    period *= colours;
    const auto modulus = static_cast<uint32_t>((routing.job.size() + period - 1) / period * period);
    if (worst_of(shift_loads(tree.network(), routing.tables, routing.job, modulus)) == 1) {
      return modulus;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view method_name(TableMethod method) {
  if (method == TableMethod::kSearch) return "search";
  return method == TableMethod::kModulo ? "modulo" : "blocks";
}

JobRouting route_job(const FatTree& tree, const Job& job, RankOrder order) {
  tree.check_job(job);
  if (job.size() > kMaxJobHosts) {
    throw InputError("the job has " + std::to_string(job.size()) + " hosts; the limit is " +
                     std::to_string(kMaxJobHosts));
  }
  Tables physical(tree.network());
  colour_job(tree, tree.physical_order(), Colouring::kModulo, physical);
  const Job ordered = order == RankOrder::kMayChange ? tree.tree_order(job) : job;
  JobRouting best = route_in_order(tree, ordered, physical);
  if (ordered != job) {
    JobRouting given = route_in_order(tree, job, physical, worst_of(best.loads) + 1);
    if (badness(given) <= badness(best)) best = std::move(given);
  }
  if (worst_of(best.loads) > 1) best.padded_modulus = find_padding(tree, best);
  best.tables = complete_tables(tree, best.tables);
  return best;
}

}  // namespace tutti::switched
