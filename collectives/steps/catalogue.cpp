#include "collectives/steps/catalogue.hpp"

#include <array>
#include <stdexcept>
#include <string>
#include <utility>

#include "collectives/steps/algorithms.hpp"

namespace tutti::steps {
namespace {

using enum CollectiveKind;
using enum Algorithm::Needs;

template <void (*Write)(const Problem&, Writer&, uint32_t), uint32_t Radix>
void with_radix(const Problem& problem, Writer& list) {
  Write(problem, list, Radix);
}

constexpr auto kCatalogue = std::to_array<Algorithm>({
    {kBarrier, "dissemination", with_radix<barrier_dissemination, 2>},
    {kBarrier, "dissemination-4", with_radix<barrier_dissemination, 4>},
    {kBarrier, "doubling", with_radix<barrier_recursive_doubling, 2>},
    {kBarrier, "doubling-4", with_radix<barrier_recursive_doubling, 4>},
    {kBarrier, "doubling-8", with_radix<barrier_recursive_doubling, 8>},
    {kBroadcast, "binomial", with_radix<bcast_binomial, 2>},
    {kBroadcast, "binomial-4", with_radix<bcast_binomial, 4>},
    {kBroadcast, "binomial-16", with_radix<bcast_binomial, 16>},
    {kBroadcast, "scatter-doubling", bcast_scatter_doubling},
    {kBroadcast, "scatter-ring", bcast_scatter_ring},
    {kBroadcast, "chain", bcast_chain},
    {kBroadcast, "chain-16k", bcast_chain_of_short_segments},
    {kReduce, "binomial", with_radix<reduce_binomial, 2>},
    {kReduce, "binomial-4", with_radix<reduce_binomial, 4>},
    {kReduce, "binomial-16", with_radix<reduce_binomial, 16>},
    {kReduce, "rabenseifner", reduce_rabenseifner},
    {kReduce, "chain", reduce_chain, kCommutativity},
    {kAllreduce, "doubling", with_radix<allreduce_recursive_doubling, 2>},
    {kAllreduce, "doubling-4", with_radix<allreduce_recursive_doubling, 4>},
    {kAllreduce, "doubling-8", with_radix<allreduce_recursive_doubling, 8>},
    {kAllreduce, "rabenseifner", allreduce_rabenseifner},
    {kAllreduce, "ring", allreduce_ring, kCommutativity},
    {kAlltoall, "bruck", alltoall_bruck, kEqualBlocks},
    {kAlltoall, "scattered", alltoall_scattered},
    {kAlltoall, "pairwise", alltoall_pairwise},
    {kAllgather, "doubling", allgather_recursive_doubling},
    {kAllgather, "bruck", allgather_bruck},
    {kAllgather, "ring", allgather_ring},
    {kGather, "binomial", gather_binomial, kEqualBlocks},
    {kGather, "linear", gather_linear},
    {kScatter, "binomial", scatter_binomial, kEqualBlocks},
    {kScatter, "linear", scatter_linear},
    {kReduceScatter, "halving", reduce_scatter_recursive_halving, kCommutativity},
    {kReduceScatter, "shifted-halving", reduce_scatter_shifted_halving, kCommutativity},
    {kReduceScatter, "ordered-halving", reduce_scatter_ordered_halving},
    {kReduceScatter, "doubling", reduce_scatter_recursive_doubling},
    {kReduceScatter, "pairwise", reduce_scatter_pairwise},
    {kReduceScatter, "ring", reduce_scatter_ring, kCommutativity},
    {kScan, "doubling", scan_recursive_doubling},
    {kScan, "chain", scan_chain},
    {kExscan, "doubling", exscan_recursive_doubling},
});

}  // namespace

bool Algorithm::solves(const Problem& problem) const {
  return problem.kind == kind && (needs != kCommutativity || problem.commutes) &&
         (needs != kEqualBlocks || !problem.irregular);
}

StepList Algorithm::steps(const Problem& problem) const {
  if (!solves(problem)) throw std::invalid_argument(std::string(name) + " does not suit the call");
  if (problem.rank >= problem.ranks || problem.root >= (has_root(kind) ? problem.ranks : 1)) {
    throw std::invalid_argument("the rank or the root is out of range");
  }
  if (problem.grain == 0) throw std::invalid_argument("the grain is at least one element");
  Writer list(problem.grain);
  write(problem, list);
  return std::move(list).finish();
}

std::vector<const Algorithm*> algorithms_for(const Problem& problem) {
  std::vector<const Algorithm*> found;
  for (const Algorithm& algorithm : kCatalogue) {
    if (algorithm.solves(problem)) found.push_back(&algorithm);
  }
  return found;
}

const Algorithm& find_algorithm(CollectiveKind kind, std::string_view name) {
  for (const Algorithm& algorithm : kCatalogue) {
    if (algorithm.kind == kind && algorithm.name == name) return algorithm;
  }
  throw std::invalid_argument("the collective has no algorithm '" + std::string(name) + "'");
}

}  // namespace tutti::steps
