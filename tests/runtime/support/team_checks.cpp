#include "tests/runtime/support/team_checks.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>

#include "tests/runtime/support/team_call.hpp"

namespace tutti::test {
namespace {

using Clock = std::chrono::steady_clock;

class Run {
 public:
  Run(const std::vector<host::Team*>& teams, const TeamTrial& trial)
      : teams_(teams), trial_(trial), random_(trial.seed), members_(teams.size()) {}

  void run() {
    // Calls have a generator of their own, so that a seed gives the same ones whatever the timing.
    std::mt19937_64 calls_random(~trial_.seed);
    for (uint64_t turn = 0; slowest() < trial_.calls; ++turn) {
      if (turn % 64 == 0) choose_paces();
      const auto rank = static_cast<uint32_t>(random_() % members_.size());
      Member& member = members_[rank];
      if (member.call == trial_.calls || (member.rests && slowest() < member.call)) continue;
      if (member.call == calls_.size()) {
        calls_.push_back(std::make_unique<TeamCall>(trial_, teams_.size(), calls_random));
      }
      for (uint32_t step = 0; step < member.pace && !advance(rank); ++step) continue;
      if (Clock::now() - last_finish_ > trial_.patience) fail_as_hung();
    }
  }

 private:
  struct Member {
    size_t call = 0;
    std::optional<host::Task> task;
    uint32_t pace = 1;  // Steps a turn.
    bool rests = false;
  };

  size_t slowest() const { return std::ranges::min_element(members_, {}, &Member::call)->call; }

  void choose_paces() {
    for (Member& member : members_) member.pace = random_() % 5 == 0 ? 0 : 1 + random_() % 4;
  }

  // Whether the member has finished a call.
  bool advance(uint32_t rank) {
    Member& member = members_[rank];
    TeamCall& call = *calls_[member.call];
    std::string fault;
    try {
      if (!member.task) member.task.emplace(teams_[rank]->run(call.collective(rank)));
      if (member.task->step() != host::Step::kDone) return false;
      member.task.reset();
      fault = call.finish(rank);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    const auto has_entered = [&](const Member& other) {
      return &other == &member || other.call > member.call ||
             (other.call == member.call && other.task);
    };
    if (fault.empty() && call.kind() == CollectiveKind::kBarrier &&
        !std::ranges::all_of(members_, has_entered)) {
      fault = "left before all had entered";
    }
    if (!fault.empty()) fail(member.call, "member " + std::to_string(rank) + ": " + fault);
    if (++member.call == slowest()) calls_[member.call - 1].reset();
    member.rests = random_() % 8 == 0;
    last_finish_ = Clock::now();
    return true;
  }

  [[noreturn]] void fail_as_hung() const {
    std::string fault = "hangs, with the members at calls";
    for (const Member& member : members_) fault += ' ' + std::to_string(member.call);
    fail(slowest(), fault);
  }

  [[noreturn]] void fail(size_t call, const std::string& fault) const {
    const std::string what = call < calls_.size() ? calls_[call]->describe() : "not begun";
    throw std::runtime_error("seed " + std::to_string(trial_.seed) + ", call " +
                             std::to_string(call) + " (" + what + "): " + fault);
  }

  const std::vector<host::Team*>& teams_;
  const TeamTrial& trial_;
  std::mt19937_64 random_;
  std::vector<std::unique_ptr<TeamCall>> calls_;
  std::vector<Member> members_;
  Clock::time_point last_finish_ = Clock::now();
};

}  // namespace

void check_teams(const std::vector<host::Team*>& teams, const TeamTrial& trial) {
  Run(teams, trial).run();
}

void check_teams(const std::vector<std::unique_ptr<host::Team>>& teams, const TeamTrial& trial) {
  std::vector<host::Team*> pointers(teams.size());
  std::ranges::transform(teams, pointers.begin(), [](const auto& team) { return team.get(); });
  check_teams(pointers, trial);
}

}  // namespace tutti::test
