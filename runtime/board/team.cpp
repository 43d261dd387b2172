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
    {kAlltoall, "direct", nullptr, 3, 32 * kKiB},
    {kAllgather, "pull", exchange},
    {kAllgather, "direct", nullptr, 3, 32 * kKiB},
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
  const bool has_sizes =
      collective.kind != kBarrier && collective.kind != kBroadcast && collective.kind != kScatter;
  if (has_sizes && collective.bytes == 0 && !collective.irregular) return host::nothing();
  return board_.has_medium() ? flush_after(start(collective)) : start(collective);
}

Task Team::start(const Collective& collective) {
  const Plan& plan = plans_[static_cast<size_t>(collective.kind)];
  switch (collective.kind) {
    case kBroadcast:
      // The others are chosen by name, for what they do with short messages too.
      if (plan.for_short == broadcast_pull) return open_broadcast(board_, collective, *this);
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
  const Algorithm algorithm = bytes >= plan.long_from ? plan.for_long : plan.for_short;
  return directly_or(collective, bytes, algorithm(board_, collective));
}

Task Team::finish(const Collective& collective, Remainder rest) {
  return directly_or(collective, rest.longest,
                     collective.kind == kBroadcast ? broadcast_pull(board_, collective)
                                                   : finish_exchange(board_, collective, rest));
}

Task Team::directly_or(const Collective& collective, size_t bytes, Task otherwise) {
  const size_t least = plans_[static_cast<size_t>(collective.kind)].direct_from;
  if (bytes < least || peers_ == nullptr) return otherwise;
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
