// The collectives on boards, for two members or more. Each file describes its own.
#pragma once

#include "runtime/board/board.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/host/task.hpp"

namespace tutti::board {

using host::Collective;
using host::Task;

Task barrier_flat(Board& board, const Collective& call);
Task barrier_tree(Board& board, const Collective& call);
Task barrier_pairwise(Board& board, const Collective& call);
Task barrier_dissemination(Board& board, const Collective& call);

Task broadcast_pull(Board& board, const Collective& call);
Task broadcast_tree(Board& board, const Collective& call);
Task broadcast_pipelined(Board& board, const Collective& call);
Task broadcast_segmented(Board& board, const Collective& call);

// These three also do allreduce.
Task reduce_flat(Board& board, const Collective& call);
Task reduce_sliced(Board& board, const Collective& call);
Task reduce_tree(Board& board, const Collective& call);

Task reduce_scatter_flat(Board& board, const Collective& call);
Task reduce_scatter_sliced(Board& board, const Collective& call);

// These two also do exscan.
Task scan_flat(Board& board, const Collective& call);
Task scan_chain(Board& board, const Collective& call);

// What is left of each block of an exchange.
struct Remainder {
  size_t offset = 0;
  size_t longest = 0;
};

// Where all members know the longest block.
Task exchange(Board& board, const Collective& call);
// For the v forms of all-to-all, gather and scatter: the first of these tells them.
Task open_exchange(Board& board, const Collective& call, Remainder& rest);
Task finish_exchange(Board& board, const Collective& call, Remainder rest);

// A broadcast, a reduce, an exchange or two members' exscan, from buffer to buffer.
enum class DirectOutcome : uint8_t { kCopied, kUnsuitable, kRefused };
Task copy_directly(Board& board, const Collective& call, PeerMemory& peers, DirectOutcome& outcome);

}  // namespace tutti::board
