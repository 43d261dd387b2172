// One rank's collectives: chooses their paths, runs them and counts them. Thread-safe, with one
// thread at a time on each group.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "runtime/core/call.hpp"
#include "runtime/core/card_path.hpp"
#include "runtime/core/group.hpp"
#include "runtime/core/job.hpp"
#include "runtime/core/request.hpp"
#include "runtime/core/settings.hpp"
#include "runtime/core/statistics.hpp"

namespace tutti::core {

class Runtime {
 public:
  // Collective; see attach_cards().
  Runtime(Job& job, Settings settings, const std::filesystem::path& simulator);

  // If not, nothing but a call's routine is worth working out.
  bool offloads() const { return card_ != nullptr; }

  // If the group needs forming for the choice, form it and select again.
  Choice select(const Group& group, const Call& call) const;
  void count(const Call& call, const Choice& choice) {
    statistics_.count_call(call.routine, choice);
  }

  // For a call that only the host MPI can run, whatever its group.
  void count_host_call(const Call& call) { count(call, select(Group(Membership::kThisJob), call)); }

  // Collective: waits for the cards to form it. If any member has no slot, all of them fall back
  // for good.
  void form(Group& group, const Roster& roster);

  // On any path but the host MPI's. These throw CardError.
  std::unique_ptr<Request> start(Group& group, Path path, const Call& call, const Buffers& buffers);
  void wait(Request& request);

  // Collective: waits for the card, then rank 0 prints the table and writes the report.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void progress_job(Clock::time_point now);
  template <class Stepper>
  void wait_for(const Stepper& step);
  void settle(Clock::time_point deadline);

  Job& job_;
  Settings settings_;
  Statistics statistics_;
  std::unique_ptr<CardPath> card_;
  std::atomic<Clock::time_point> job_progressed_ = Clock::now();
};

}  // namespace tutti::core
