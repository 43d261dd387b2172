// The ways to make, share and free communicators.
#include <array>
#include <filesystem>
#include <thread>

#include "hls/interface/limits.hpp"
#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

MPI_Comm split(int colour, int key, MPI_Comm parent = MPI_COMM_WORLD) {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(parent, colour, key, &part);
  return part;
}

void check_and_free(MPI_Comm comm, uint64_t seed) {
  if (comm == MPI_COMM_NULL) return;
  check_all_collectives(comm, seed);
  MPI_Comm_free(&comm);
}

const Scenario kCommunicators("communicators", [] {
  const int rank = rank_in();
  check_all_collectives(MPI_COMM_SELF);
  check_all_collectives(MPI_COMM_WORLD);
  check_and_free(duplicate(), 1);
  check_and_free(split(0, -rank), 2);
  check_and_free(split(0, rank * 5 % 7), 3);
  check_and_free(split(rank % 2, rank), 4);
  check_and_free(split(rank == 0 ? MPI_UNDEFINED : 0, rank), 5);
  check_and_free(split(rank, 0), 6);

  // A duplicate has a group of its own, which outlives the original's.
  MPI_Comm original = split(rank / 3, -rank);
  check_all_collectives(original, 7);
  MPI_Comm copy = duplicate(original);
  MPI_Comm_free(&original);
  check_and_free(copy, 8);

  int sides[2] = {};
  const int periodic[2] = {1, 0};
  MPI_Dims_create(size_of(), 2, sides);
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, periodic, /*reorder=*/1, &grid);
  for (const std::array<int, 2> kept : {std::array{1, 0}, std::array{0, 1}}) {
    MPI_Comm line = MPI_COMM_NULL;
    MPI_Cart_sub(grid, kept.data(), &line);
    check_and_free(line, 9);
  }
  check_and_free(grid, 10);
});

// Each ends on a call that returns early on some ranks.
const Scenario kSlotReuse("slot_reuse", [] {
  for (uint64_t round = 0; round < 135; ++round) {
    MPI_Comm comm = split(rank_in() < static_cast<int>(round % size_of()), rank_in());
    check_allreduce(comm, {.seed = round});
    check_broadcast(comm, 8, 0, round);
    MPI_Comm_free(&comm);
  }
});

// The host MPI gives the handle of a freed communicator to the next, which has other members.
const Scenario kHandleReuse("handle_reuse", [] {
  for (uint64_t round = 0; round < 24; ++round) {
    MPI_Comm comm = split(rank_in() < static_cast<int>(round % size_of()), -rank_in());
    check_allreduce(comm, {.seed = round});
    (round % 4 < 2 ? PMPI_Comm_free : MPI_Comm_free)(&comm);
  }
});

// Rank 0 alone runs out, ten communicators before the end: 70 calls a rank fall back.
const Scenario kSlotsRunOut("slots_run_out", [] {
  constexpr uint32_t kHeldByRankZero = 10;
  std::vector<MPI_Comm> held;
  for (uint32_t index = 0; index < kHeldByRankZero && rank_in() == 0; ++index) {
    MPI_Barrier(held.emplace_back(duplicate(MPI_COMM_SELF)));
  }
  std::vector<MPI_Comm> live;
  for (uint64_t index = 0; index < hls::kGroupSlots; ++index) {
    check_all_collectives(live.emplace_back(duplicate()), index);
  }
  // The slots that the others opened in vain are free again.
  MPI_Comm others = split(rank_in() == 0 ? MPI_UNDEFINED : 0, 0);
  check_and_free(others, 0);
  // So is that of a communicator whose last call has only just been posted.
  check_broadcast(live.front(), 8, 0);
  MPI_Comm_free(&live.front());
  check_and_free(duplicate(), 0);
});

// Three calls a rank fall back.
const Scenario kIntercommunicator("intercommunicator", [] {
  const int side = rank_in() % 2;
  MPI_Comm half = split(side, 0);
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 0, &bridge);
  MPI_Barrier(bridge);

  const int root = side == 1 ? 0 : rank_in(half) == 0 ? MPI_ROOT : MPI_PROC_NULL;
  int value = root == MPI_ROOT ? 42 : 0;
  MPI_Bcast(&value, 1, MPI_INT, root, bridge);
  expect(side == 0 || value == 42, "the other side's value");
  const int one = 1;
  MPI_Allreduce(&one, &value, 1, MPI_INT, MPI_SUM, bridge);
  expect(value == size_of() - size_of(half), "the other side's size");

  MPI_Comm merged = MPI_COMM_NULL;
  MPI_Intercomm_merge(bridge, side, &merged);
  check_and_free(merged, 0);
});

// The child has no card: seven calls a rank fall back.
const Scenario kSpawn("spawn", [] {
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Comm_get_parent(&bridge);
  const bool is_child = bridge != MPI_COMM_NULL;
  if (!is_child) {
    char name[] = "spawn";
    char* arguments[] = {name, nullptr};
    MPI_Comm_spawn(std::filesystem::canonical("/proc/self/exe").c_str(), arguments, 1,
                   MPI_INFO_NULL, 0, MPI_COMM_WORLD, &bridge, MPI_ERRCODES_IGNORE);
  }
  MPI_Comm merged = MPI_COMM_NULL;
  MPI_Intercomm_merge(bridge, is_child, &merged);
  check_and_free(merged, 0);
  check_all_collectives(MPI_COMM_WORLD);
  MPI_Comm_disconnect(&bridge);
});

void call_on_deletion(MPI_Comm comm, MPI_Comm_delete_attr_function* callback) {
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callback, &key, nullptr);
  MPI_Comm_set_attr(comm, key, nullptr);
}

int use_dying_communicator(MPI_Comm comm, int /*key*/, void* /*value*/, void* /*state*/) {
  check_all_collectives(comm);
  return MPI_SUCCESS;
}

int use_world(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) {
  check_all_collectives(MPI_COMM_WORLD);
  check_and_free(duplicate(), 1);
  return MPI_SUCCESS;
}

// 70 + 1 + 3 barriers a rank, of which the last three come during MPI_Finalize.
const Scenario kCallbacks("callbacks", [] {
  for (int round = 0; round < 70; ++round) {
    MPI_Comm comm = duplicate();
    // Once, the program's attribute is older than Tutti's on some ranks and younger on others.
    const bool early = round > 0 || rank_in() % 2 == 0;
    if (early) call_on_deletion(comm, use_dying_communicator);
    if (round == 0) MPI_Barrier(comm);
    if (!early) call_on_deletion(comm, use_dying_communicator);
    MPI_Comm_free(&comm);
  }
  call_on_deletion(MPI_COMM_SELF, use_dying_communicator);
  call_on_deletion(MPI_COMM_SELF, use_world);
});

const Scenario kThreads(
    "threads",
    [] {
      constexpr int kThreadCount = 3;
      std::vector<MPI_Comm> parents(kThreadCount);
      for (MPI_Comm& parent : parents) parent = duplicate();
      std::vector<std::jthread> threads;
      for (int started = 0; started < kThreadCount; ++started) {
        const int index = rank_in() % 2 == 0 ? started : kThreadCount - 1 - started;
        threads.emplace_back([index, parent = parents[index]] {
          for (uint64_t round = 0; round < 10; ++round) {
            check_all_collectives(parent, round * kThreadCount + index);
            check_and_free(duplicate(parent), round);
          }
        });
        sleep_milliseconds(20);
      }
    },
    MPI_THREAD_MULTIPLE);

// With no slot left, rank 0 needs one while a call of its other thread is still on the card. The
// others make that call later. One call a rank falls back.
const Scenario kThreadsWithoutSlots(
    "threads_without_slots",
    [] {
      std::vector<MPI_Comm> held(hls::kGroupSlots);
      for (MPI_Comm& comm : held) MPI_Barrier(comm = duplicate());
      const auto reduce = [&] { check_reduce(held.front(), {}, 1); };
      std::jthread other;
      if (rank_in() == 0) {
        other = std::jthread(reduce);
        sleep_milliseconds(200);
      }
      MPI_Barrier(MPI_COMM_WORLD);
      if (rank_in() != 0) reduce();
    },
    MPI_THREAD_MULTIPLE);

}  // namespace
}  // namespace tutti::test
