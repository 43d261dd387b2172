#include "runtime/mpi/check/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "runtime/core/message.hpp"
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/members.hpp"

namespace tutti::mpi {
namespace {

using namespace std::chrono_literals;

// It doubles with each message, so that an unbalanced program does not drown in them.
constexpr auto kFirstPatience = 5s;
// For the other members to arrive, so that the report covers them.
constexpr auto kWaitForLatecomers = 1s;
constexpr auto kWaitForRivals = 200ms;
// MPICH's launcher drops the output that it has not read when a rank aborts.
constexpr auto kWaitForLauncher = 200ms;
// For the rank that reports to end the job.
constexpr auto kWaitForAbort = 10s;

std::string describe_communicator(MPI_Comm handle, const std::vector<int>& world_ranks) {
  char name[MPI_MAX_OBJECT_NAME] = {};
  int length = 0;
  require_success(PMPI_Comm_get_name(handle, name, &length));
  // Open MPI makes up a name that differs from member to member.
  if (length != 0 && !std::string_view(name).starts_with("MPI COMM")) return name;
  return "a communicator of " + name_ranks(world_ranks);
}

std::shared_ptr<Ledger> open_ledger(MPI_Comm handle, uint64_t name) {
  auto ledger = std::make_shared<Ledger>();
  const host::Roster roster = roster_of(handle, name);
  ledger->key = roster.key;
  ledger->world_ranks.assign(roster.job_ranks.begin(), roster.job_ranks.end());
  ledger->rank = roster.rank;
  ledger->before_number = "collective call";
  ledger->after_number = "on " + describe_communicator(handle, ledger->world_ranks);
  return ledger;
}

// Null if its calls cannot be checked, or cannot be yet.
std::shared_ptr<Ledger> ledger_of(MPI_Comm handle, Mode mode) {
  if (is_null(handle, MPI_COMM_NULL)) return nullptr;
  Lineage* lineage =
      mode == Mode::kNonblocking ? lineages::find(handle) : lineages::find_or_agree(handle);
  if (lineage == nullptr) return nullptr;
  if (!lineage->ledger) lineage->ledger = open_ledger(handle, lineage->name);
  return lineage->ledger;
}

}  // namespace

Checker::Checker(core::Runtime& runtime)
    : runtime_(runtime), peers_(static_cast<size_t>(post_.size())), patience_(kFirstPatience) {}

void Checker::start(core::Runtime& runtime) {
  instance = new Checker(runtime);
}

void Checker::finish() {
  Checker& checker = *instance;
  for (int rank = 0; rank < checker.post_.size(); ++rank) {
    const uint64_t calls = checker.peers_[static_cast<size_t>(rank)].calls_sent;
    checker.post_.send(rank, {.kind = Notice::Kind::kFarewell, .number = calls});
  }
  checker.runtime_.wait_until([&] {
    checker.poll();
    return checker.finalized_.size() == checker.peers_.size() && checker.post_.flush();
  });
  checker.post_.close();
  delete std::exchange(instance, nullptr);
}

void Checker::check(const Arguments& arguments, Mode mode) {
  const std::shared_ptr<Ledger> ledger = ledger_of(arguments.communicator, mode);
  if (!ledger) return;
  std::optional<Declaration> declaration = declare(arguments, mode, static_cast<int>(ledger->rank),
                                                   static_cast<int>(ledger->world_ranks.size()));
  if (declaration) attend(ledger, std::move(*declaration), mode);
}

void Checker::check_constructor(std::string_view routine, MPI_Comm parent, Mode mode) {
  if (const auto ledger = ledger_of(parent, mode)) attend(ledger, {{.routine = routine}}, mode);
}

std::shared_ptr<Ledger> Checker::open_ledger_of_starts(MPI_Comm communicator, uint64_t name) {
  const std::shared_ptr<Ledger> parent = ledger_of(communicator, Mode::kPersistent);
  std::shared_ptr<Ledger> ledger = open_ledger(communicator, name);
  ledger->before_number = "start";
  ledger->after_number = fmt::format("of the request from {} {} {}", parent->before_number,
                                     parent->calls, parent->after_number);
  return ledger;
}

void Checker::check_start(const std::shared_ptr<Ledger>& ledger) {
  attend(ledger, {{.routine = Label("MPI_Start")}}, Mode::kNonblocking);
}

void Checker::attend(const std::shared_ptr<Ledger>& ledger, Declaration declaration, Mode mode) {
  const MeetingId id{ledger->key, ++ledger->calls};
  Notice notice{
      .key = id.first, .number = id.second, .member = ledger->rank, .terms = declaration.terms};
  for (size_t member = 0; member < ledger->world_ranks.size(); ++member) {
    notice.traffic = declaration.traffic_with(member);
    if (member != ledger->rank) post_.send(ledger->world_ranks[member], notice);
  }
  {
    const std::lock_guard lock(mutex_);
    for (const int rank : ledger->world_ranks) {
      if (rank != post_.rank()) ++peers_[static_cast<size_t>(rank)].calls_sent;
    }
    ++open_calls_;
    meetings_[id].enter(ledger, id.second, std::move(declaration));
    review(id);
  }
  const auto is_settled = [&] {
    poll();
    const std::lock_guard lock(mutex_);
    return !meetings_.contains(id);
  };
  if (!is_settled() && mode != Mode::kNonblocking) runtime_.wait_until(is_settled);
}

void Checker::poll() {
  collect();
  std::unique_lock lock(mutex_);
  note_stall();
  const std::optional<MeetingId> dispute = dispute_;
  lock.unlock();
  if (dispute) report(*dispute);
}

void Checker::collect() {
  post_.flush();
  while (const std::optional<Notice> notice = post_.receive()) {
    const std::lock_guard lock(mutex_);
    file(*notice);
  }
}

void Checker::file(const Notice& notice) {
  Peer& peer = peers_[static_cast<size_t>(notice.sender)];
  switch (notice.kind) {
    case Notice::Kind::kCall:
      ++peer.calls_heard;
      meetings_[{notice.key, notice.number}].hear(notice.member, notice.terms, notice.traffic);
      review({notice.key, notice.number});
      break;
    case Notice::Kind::kFarewell: peer.calls_in_all = notice.number; break;
    case Notice::Kind::kClaim:
      lowest_claimant_ = std::min(notice.sender, lowest_claimant_.value_or(notice.sender));
      break;
  }
  // Two threads may file a rank's notices out of order.
  if (peer.calls_in_all == peer.calls_heard && finalized_.insert(notice.sender).second) {
    review_absences();
  }
}

void Checker::review(const MeetingId& id) {
  const Meeting& meeting = meetings_.at(id);
  if (!meeting.is_entered()) return;
  const auto has_finalized = [&](int rank) { return finalized_.contains(rank); };
  if (meeting.is_disputed() ||
      (!finalized_.empty() && std::ranges::any_of(meeting.absent(), has_finalized))) {
    // A communicator's first dispute explains its later ones.
    if (!dispute_ || (dispute_->first == id.first && id < *dispute_)) dispute_ = id;
  } else if (meeting.is_full()) {
    meetings_.erase(id);
    --open_calls_;
  }
}

// Only meetings that are not full are left, so none is erased.
void Checker::review_absences() {
  for (const auto& [id, meeting] : meetings_) review(id);
}

void Checker::note_stall() {
  const Clock::time_point now = Clock::now();
  if (now < next_look_for_stalls_) return;
  next_look_for_stalls_ = now + 100ms;
  for (const auto& [id, meeting] : meetings_) {
    if (!meeting.is_entered() || now - meeting.entered() < patience_ || meeting.is_full() ||
        !meeting.is_led_by_this_rank()) {
      continue;
    }
    const auto waited = std::chrono::floor<std::chrono::seconds>(now - meeting.entered());
    core::say("TUTTI_CHECK: " + meeting.describe_stall(waited) + "; it goes on waiting");
    patience_ = 2 * waited;
  }
}

// `holds` is called with the lock held.
template <class Condition>
void Checker::collect_until(const Condition& holds, Clock::duration patience) {
  for (const auto deadline = Clock::now() + patience; Clock::now() < deadline;) {
    collect();
    if (const std::lock_guard lock(mutex_); holds()) return;
    std::this_thread::sleep_for(1ms);
  }
}

// Several ranks may find a dispute, and any one of them may be held up elsewhere. So those that
// find it before they hear of it claim it, and the lowest of them reports.
void Checker::report(const MeetingId& id) {
  const auto never = [] { return false; };
  while (is_reporting_.exchange(true)) std::this_thread::sleep_for(kWaitForAbort);
  const auto has_finalized = [&](int rank) { return finalized_.contains(rank); };
  collect_until([&] { return std::ranges::all_of(meetings_.at(id).absent(), has_finalized); },
                kWaitForLatecomers);

  const auto lowest_claimant = [&] {
    const std::lock_guard lock(mutex_);
    return lowest_claimant_;
  };
  if (!lowest_claimant()) {
    for (int rank = 0; rank < post_.size(); ++rank) {
      post_.send(rank, {.kind = Notice::Kind::kClaim});
    }
    collect_until(never, kWaitForRivals);
    collect();
  }
  if (lowest_claimant() != post_.rank()) collect_until(never, kWaitForAbort);

  std::unique_lock lock(mutex_);
  core::say("TUTTI_CHECK: " + meetings_.at(id).describe_dispute(finalized_) + "; ending the job");
  lock.unlock();
  std::this_thread::sleep_for(kWaitForLauncher);
  PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace tutti::mpi
