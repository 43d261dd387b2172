#include "collectives/steps/mpich_choice.hpp"

#include <array>
#include <bit>
#include <limits>
#include <stdexcept>

#include "collectives/steps/pieces.hpp"

namespace tutti::steps {
namespace {

using enum CollectiveKind;

constexpr size_t kKiB = 1024;
constexpr size_t kAnySize = std::numeric_limits<size_t>::max();

bool always(const Problem& /*problem*/) {
  return true;
}
bool few_ranks(const Problem& problem) {
  return problem.ranks < 8;
}
bool many_ranks(const Problem& problem) {
  return !few_ranks(problem);
}
bool power_of_two(const Problem& problem) {
  return std::has_single_bit(problem.ranks);
}
bool in_place(const Problem& problem) {
  return problem.in_place;
}
bool irregular(const Problem& problem) {
  return problem.irregular;
}
bool cannot_be_cut(const Problem& problem) {
  return problem.user_operation || problem.count < std::bit_floor(problem.ranks);
}

struct Rule {
  CollectiveKind kind;
  std::string_view algorithm;
  size_t below_bytes = kAnySize;
  bool (*applies)(const Problem&) = always;
};

// The first rule that applies, and whose algorithm solves the problem, decides.
constexpr auto kRules = std::to_array<Rule>({
    {kBarrier, "dissemination"},
    {kBroadcast, "binomial", 12 * kKiB},
    {kBroadcast, "binomial", kAnySize, few_ranks},
    {kBroadcast, "scatter-doubling", 512 * kKiB, power_of_two},
    {kBroadcast, "scatter-ring"},
    {kReduce, "binomial", 2 * kKiB + 1},
    {kReduce, "binomial", kAnySize, cannot_be_cut},
    {kReduce, "rabenseifner"},
    {kAllreduce, "doubling", 2 * kKiB + 1},
    {kAllreduce, "doubling", kAnySize, cannot_be_cut},
    {kAllreduce, "rabenseifner"},
    {kAlltoall, "pairwise", kAnySize, in_place},
    {kAlltoall, "scattered", kAnySize, irregular},
    {kAlltoall, "bruck", 256 + 1, many_ranks},
    {kAlltoall, "scattered", 32 * kKiB + 1},
    {kAlltoall, "pairwise"},
    {kAllgather, "doubling", 512 * kKiB, power_of_two},
    {kAllgather, "bruck", 80 * kKiB},
    {kAllgather, "ring"},
    {kGather, "binomial"},
    {kGather, "linear"},
    {kScatter, "binomial"},
    {kScatter, "linear"},
    {kReduceScatter, "halving", 512 * kKiB},
    {kReduceScatter, "doubling", 512},
    {kReduceScatter, "pairwise"},
    {kScan, "doubling"},
    {kExscan, "doubling"},
});

// All blocks of an allgather or a reduce-scatter; otherwise the vector, or one block.
size_t deciding_count(const Problem& problem) {
  if (problem.kind == kAllgather) return total_count(output_blocks(problem));
  if (problem.kind == kReduceScatter) return total_count(input_blocks(problem));
  return problem.count;
}

}  // namespace

const Algorithm& mpich_choice(const Problem& problem) {
  const size_t bytes = deciding_count(problem) * problem.element_bytes;
  for (const Rule& rule : kRules) {
    if (rule.kind != problem.kind || bytes >= rule.below_bytes || !rule.applies(problem)) continue;
    const Algorithm& algorithm = find_algorithm(rule.kind, rule.algorithm);
    if (algorithm.solves(problem)) return algorithm;
  }
  throw std::invalid_argument("unknown collective");
}

}  // namespace tutti::steps
