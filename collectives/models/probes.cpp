#include "collectives/models/probes.hpp"

#include <functional>
#include <utility>
#include <vector>

#include "collectives/steps/writer.hpp"

namespace tutti::models {
namespace {

using steps::Range;
using steps::Writer;

constexpr size_t kAlignment = 64;

using Write = std::function<void(Writer&, uint32_t rank)>;

Programs written(const Probe& probe, Write write) {
  return {probe.ranks, [write = std::move(write)](uint32_t rank) {
            Writer list(kAlignment);
            write(list, rank);
            return std::move(list).finish();
          }};
}

// Writes one round of a rank at each call.
class Chores {
 public:
  Chores(Writer& list, uint32_t count)
      : list_(list),
        count_(count),
        from_(list.scratch(kChoreBytes)),
        into_(list.scratch(kChoreBytes)) {}

  void add() const {
    for (uint32_t chore = 0; chore < count_; ++chore) list_.fold(from_, into_, into_);
  }

 private:
  Writer& list_;
  uint32_t count_;
  Range from_;
  Range into_;
};

void send_stream(Writer& list, const Probe& probe, uint32_t peer, uint32_t chores) {
  const Chores pause(list, chores);
  const Range message = list.scratch(probe.bytes);
  for (uint32_t round = 0; round < probe.rounds; ++round) {
    list.send(peer, message);
    pause.add();
  }
}

std::vector<Range> post_stream(Writer& list, const Probe& probe, uint32_t peer) {
  std::vector<Range> rooms;
  for (uint32_t round = 0; round < probe.rounds; ++round) {
    list.receive(peer, rooms.emplace_back(list.scratch(probe.bytes)));
  }
  return rooms;
}

Programs working_alone(const Probe& probe, bool folds) {
  return written(probe, [probe, folds](Writer& list, uint32_t rank) {
    const Range from = list.scratch(probe.bytes);
    const Range into = list.scratch(probe.bytes);
    for (uint32_t round = 0; rank == 0 && round < probe.rounds; ++round) {
      folds ? list.fold(from, into, into) : list.copy(from, into);
    }
  });
}

}  // namespace

Programs folding(Probe probe) {
  return working_alone(probe, /*folds=*/true);
}

Programs copying(Probe probe) {
  return working_alone(probe, /*folds=*/false);
}

Programs ping_pong(Probe probe) {
  return written(probe, [probe](Writer& list, uint32_t rank) {
    const Range out = list.scratch(probe.bytes);
    const Range in = list.scratch(probe.bytes);
    if (rank != 0 && rank != probe.peer) return;
    for (uint32_t round = 0; round < probe.rounds; ++round) {
      if (rank == 0) list.send(probe.peer, out);
      list.receive(probe.peer - rank, in);
      list.wait_for_all();
      if (rank != 0) list.send(0, out);
    }
  });
}

Programs stream_from_busy_sender(Probe probe) {
  return written(probe, [probe](Writer& list, uint32_t rank) {
    if (rank == 0) send_stream(list, probe, probe.peer, probe.chores);
    if (rank == probe.peer) post_stream(list, probe, 0);
  });
}

Programs stream_to_busy_receiver(Probe probe) {
  return written(probe, [probe](Writer& list, uint32_t rank) {
    if (rank == 0) send_stream(list, probe, probe.peer, 0);
    if (rank != probe.peer) return;
    const Chores pause(list, probe.chores);
    const Range kept = list.scratch(1);
    for (const Range& room : post_stream(list, probe, 0)) {
      pause.add();
      // The writer waits for a message where its bytes are first used.
      list.copy(room.first(1), kept);
    }
  });
}

Programs late_receive(Probe probe) {
  return written(probe, [probe](Writer& list, uint32_t rank) {
    const Chores pause(list, probe.chores);
    const Range message = list.scratch(probe.bytes);
    for (uint32_t round = 0; rank == 0 && round < probe.rounds; ++round) {
      list.send(probe.peer, message);
      list.receive_signal(probe.peer);
      list.wait_for_all();
    }
    for (uint32_t round = 0; rank == probe.peer && round < probe.rounds; ++round) {
      pause.add();
      list.receive(0, message);
      list.wait_for_all();
      list.signal(0);
    }
  });
}

Programs shift(Probe probe) {
  return written(probe, [probe](Writer& list, uint32_t rank) {
    post_stream(list, probe, (rank + probe.ranks - probe.peer) % probe.ranks);
    send_stream(list, probe, (rank + probe.peer) % probe.ranks, 0);
  });
}

}  // namespace tutti::models
