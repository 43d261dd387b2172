#include "runtime/core/runtime.hpp"

#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "runtime/core/attach.hpp"
#include "runtime/core/message.hpp"
#include "runtime/core/report_file.hpp"
#include "runtime/core/summary.hpp"

namespace tutti::core {
namespace {

// How long the program's own messages go without progress. Most waits are shorter, which matters:
// the host MPI yields when it is idle, and on a busy core that costs a whole time slice.
constexpr std::chrono::microseconds kProgressInterval{500};
// The same across waits, for a program that loops on short collectives until a message arrives.
constexpr std::chrono::milliseconds kProgressIntervalAcrossWaits{10};
// How long a new group waits for the slot of a freed one.
constexpr std::chrono::seconds kSlotPatience{2};
// A lost frame completes nothing, so only asking the card finds it.
constexpr std::chrono::seconds kFaultCheckInterval{1};

}  // namespace

Runtime::Runtime(Job& job, Settings settings, const std::filesystem::path& simulator)
    : job_(job),
      settings_(std::move(settings)),
      card_(attach_cards(job, settings_, simulator, statistics_)) {}

Choice Runtime::select(const Group& group, const Call& call) const {
  return select_path(settings_.path, call,
                     {.membership = group.membership_,
                      .has_cards = card_ != nullptr,
                      .refused_slot = group.formed_ && !group.on_card_});
}

void Runtime::progress_job(Clock::time_point now) {
  job_progressed_ = now;
  job_.progress();
}

template <class Stepper>
void Runtime::wait_for(const Stepper& step) {
  devices::AttachedCard& device = card_->device();
  Clock::time_point progressed = Clock::now();
  Clock::time_point checked = progressed;
  if (progressed - job_progressed_.load() >= kProgressIntervalAcrossWaits) progress_job(progressed);
  while (true) {
    const uint32_t seen = device.write_count();
    const Step outcome = step();
    if (outcome == Step::kDone) return;
    if (outcome == Step::kBlocked) device.rest(seen, kProgressInterval);

    const Clock::time_point now = Clock::now();
    if (now - progressed >= kProgressInterval) {
      progress_job(now);
      progressed = now;
    }
    if (now - checked >= kFaultCheckInterval && device.may_be_stuck()) {
      card_->driver().check_faults();
      checked = now;
    }
  }
}

void Runtime::wait(Request& request) {
  wait_for([&] { return request.step(); });
}

void Runtime::settle(Clock::time_point deadline) {
  wait_for([&] { return Clock::now() < deadline ? card_->settle() : Step::kDone; });
}

void Runtime::form(Group& group, const Roster& roster) {
  card::Driver& driver = card_->driver();
  // Otherwise the path would depend on how soon the card finishes with a freed group. The wait is
  // bounded: a call of another thread may not finish until this group has formed.
  if (!driver.has_free_slot()) settle(Clock::now() + kSlotPatience);
  // Rank r has card r.
  card::Formation formation = driver.form_group(roster.job_ranks, roster.rank, roster.key);
  wait_for([&] { return formation.progress().done ? Step::kDone : Step::kBlocked; });
  group.on_card_ = formation.take_group();
  group.formed_ = true;
}

std::unique_ptr<Request> Runtime::start(Group& group, Path path, const Call& call,
                                        const Buffers& buffers) {
  if (path != Path::kCard) throw std::logic_error("a call was started on a path that lacks it");
  const bool is_alltoall = kind_of(call.routine) == CollectiveKind::kAlltoall;
  return card_->start(group.on_card_.value(), call, buffers,
                      is_alltoall ? settings_.alltoall : std::nullopt);
}

void Runtime::finish() {
  Summary summary{.ranks = job_.size()};
  if (card_) {
    settle(Clock::time_point::max());
    card_->device().leave();
    summary.cards = card_->device().facts();
    for (const std::string& log : job_.gather_texts(card_->log().serialised())) {
      summary.log.merge(log);
    }
    summary.log.note(card_->device().note());
  }
  summary.totals = statistics_;
  // This also keeps every card routing until the last rank has settled.
  job_.sum(summary.totals.counters());
  if (job_.rank() != 0) return;

  // Where both streams go to one place, the program's own output comes first.
  std::fflush(stdout);
  for (const std::string& note : summary.log.notes) say(note);
  if (!settings_.quiet) {
    if (settings_.device == DeviceKind::kAuto && !card_) {
      say("no card was found, so the host MPI ran every collective; TUTTI_DEVICE=sim simulates");
    } else {
      std::fputs(format_table(summary).c_str(), stderr);
    }
  }
  if (settings_.report.empty()) return;
  try {
    write_report_file(settings_.report, format_json(summary));
  } catch (const std::runtime_error& error) {
    // The program's results are worth more than ours, so it goes on.
    say(error.what());
  }
}

}  // namespace tutti::core
