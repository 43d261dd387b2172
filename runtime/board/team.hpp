// Runs a group's collectives on its boards, choosing an algorithm for each.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "collectives/tuning/table.hpp"
#include "runtime/board/algorithms.hpp"
#include "runtime/board/board.hpp"
#include "runtime/host/team.hpp"

namespace tutti::board {

// The first is the one for short messages among few members.
std::vector<std::string_view> algorithm_names(CollectiveKind kind);

// The one that a call gets when nothing names another.
std::string_view automatic_algorithm(CollectiveKind kind, uint32_t members, size_t bytes,
                                     bool is_crowded);

class Team : public host::Team, private Sequel {
 public:
  // All are equal on every member.
  struct Options {
    host::AlgorithmNames algorithms = {};

    // The members take turns on processors, so that every step costs a round of turns.
    bool is_crowded = false;
    PeerMemory* peers = nullptr;           // Null if they cannot copy directly.
    const tuning::Rules* rules = nullptr;  // For the collectives that `algorithms` leaves open.
  };

  Team(Board board, const Options& options);

  // An element must fit a slot.
  host::Task run(const host::Collective& collective) override;

 private:
  using Algorithm = host::Task (*)(Board&, const host::Collective&);

  struct Plan {
    Algorithm for_short = nullptr;
    Algorithm for_long = nullptr;
    size_t long_from = 0;
    size_t direct_from = 0;
  };

  Plan plan_for(CollectiveKind kind, std::string_view wanted, bool is_crowded) const;
  const Plan& plan_of(const host::Collective& collective) const;
  host::Task start(const host::Collective& collective);
  host::Task finish(const host::Collective& collective, Remainder rest) override;
  host::Task directly_or(const host::Collective& collective, bool is_long, host::Task otherwise);
  host::Task try_directly(const host::Collective& collective, host::Task otherwise);
  host::Task flush_after(host::Task task);

  Board board_;
  PeerMemory* peers_;
  std::array<Plan, std::tuple_size_v<host::AlgorithmNames>> plans_;
  tuning::Rules rules_;
  std::vector<Plan> tuned_plans_;  // By row.
};

}  // namespace tutti::board
