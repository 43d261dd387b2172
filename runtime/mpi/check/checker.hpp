// TUTTI_CHECK: each member tells every other what it calls, and a dispute ends the job with one
// message. A blocking call waits to hear from all. A nonblocking one is judged in later calls.
// Thread-safe.
#pragma once

#include <mpi.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/runtime.hpp"
#include "runtime/mpi/check/meeting.hpp"
#include "runtime/mpi/check/post.hpp"

namespace tutti::mpi {

class Checker {
 public:
  // Both are collective.
  static void start(core::Runtime& runtime);
  static void finish();
  // Null unless the user asked for it.
  static Checker* current() { return instance; }

  void check(const Arguments& arguments, Mode mode);
  void check_constructor(std::string_view routine, MPI_Comm parent, Mode mode);
  // For the starts of the persistent collective that was just checked.
  static std::shared_ptr<Ledger> open_ledger_of_starts(MPI_Comm communicator, uint64_t name);
  void check_start(const std::shared_ptr<Ledger>& ledger);

  bool has_open_calls() const { return open_calls_ != 0; }
  // Does not return from a dispute.
  void poll();

 private:
  using Clock = Meeting::Clock;
  using MeetingId = std::pair<uint64_t, uint64_t>;

  struct Peer {
    uint64_t calls_sent = 0;
    uint64_t calls_heard = 0;
    std::optional<uint64_t> calls_in_all;
  };

  explicit Checker(core::Runtime& runtime);

  void attend(const std::shared_ptr<Ledger>& ledger, Declaration declaration, Mode mode);
  void collect();
  // These four need the lock.
  void file(const Notice& notice);
  void review(const MeetingId& id);
  void review_absences();
  void note_stall();
  [[noreturn]] void report(const MeetingId& id);
  template <class Condition>
  void collect_until(const Condition& holds, Clock::duration patience);

  static inline Checker* instance = nullptr;

  core::Runtime& runtime_;
  Post post_;
  std::atomic<size_t> open_calls_ = 0;
  std::atomic<bool> is_reporting_ = false;

  std::mutex mutex_;  // Guards the rest. MPI is never called with it held.
  std::map<MeetingId, Meeting> meetings_;
  std::vector<Peer> peers_;
  // Ranks from which nothing more will come.
  std::set<int> finalized_;
  std::optional<MeetingId> dispute_;
  std::optional<int> lowest_claimant_;
  Clock::time_point next_look_for_stalls_;
  std::chrono::seconds patience_;
};

}  // namespace tutti::mpi
