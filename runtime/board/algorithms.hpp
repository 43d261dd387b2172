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
Task finish_exchange(Board& board, const Collective& call, Remainder rest);

// Runs what an opening leaves, which has the sizes that the senders gave.
class Sequel {
 public:
  virtual Task finish(const Collective& call, Remainder rest) = 0;

 protected:
  ~Sequel() = default;
};

// For calls whose sizes the senders tell. These throw std::runtime_error if one sends too much.
Task open_broadcast(Board& board, const Collective& call, Sequel& sequel);
Task open_gather(Board& board, const Collective& call, Sequel& sequel);
Task open_deal(Board& board, const Collective& call, Sequel& sequel);

// A broadcast, a reduce, an exchange or two members' exscan, from buffer to buffer.
enum class DirectOutcome : uint8_t { kCopied, kUnsuitable, kRefused };
Task copy_directly(Board& board, const Collective& call, PeerMemory& peers, DirectOutcome& outcome);

}  // namespace tutti::board
