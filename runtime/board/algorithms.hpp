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

// Gather and allgather.
Task gather_pull(Board& board, const Collective& call);
// Scatter and all-to-all.
Task deal(Board& board, const Collective& call);

// A broadcast, a reduce or a regular exchange, from buffer to buffer.
enum class DirectOutcome : uint8_t { kCopied, kUnsuitable, kRefused };
Task copy_directly(Board& board, const Collective& call, PeerMemory& peers, DirectOutcome& outcome);

}  // namespace tutti::board
