#include "tests/runtime/card/schedule.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace tutti::test {

Activity combine(Activity first, Activity second) {
  if (first == Activity::kBusy || second == Activity::kFinished) return first;
  return second;
}

const Call& Schedule::add(Team& team, const CallOptions& options) {
  Call& call = calls_.emplace_back(rig_, team, options, random_);
  for (uint32_t rank = 0; rank < team.size(); ++rank) {
    Host& host = hosts_[team.nodes[rank]];
    host.unstarted.push_back({&call, rank});
    card::Group* const group = &team.groups[rank];
    if (std::ranges::count(host.groups, group) == 0) host.groups.push_back(group);
  }
  return call;
}

void Schedule::add_random(Team& team, uint32_t most_words, std::span<const CollectiveKind> kinds) {
  using enum CollectiveKind;
  constexpr std::array kAny{kBarrier,   kBroadcast,     kBroadcast,     kReduce,    kAllreduce,
                            kAllreduce, kAlltoall,      kAlltoall,      kAllgather, kGather,
                            kScatter,   kReduceScatter, kReduceScatter, kScan,      kExscan};
  const CollectiveKind kind = kinds.empty() ? random_.pick(kAny) : random_.pick(kinds);
  const uint32_t blocks = is_exchange(kind) || kind == kReduceScatter ? team.size() : 1;
  const size_t bytes = random_size(random_, rig_.word_bytes(), most_words / blocks + 1);
  add(team, {random_collective(random_, kind, bytes, team.size())});
}

void Schedule::randomise_paces() {
  for (Host& host : hosts_) {
    host.pace = {.in_flight = random_.pick(std::array<size_t, 4>{1, 1, 3, 100}),
                 .late_by = random_.one_in(4) ? random_.below(20'000) : 0,
                 .longest_pause = random_.one_in(4) ? random_.below(3'000) : 0};
  }
}

Activity Schedule::look(Host& host) {
  if (rig_.cluster().now() < host.next_look) return Activity::kBusy;
  bool moved = false;
  while (!host.unstarted.empty() && host.started.size() < host.pace.in_flight) {
    const Part part = host.started.emplace_back(host.unstarted.front());
    host.unstarted.pop_front();
    part.call->start(part.rank);
    moved = true;
  }
  checked_ += std::erase_if(host.started, [&](const Part& part) {
    const card::Progress progress = part.call->progress(part.rank);
    moved = moved || progress.done || progress.copied_bytes != 0;
    return progress.done;
  });
  bool finished = host.unstarted.empty() && host.started.empty();
  // Only at the end, since a request must need no progress but its own.
  for (size_t index = 0; finished && index < host.groups.size(); ++index) {
    finished = host.groups[index]->progress().done;
  }
  if (moved) host.next_look = rig_.cluster().now() + random_.below(host.pace.longest_pause + 1);
  if (finished) return Activity::kFinished;
  return moved ? Activity::kBusy : Activity::kWaitingForCards;
}

size_t Schedule::run(const std::function<Activity()>& also) {
  for (Host& host : hosts_) {
    host.next_look = rig_.cluster().now() + host.pace.late_by;
    if (!host.pace.reverses_teams) continue;
    std::deque<Part> by_team;
    for (const card::Group* group : std::vector(host.groups.rbegin(), host.groups.rend())) {
      std::ranges::copy_if(host.unstarted, std::back_inserter(by_team), [&](const Part& part) {
        return &part.call->team().groups[part.rank] == group;
      });
    }
    host.unstarted = std::move(by_team);
  }
  const auto poll = [&] {
    Activity activity = also();
    for (Host& host : hosts_) activity = combine(activity, look(host));
    return activity;
  };
  try {
    rig_.run(poll, 1 + random_.below(100));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(error.what() + describe_waits());
  }
  return checked_;
}

std::string Schedule::describe_waits() const {
  std::string text;
  for (size_t node = 0; node < hosts_.size(); ++node) {
    if (hosts_[node].started.empty()) continue;
    text += "\nnode " + std::to_string(node) + " is in ";
    text += hosts_[node].started.front().call->describe();
  }
  return text;
}

size_t run_random_round(Rig& rig, Random& random, uint32_t calls, uint32_t most_words) {
  std::vector<std::vector<uint32_t>> groups{random.subset(rig.size(), rig.size())};
  for (uint32_t more = random.below(4); more > 0; --more) {
    groups.push_back(random.subset(1 + random.below(rig.size()), rig.size()));
  }
  std::vector<Team> teams = rig.form_teams(groups, random);
  Schedule schedule(rig, random);
  for (uint32_t call = 0; call < calls; ++call) {
    schedule.add_random(teams[random.below(teams.size())], most_words);
  }
  schedule.randomise_paces();
  return schedule.run();
}

}  // namespace tutti::test
