// Short programs whose time, for each further round, shows one parameter of a network. Ranks that
// are not named do nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/models/programs.hpp"

namespace tutti::models {

// A rank passes time by folding this much, so many times.
constexpr size_t kChoreBytes = size_t{16} * 1024;

struct Probe {
  uint32_t ranks = 2;
  uint32_t rounds = 1;
  uint64_t bytes = 0;
  uint32_t peer = 1;  // Of rank 0.
  uint32_t chores = 0;
};

// Rank 0 folds or copies.
Programs folding(Probe probe);
Programs copying(Probe probe);
// A round is a message there and one back.
Programs ping_pong(Probe probe);
// A round is a message from rank 0, which does its chores between two sends.
Programs stream_from_busy_sender(Probe probe);
// The peer posts all receives, and does its chores between two waits.
Programs stream_to_busy_receiver(Probe probe);
// The peer does its chores before it posts a receive, and answers with an empty message.
Programs late_receive(Probe probe);
// Every rank streams to the one that is `peer` places on.
Programs shift(Probe probe);

}  // namespace tutti::models
