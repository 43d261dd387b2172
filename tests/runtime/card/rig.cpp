#include "tests/runtime/card/rig.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include "runtime/card/start_up.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

constexpr uint16_t kJobKey = 0x51A7;
constexpr sim::Cycle kLongestRun = 50'000'000;
constexpr size_t kGuardBytes = 128;
constexpr std::byte kGuard{0xC5};

}  // namespace

std::vector<std::byte> Random::bytes(size_t count) {
  std::vector<std::byte> result(count);
  for (std::byte& byte : result) byte = static_cast<std::byte>(bits());
  return result;
}

std::vector<uint32_t> Random::subset(uint32_t count, uint32_t limit) {
  std::vector<uint32_t> numbers(limit);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (uint32_t index = 0; index < count; ++index) {
    std::swap(numbers[index], numbers[index + below(limit - index)]);
  }
  numbers.resize(count);
  return numbers;
}

Rig::Rig(const RigOptions& options)
    : topology_(Topology::parse(options.fabric)),
      hosts_(topology_, sim::load_profile(options.profile), options.cards, options.memory_bytes) {
  start_drivers();
}

void Rig::start_drivers() {
  for (uint32_t node = 0; node < size(); ++node) {
    drivers_.emplace_back(hosts_.device(node), topology_, node,
                          static_cast<uint16_t>(kJobKey + jobs_));
  }
  ++jobs_;
}

void Rig::reset_card(uint32_t node) {
  card::reset_card(hosts_.device(node), node, {});
}

void Rig::start_next_job() {
  drivers_.clear();
  start_drivers();
}

uint64_t Rig::total(hls::PortRegister counter) {
  uint64_t sum = 0;
  for (uint32_t node = 0; node < size(); ++node) {
    for (uint32_t port = 0; port < Topology::kPorts; ++port) {
      sum += hosts_.device(node).read_register(hls::reg::of_port(port, counter));
    }
  }
  return sum;
}

Team Rig::make_team(const std::vector<uint32_t>& nodes) {
  std::vector<card::GroupMember> members;
  members.reserve(nodes.size());
  for (const uint32_t node : nodes) {
    const auto ticket = driver(node).open_group();
    if (!ticket) throw std::runtime_error("card " + std::to_string(node) + " has no free slot");
    members.push_back({node, *ticket});
  }
  Team team{nodes, {}};
  for (uint32_t rank = 0; rank < team.size(); ++rank) {
    team.groups.push_back(driver(nodes[rank]).install_group(members, rank));
  }
  return team;
}

Team Rig::whole_team() {
  std::vector<uint32_t> nodes(size());
  std::iota(nodes.begin(), nodes.end(), 0);
  return make_team(nodes);
}

std::vector<Team> Rig::form_teams(const std::vector<std::vector<uint32_t>>& groups,
                                  Random& random) {
  struct Joiner {
    size_t group;
    uint32_t rank;
    sim::Cycle start;
    std::optional<card::Formation> formation = std::nullopt;
  };
  std::vector<Joiner> joiners;
  const uint32_t spread = random.pick(std::array{1, 300, 5000});
  for (size_t group = 0; group < groups.size(); ++group) {
    for (uint32_t rank = 0; rank < groups[group].size(); ++rank) {
      joiners.push_back({group, rank, cluster().now() + random.below(spread)});
    }
  }
  run([&] {
    bool finished = true;
    bool busy = false;
    const sim::Cycle now = cluster().now();
    for (auto& [group, rank, start, formation] : joiners) {
      if (!formation && start <= now) {
        // Keys that differ in their high part alone.
        const uint64_t key = (keys_used_ + group) << 30U;
        formation = driver(groups[group][rank]).form_group(groups[group], rank, key);
      }
      busy = busy || !formation;
      finished = formation && formation->progress().done && finished;
    }
    // A register read lets time pass, and with it news for a host that has had its look.
    if (busy || cluster().now() != now) return Activity::kBusy;
    return finished ? Activity::kFinished : Activity::kWaitingForCards;
  });
  keys_used_ += groups.size();

  std::vector<Team> teams;
  teams.reserve(groups.size());
  for (const std::vector<uint32_t>& nodes : groups) teams.push_back({nodes, {}});
  for (Joiner& joiner : joiners) {
    if (auto group = joiner.formation->take_group()) teams[joiner.group].groups.push_back(*group);
  }
  std::erase_if(teams, [](const Team& team) { return team.groups.empty(); });
  for (const Team& team : teams) {
    if (team.groups.size() != team.size())
      throw std::runtime_error("only some members have the group");
  }
  return teams;
}

void Rig::close_dropped_groups() {
  run([&] {
    bool closed = true;
    for (card::Driver& one : drivers_) closed = one.close_dropped_groups() && closed;
    return closed ? Activity::kFinished : Activity::kWaitingForCards;
  });
}

std::vector<card::Buffer> Rig::take_heap(uint32_t node) {
  std::vector<card::Buffer> taken;
  for (size_t bytes = card::kRecommendedMemoryBytes; bytes > 0; bytes /= 2) {
    while (auto buffer = driver(node).allocate(bytes)) taken.push_back(std::move(*buffer));
  }
  REQUIRE_FALSE(driver(node).allocate(1));
  return taken;
}

std::vector<std::vector<card::Buffer>> Rig::take_heaps() {
  std::vector<std::vector<card::Buffer>> heaps(size());
  for (uint32_t node = 0; node < size(); ++node) heaps[node] = take_heap(node);
  return heaps;
}

void Rig::run(const std::function<Activity()>& poll, sim::Cycle interval) {
  const sim::Cycle deadline = cluster().now() + kLongestRun;
  for (Activity activity = poll(); activity != Activity::kFinished; activity = poll()) {
    if ((activity == Activity::kWaitingForCards && cluster().quiet()) ||
        cluster().now() > deadline) {
      throw std::runtime_error("no end in sight at cycle " + std::to_string(cluster().now()));
    }
    cluster().run_for(interval);
  }
}

void Rig::require_clean() {
  run([&] { return cluster().quiet() ? Activity::kFinished : Activity::kBusy; });
  for (uint32_t node = 0; node < size(); ++node) {
    driver(node).check_faults();
    for (uint32_t counter = 0; counter < hls::kCounterCount; ++counter) {
      if (driver(node).read_counter(static_cast<hls::Counter>(counter)) == 0) continue;
      throw std::runtime_error("card " + std::to_string(node) + " has counted on counter " +
                               std::to_string(counter));
    }
  }
}

Guarded::Guarded(card::Driver& driver, Place place, const std::vector<std::byte>& contents) {
  const size_t start = kGuardBytes + (place == Place::kReachable ? 0 : 3);
  const size_t total = start + contents.size() + kGuardBytes;
  if (place == Place::kOrdinary) {
    ordinary_.resize(total);
    with_guards_ = ordinary_;
  } else {
    reachable_ = driver.allocate(total);
    if (!reachable_) throw std::runtime_error("the test needs more card-reachable memory");
    with_guards_ = reachable_->span();
  }
  std::ranges::fill(with_guards_, kGuard);
  bytes_ = with_guards_.subspan(start, contents.size());
  std::ranges::copy(contents, bytes_.begin());
}

std::string Guarded::difference_from(std::span<const std::byte> expected) const {
  const auto is_whole = [](std::span<const std::byte> guard) {
    return std::ranges::all_of(guard, [](std::byte byte) { return byte == kGuard; });
  };
  if (!is_whole({with_guards_.data(), bytes_.data()})) return "a byte before it was written";
  if (!is_whole(with_guards_.last(kGuardBytes))) return "a byte after it was written";
  const auto [own, other] = std::ranges::mismatch(bytes_, expected);
  if (own == bytes_.end() && other == expected.end()) return "";
  return "byte " + std::to_string(own - bytes_.begin()) + " is wrong";
}

}  // namespace tutti::test
