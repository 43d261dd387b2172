#include "runtime/board/team.hpp"

#include <limits>
#include <utility>

#include "runtime/board/algorithms.hpp"
#include "runtime/host/solo_team.hpp"

namespace tutti::board {
namespace {

using enum CollectiveKind;

constexpr size_t kNever = std::numeric_limits<size_t>::max();
constexpr size_t kKiB = 1024;

struct Row {
  CollectiveKind kind;
  std::string_view name;
  Task (*algorithm)(Board&, const Collective&);  // Null for the direct copy.
  // It is chosen from these on, unless a later row is.
  size_t from_members = 0;
  size_t from_bytes = 0;
  bool suits_crowds = true;
  size_t most_members = kNever;
};

constexpr Row kRows[] = {
    {kBarrier, "flat", barrier_flat},
    {kBarrier, "tree", barrier_tree, kNever},
    {kBarrier, "pairwise", barrier_pairwise, kNever},
    {kBarrier, "dissemination", barrier_dissemination, 17, 0, false},
    {kBroadcast, "pull", broadcast_pull},
    {kBroadcast, "tree", broadcast_tree, kNever},
    {kBroadcast, "pipelined", broadcast_pipelined, kNever},
    {kBroadcast, "segmented", broadcast_segmented, kNever},
    {kBroadcast, "direct", nullptr, 2, 32 * kKiB, false, 2},
    {kReduce, "flat", reduce_flat},
    {kReduce, "tree", reduce_tree, 33, 0, false},
    {kReduce, "sliced", reduce_sliced, 5, 16 * kKiB, false},
    {kReduce, "direct", nullptr, 2, 32 * kKiB, false, 2},
    {kAllreduce, "flat", reduce_flat},
    {kAllreduce, "tree", reduce_tree, 17, 0, false},
    {kAllreduce, "sliced", reduce_sliced, 3, 8 * kKiB},
    {kAlltoall, "deal", deal},
    {kAlltoall, "direct", nullptr, kNever},
    {kAllgather, "pull", gather_pull},
    {kAllgather, "direct", nullptr, kNever},
    {kGather, "pull", gather_pull},
    {kGather, "direct", nullptr, 2, 32 * kKiB},
    {kScatter, "deal", deal},
    {kScatter, "direct", nullptr, 2, 32 * kKiB},
    {kReduceScatter, "sliced", reduce_scatter_sliced},
    {kReduceScatter, "flat", reduce_scatter_flat, kNever},
    {kScan, "flat", scan_flat},
    {kScan, "chain", scan_chain, 4, 4 * kKiB},
    {kExscan, "flat", scan_flat},
    {kExscan, "chain", scan_chain, 4, 4 * kKiB},
};

Task nothing() {
  co_return;
}

}  // namespace

std::vector<std::string_view> algorithm_names(CollectiveKind kind) {
  std::vector<std::string_view> names;
  for (const Row& row : kRows) {
    if (row.kind == kind) names.push_back(row.name);
  }
  return names;
}

Team::Team(Board board, const Options& options) : board_(std::move(board)), peers_(options.peers) {
  plans_.fill({.long_from = kNever, .direct_from = kNever});
  for (const Row& row : kRows) {
    Plan& plan = plans_[static_cast<size_t>(row.kind)];
    const std::string& wanted = options.algorithms[static_cast<size_t>(row.kind)];
    const bool suits = board_.members() >= row.from_members &&
                       board_.members() <= row.most_members &&
                       (row.suits_crowds || !options.is_crowded);
    if (plan.for_short != nullptr && !(wanted.empty() ? suits : wanted == row.name)) continue;
    const size_t from_bytes = wanted.empty() ? row.from_bytes : 0;
    if (row.algorithm == nullptr) {
      plan.direct_from = from_bytes;
    } else if (from_bytes == 0) {
      plan.for_short = row.algorithm;
    } else {
      plan.for_long = row.algorithm;
      plan.long_from = from_bytes;
    }
  }
}

Task Team::run(const Collective& collective) {
  if (board_.members() == 1) return host::SoloTeam::run_alone(collective);
  const bool is_empty =
      collective.bytes == 0 && !collective.irregular && collective.kind != kBarrier;
  if (is_empty) return nothing();
  const Plan& plan = plans_[static_cast<size_t>(collective.kind)];
  const Algorithm algorithm = collective.bytes >= plan.long_from ? plan.for_long : plan.for_short;
  if (board_.has_medium()) return flush_after(algorithm(board_, collective));
  if (collective.bytes >= plan.direct_from && peers_ != nullptr && !collective.irregular) {
    return try_directly(algorithm, collective);
  }
  return algorithm(board_, collective);
}

Task Team::try_directly(Algorithm otherwise, const Collective& collective) {
  DirectOutcome outcome = DirectOutcome::kUnsuitable;
  co_await copy_directly(board_, collective, *peers_, outcome);
  if (outcome == DirectOutcome::kRefused) peers_ = nullptr;
  if (outcome != DirectOutcome::kCopied) co_await otherwise(board_, collective);
}

Task Team::flush_after(Task task) {
  co_await task;
  co_await board_.flushed();
}

}  // namespace tutti::board
