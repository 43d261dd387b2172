#include "runtime/core/selection.hpp"

#include "hls/interface/limits.hpp"

namespace tutti::core {
namespace {

struct Case {
  const Call& call;
  const GroupFacts& group;
};

struct Limit {
  Path path;
  Reason reason;
  bool (*applies)(Case);
};

constexpr Path kAutomaticOrder[] = {Path::kCard};

// What one command carries on the narrowest card.
constexpr size_t kMostCardBytes = size_t{16} * hls::kMaxStreamWords;

// The first row that applies gives the reason.
constexpr Limit kLimits[] = {
    {Path::kShm, Reason::kPathNotBuilt, [](Case) { return true; }},
    {Path::kFabric, Reason::kPathNotBuilt, [](Case) { return true; }},
    {Path::kCard, Reason::kNoCard, [](Case it) { return !it.group.has_cards; }},
    {Path::kCard, Reason::kCollective, [](Case it) { return !kind_of(it.call.routine); }},
    {Path::kCard, Reason::kIntercommunicator,
     [](Case it) { return it.group.membership == Membership::kTwoSided; }},
    {Path::kCard, Reason::kErroneous, [](Case it) { return it.call.erroneous; }},
    {Path::kCard, Reason::kOtherJob,
     [](Case it) { return it.group.membership == Membership::kSeveralJobs; }},
    {Path::kCard, Reason::kOperation,
     [](Case it) { return it.call.reduction && !it.call.reduction->operation; }},
    {Path::kCard, Reason::kDatatype,
     [](Case it) { return it.call.reduction && !it.call.reduction->type; }},
    {Path::kCard, Reason::kSize, [](Case it) { return it.call.bytes > kMostCardBytes; }},
    {Path::kCard, Reason::kNoGroupSlot, [](Case it) { return it.group.refused_slot; }},
};

std::optional<Reason> obstacle(Path path, Case it) {
  for (const Limit& limit : kLimits) {
    if (limit.path == path && limit.applies(it)) return limit.reason;
  }
  return std::nullopt;
}

}  // namespace

Choice select_path(std::optional<Path> preferred, const Call& call, const GroupFacts& group) {
  std::optional<Reason> first_obstacle;
  const auto takes = [&](Path path) {
    const std::optional<Reason> found = obstacle(path, {call, group});
    if (!first_obstacle) first_obstacle = found;
    return !found;
  };
  if (preferred && takes(*preferred)) return {*preferred, first_obstacle};
  for (const Path path : kAutomaticOrder) {
    if (takes(path)) return {path, first_obstacle};
  }
  return {Path::kMpi, first_obstacle};
}

}  // namespace tutti::core
