#include "runtime/fabric/choice.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/board/team.hpp"
#include "runtime/fabric/board_pool.hpp"
#include "runtime/fabric/network.hpp"

namespace tutti::fabric {
namespace {

using enum CollectiveKind;

constexpr std::string_view kBoard = "board";
constexpr size_t kKiB = 1024;
constexpr size_t kAnySize = std::numeric_limits<size_t>::max();

bool any(uint32_t /*members*/) {
  return true;
}
template <uint32_t Most>
bool up_to(uint32_t members) {
  return members <= Most;
}
bool power_of_two(uint32_t members) {
  return std::has_single_bit(members);
}

struct Rule {
  CollectiveKind kind;
  std::string_view algorithm;
  size_t most_bytes = kAnySize;
  bool (*suits)(uint32_t members) = any;
};

// The first rule that applies, and whose algorithm solves the problem, decides.
constexpr auto kRules = std::to_array<Rule>({
    {kBarrier, "doubling", kAnySize, power_of_two},
    {kBarrier, "dissemination"},
    {kBroadcast, "binomial", 64 * kKiB},
    {kBroadcast, "binomial", kAnySize, up_to<4>},
    {kBroadcast, "scatter-doubling", kAnySize, power_of_two},
    {kBroadcast, "scatter-ring", kAnySize, up_to<32>},
    {kBroadcast, "scatter-doubling"},
    {kReduce, "binomial", 64 * kKiB},
    {kReduce, "binomial", kAnySize, up_to<4>},
    {kReduce, "rabenseifner"},
    {kAllreduce, "doubling", 256 * kKiB, up_to<2>},
    {kAllreduce, "doubling", 64 * kKiB, up_to<4>},
    {kAllreduce, "doubling", 16 * kKiB},
    {kAllreduce, "rabenseifner", 256 * kKiB},
    {kAllreduce, "rabenseifner", kAnySize, power_of_two},
    {kAllreduce, "ring", kAnySize, up_to<32>},
    {kAllreduce, "rabenseifner"},
    {kAlltoall, "scattered", 32 * kKiB, up_to<7>},
    {kAlltoall, "bruck", kKiB},
    {kAlltoall, "scattered", 32 * kKiB},
    {kAlltoall, "pairwise"},
    {kAllgather, "ring", kAnySize, up_to<3>},
    {kAllgather, "doubling", 512 * kKiB, power_of_two},
    {kAllgather, "bruck", 256 * kKiB},
    {kAllgather, "ring"},
    {kGather, "linear", kAnySize, up_to<4>},
    {kGather, "binomial", 4 * kKiB},
    {kGather, "linear"},
    {kScatter, "binomial", 4 * kKiB},
    {kScatter, "binomial", 64 * kKiB, up_to<3>},
    {kScatter, "linear"},
    {kReduceScatter, "pairwise", kAnySize, up_to<3>},
    {kReduceScatter, "shifted-halving", 512 * kKiB},
    {kReduceScatter, "ordered-halving", 512 * kKiB},
    {kReduceScatter, "pairwise"},
    {kScan, "doubling"},
    {kExscan, "doubling"},
});

struct BoardRule {
  CollectiveKind kind;
  std::string_view provider;
  size_t most_members;
};

// Where boards have measured faster. Over TCP they have not.
constexpr auto kBoardRules = std::to_array<BoardRule>({
    {kBarrier, "shm", 2},
    {kAllreduce, "shm", 2},
});

// Of all blocks of an allgather or a reduce-scatter; otherwise of the vector, or one block. The
// other v forms have no size that all members know, and count as empty.
size_t deciding_bytes(const host::Collective& collective, uint32_t members) {
  if (collective.kind != kAllgather && collective.kind != kReduceScatter) return collective.bytes;
  if (!collective.irregular) return collective.bytes * members;
  const host::Operand& blocks =
      collective.kind == kAllgather ? collective.destination : collective.source;
  size_t total = 0;
  for (uint32_t member = 0; member < members; ++member) total += blocks.size(member);
  return total;
}

const steps::Algorithm& algorithm_of(const Rule& rule) {
  static const auto algorithms = [] {
    std::array<const steps::Algorithm*, kRules.size()> found = {};
    for (size_t index = 0; index < kRules.size(); ++index) {
      found[index] = &steps::find_algorithm(kRules[index].kind, kRules[index].algorithm);
    }
    return found;
  }();
  return *algorithms[&rule - kRules.data()];
}

const std::vector<std::string>& names_on_boards(CollectiveKind kind) {
  static const auto by_kind = [] {
    std::array<std::vector<std::string>, std::tuple_size_v<host::AlgorithmNames>> all;
    for (size_t index = 0; index < all.size(); ++index) {
      all[index].emplace_back(kBoard);
      for (const std::string_view name :
           board::algorithm_names(static_cast<CollectiveKind>(index))) {
        // That one copies between the processes of a host.
        if (name != "direct") all[index].push_back(std::string(kBoard) + '-' + std::string(name));
      }
    }
    return all;
  }();
  return by_kind[static_cast<size_t>(kind)];
}

}  // namespace

std::vector<std::string_view> list_algorithm_names(CollectiveKind kind) {
  std::vector<std::string_view> names;
  for (const steps::Algorithm* algorithm : steps::algorithms_for({.kind = kind})) {
    names.push_back(algorithm->name);
  }
  return names;
}

std::vector<std::string_view> algorithm_names(CollectiveKind kind) {
  std::vector<std::string_view> names = list_algorithm_names(kind);
  names.insert(names.end(), names_on_boards(kind).begin(), names_on_boards(kind).end());
  return names;
}

Choice::Choice(const host::AlgorithmNames& names, std::string_view provider) {
  for (const BoardRule& rule : kBoardRules) {
    const auto kind = static_cast<size_t>(rule.kind);
    if (rule.provider == provider && names[kind].empty()) most_on_boards_[kind] = rule.most_members;
  }
  for (size_t kind = 0; kind < names.size(); ++kind) {
    const std::string& name = names[kind];
    const std::vector<std::string>& on_boards = names_on_boards(static_cast<CollectiveKind>(kind));
    if (std::ranges::find(on_boards, name) != on_boards.end()) {
      most_on_boards_[kind] = kAnySize;
      names_board_[kind] = true;
      board_names_[kind] = name.substr(std::min(name.size(), kBoard.size() + 1));
    } else if (!name.empty()) {
      named_[kind] = &steps::find_algorithm(static_cast<CollectiveKind>(kind), name);
    }
  }
}

bool Choice::takes_board(const host::Collective& collective, size_t members,
                         const tuning::Rules& rules) const {
  const tuning::Row* row = rules.find(collective.kind, collective.bytes);
  if (row != nullptr && row->names_algorithm() &&
      !names_board_[static_cast<size_t>(collective.kind)])
    return false;
  const size_t most = std::min<size_t>(most_on_boards_[static_cast<size_t>(collective.kind)],
                                       BoardPool::kMostMembers);
  return members <= most && !collective.irregular &&
         collective.bytes <= BoardPool::kGeometry.most_bytes();
}

const steps::Algorithm& Choice::algorithm(const host::Collective& collective, uint32_t members,
                                          const tuning::Rules& rules) const {
  const steps::Problem problem = {.kind = collective.kind,
                                  .commutes = collective.fold.commutes,
                                  .irregular = collective.irregular};
  const steps::Algorithm* const named = named_[static_cast<size_t>(collective.kind)];
  if (named != nullptr && named->solves(problem)) return *named;
  const tuning::Row* row =
      collective.irregular ? nullptr : rules.find(collective.kind, collective.bytes);
  if (row != nullptr && row->names_algorithm()) {
    const steps::Algorithm& tuned = steps::find_algorithm(collective.kind, row->choice);
    if (tuned.solves(problem)) return tuned;
  }
  const size_t bytes = deciding_bytes(collective, members);
  for (const Rule& rule : kRules) {
    if (rule.kind != collective.kind || bytes > rule.most_bytes || !rule.suits(members)) continue;
    if (algorithm_of(rule).solves(problem)) return algorithm_of(rule);
  }
  throw std::invalid_argument("unknown collective");
}

}  // namespace tutti::fabric
