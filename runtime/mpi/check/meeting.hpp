// One collective call as this rank knows it: its own declaration, and those that have arrived.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/mpi/check/declaration.hpp"

namespace tutti::mpi {

// The members of a communicator, or of a persistent collective, and how many calls they have made.
struct Ledger {
  uint64_t key = 0;
  std::vector<int> world_ranks;
  size_t rank = 0;
  uint64_t calls = 0;
  // As in "collective call 3 on MPI_COMM_WORLD".
  std::string before_number;
  std::string after_number;
};

// As in "rank 2", or "ranks 0-3, 5".
std::string name_ranks(std::vector<int> ranks);

class Meeting {
 public:
  using Clock = std::chrono::steady_clock;

  void enter(std::shared_ptr<const Ledger> ledger, uint64_t number, Declaration own);
  void hear(size_t member, const Terms& terms, Traffic with_this_rank);

  // The rest is for a meeting that this rank has entered.
  bool is_entered() const { return ledger_ != nullptr; }
  Clock::time_point entered() const { return entered_; }
  bool is_full() const { return heard_.size() == ledger_->world_ranks.size(); }
  bool is_disputed() const { return is_disputed_; }
  // World ranks.
  std::vector<int> absent() const;
  // Of those who have arrived.
  bool is_led_by_this_rank() const { return heard_.begin()->first == ledger_->rank; }

  // For one that is disputed, or that some of `finalized` are absent from.
  std::string describe_dispute(const std::set<int>& finalized) const;
  std::string describe_stall(std::chrono::seconds waited) const;

 private:
  struct Heard {
    Terms terms;
    Traffic with_this_rank;
  };

  bool differs(size_t member, const Heard& heard) const;
  std::string title() const;
  std::string describe_traffic() const;

  std::shared_ptr<const Ledger> ledger_;
  uint64_t number_ = 0;
  Declaration own_;
  Clock::time_point entered_;
  std::map<size_t, Heard> heard_;  // This rank too.
  bool is_disputed_ = false;
};

}  // namespace tutti::mpi
