#include "runtime/board/team.hpp"

#include <limits>
#include <utility>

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

  bool suits(size_t members, bool is_crowded) const {
    return members >= from_members && members <= most_members && (suits_crowds || !is_crowded);
  }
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
    {kAlltoall, "deal", exchange},
    {kAlltoall, "direct", nullptr, 2, 32 * kKiB},
    {kAllgather, "pull", exchange},
    {kAllgather, "direct", nullptr, 2, 32 * kKiB},
    {kGather, "pull", exchange},
    {kGather, "direct", nullptr, 2, 32 * kKiB},
    {kScatter, "deal", exchange},
    {kScatter, "direct", nullptr, 2, 32 * kKiB},
    {kReduceScatter, "sliced", reduce_scatter_sliced},
    {kReduceScatter, "flat", reduce_scatter_flat, kNever},
    {kScan, "flat", scan_flat},
    {kScan, "chain", scan_chain, 4, 4 * kKiB},
    {kExscan, "flat", scan_flat},
    {kExscan, "chain", scan_chain, 4, 4 * kKiB},
    {kExscan, "direct", nullptr, 2, 32 * kKiB, false, 2},
};

}  // namespace

std::vector<std::string_view> algorithm_names(CollectiveKind kind) {
  std::vector<std::string_view> names;
  for (const Row& row : kRows) {
    if (row.kind == kind) names.push_back(row.name);
  }
  return names;
}

std::string_view automatic_algorithm(CollectiveKind kind, uint32_t members, size_t bytes,
                                     bool is_crowded) {
  std::string_view name;
  for (const Row& row : kRows) {
    if (row.kind == kind && row.suits(members, is_crowded) && bytes >= row.from_bytes)
      name = row.name;
  }
  return name;
}

Team::Team(Board board, const Options& options) : board_(std::move(board)), peers_(options.peers) {
  for (size_t kind = 0; kind < plans_.size(); ++kind) {
    plans_[kind] =
        plan_for(static_cast<CollectiveKind>(kind), options.algorithms[kind], options.is_crowded);
  }
  if (options.rules != nullptr) rules_ = *options.rules;
  for (const tuning::Row& row : rules_.rows()) {
    const auto kind = static_cast<size_t>(row.kind);
    const bool holds = row.names_algorithm() && options.algorithms[kind].empty();
    tuned_plans_.push_back(holds ? plan_for(row.kind, row.choice, options.is_crowded)
                                 : plans_[kind]);
  }
}

Team::Plan Team::plan_for(CollectiveKind kind, std::string_view wanted, bool is_crowded) const {
  Plan plan = {.long_from = kNever, .direct_from = kNever};
  for (const Row& row : kRows) {
    const bool is_chosen =
        wanted.empty() ? row.suits(board_.members(), is_crowded) : wanted == row.name;
    if (row.kind != kind || (plan.for_short != nullptr && !is_chosen)) continue;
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
  return plan;
}

const Team::Plan& Team::plan_of(const Collective& collective) const {
  const bool is_tuned = !tuned_plans_.empty() && !collective.irregular;
  const tuning::Row* row = is_tuned ? rules_.find(collective.kind, collective.bytes) : nullptr;
  return row != nullptr ? tuned_plans_[static_cast<size_t>(row - rules_.rows().data())]
                        : plans_[static_cast<size_t>(collective.kind)];
}

Task Team::run(const Collective& collective) {
  if (board_.members() == 1) return host::SoloTeam::run_alone(collective);
  const bool has_sizes =
      collective.kind != kBarrier && collective.kind != kBroadcast && collective.kind != kScatter;
  if (has_sizes && collective.bytes == 0 && !collective.irregular) return host::nothing();
  return board_.has_medium() ? flush_after(start(collective)) : start(collective);
}

Task Team::start(const Collective& collective) {
  switch (collective.kind) {
    case kBroadcast:
      // The others are chosen by name, for what they do with short messages too.
      if (plans_[static_cast<size_t>(kBroadcast)].for_short == broadcast_pull) {
        return open_broadcast(board_, collective, *this);
      }
      if (collective.bytes == 0) return host::nothing();
      break;
    case kScatter: return open_deal(board_, collective, *this);
    case kAlltoall:
      if (collective.irregular) return open_deal(board_, collective, *this);
      break;
    case kGather:
      if (collective.irregular) return open_gather(board_, collective, *this);
      break;
    default: break;
  }
  const size_t bytes = collective.irregular
                           ? host::longest_block(collective, board_.rank(), board_.members())
                           : collective.bytes;
  const Plan& plan = plan_of(collective);
  const Algorithm algorithm = bytes >= plan.long_from ? plan.for_long : plan.for_short;
  return directly_or(collective, bytes >= plan.direct_from, algorithm(board_, collective));
}

// Only now does every member know the size, so only now can a table's row apply.
Task Team::finish(const Collective& collective, Remainder rest) {
  const Plan& plan = plan_of(collective);
  return directly_or(collective, rest.longest >= plan.direct_from,
                     collective.kind == kBroadcast ? plan.for_short(board_, collective)
                                                   : finish_exchange(board_, collective, rest));
}

Task Team::directly_or(const Collective& collective, bool is_long, Task otherwise) {
  if (!is_long || peers_ == nullptr) return otherwise;
  return try_directly(collective, std::move(otherwise));
}

Task Team::try_directly(const Collective& collective, Task otherwise) {
  DirectOutcome outcome = DirectOutcome::kUnsuitable;
  co_await copy_directly(board_, collective, *peers_, outcome);
  if (outcome == DirectOutcome::kRefused) peers_ = nullptr;
  if (outcome != DirectOutcome::kCopied) co_await otherwise;
}

Task Team::flush_after(Task task) {
  co_await task;
  co_await board_.flushed();
}

}  // namespace tutti::board
