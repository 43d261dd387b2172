// Sizes, orders of calls, and ranks that are early or late.
#include <atomic>
#include <chrono>
#include <functional>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

ReductionCase integers(int count, bool in_place = false) {
  return {MPI_INT, hls::ElementType::kI32, hls::Operation::kSum, count, in_place};
}

// Around a word, a frame and a progress report of the card.
const Scenario kBoundaries("boundaries", [] {
  for (int root = 0; root < size_of(); ++root) {
    for (const int bytes : {0, 1, 63, 64, 65, 2047, 2048, 2049, 16383, 16384, 16385}) {
      check_broadcast(MPI_COMM_WORLD, bytes, root);
    }
    for (const int count : {0, 1, 15, 16, 17, 511, 512, 513, 4095, 4096, 4097}) {
      check_reduce(MPI_COMM_WORLD, integers(count, (count + root) % 2 == 0), root);
      if (root < 2) check_allreduce(MPI_COMM_WORLD, integers(count, (count + root) % 2 == 1));
    }
  }
});

// Several times around any staging ring, where MPI_IN_PLACE could be lost in a later segment.
const Scenario kLongMessages("long_messages", [] {
  constexpr int kCount = (3 << 18) + 5;
  check_broadcast(MPI_COMM_WORLD, kCount * 4 - 1, size_of() / 2);
  check_reduce(MPI_COMM_WORLD, integers(kCount, /*in_place=*/true), size_of() - 1);
  check_allreduce(MPI_COMM_WORLD, integers(kCount, /*in_place=*/true));
  check_allreduce(MPI_COMM_WORLD, {.count = kCount / 4});
});

// More bytes than an int can count; and more elements too, where the host MPI has the routine.
const Scenario kHugeAllreduce("huge_allreduce", [] {
  constexpr size_t kBytes = (size_t{1} << 31U) + 6;
  const auto value = [](size_t index, int rank) {
    return static_cast<uint8_t>(index % 251 >> rank);
  };
  std::vector<uint8_t> bytes(kBytes);
  for (size_t index = 0; index < kBytes; ++index) bytes[index] = value(index, rank_in());
#if MPI_VERSION >= 4
  MPI_Allreduce_c(MPI_IN_PLACE, bytes.data(), kBytes, MPI_UINT8_T, MPI_BXOR, MPI_COMM_WORLD);
#else
  MPI_Allreduce(MPI_IN_PLACE, bytes.data(), kBytes / 2, MPI_UINT16_T, MPI_BXOR, MPI_COMM_WORLD);
#endif
  for (size_t index = 0; index < kBytes; ++index) {
    if (bytes[index] != (value(index, 0) ^ value(index, 1))) expect(false, "both ranks' bits");
  }
});

const Scenario kEveryPair("every_pair", [] {
  uint64_t seed = 0;
  const auto root = [&] { return static_cast<int>(seed % size_of()); };
  std::vector<std::function<void()>> calls = {[] { MPI_Barrier(MPI_COMM_WORLD); }};
  for (const int count : {0, 2, 600}) {
    calls.emplace_back([&, count] { check_broadcast(MPI_COMM_WORLD, count * 8, root(), seed); });
    calls.emplace_back(
        [&, count] { check_reduce(MPI_COMM_WORLD, {.count = count, .seed = seed}, root()); });
    calls.emplace_back(
        [&, count] { check_allreduce(MPI_COMM_WORLD, {.count = count, .seed = seed}); });
  }
  for (const auto& first : calls) {
    for (const auto& second : calls) {
      ++seed;
      first();
      ++seed;
      second();
    }
  }
});

void take_turns_being_late(int milliseconds) {
  for (int late = 0; late < size_of(); ++late) {
    if (rank_in() == late) sleep_milliseconds(milliseconds);
    check_all_collectives(MPI_COMM_WORLD, late);
    check_allreduce(MPI_COMM_WORLD, {.count = 20000});
  }
}

const Scenario kPromptRanks("prompt_ranks", [] { take_turns_being_late(0); });
const Scenario kLateRanks("late_ranks", [] { take_turns_being_late(30); });

// The root returns early, and waits outside Tutti for a rank that still needs the cards.
const Scenario kReplyAfterBroadcast("reply_after_broadcast", [] {
  check_broadcast(MPI_COMM_WORLD, 8, 0);
  if (rank_in() == 0) MPI_Recv(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank_in() == 1) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
});

// The others run ahead by more than a queue holds.
const Scenario kSlowReceiver("slow_receiver", [] {
  for (const int count : {1, 200}) {
    if (rank_in() == size_of() - 1) sleep_milliseconds(100);
    for (uint64_t seed = 0; seed < 50; ++seed) check_broadcast(MPI_COMM_WORLD, count * 8, 0, seed);
    if (rank_in() == 0) sleep_milliseconds(100);
    for (uint64_t seed = 0; seed < 50; ++seed) {
      check_reduce(MPI_COMM_WORLD, {.count = count, .seed = seed}, 0);
    }
  }
});

const Scenario kBarrierHolds("barrier_holds", [] {
  // One clock for all processes of a host.
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  for (int late = 0; late < size_of(); ++late) {
    if (rank_in() == late) sleep_milliseconds(30);
    long long entered = now();
    MPI_Barrier(MPI_COMM_WORLD);
    const long long left = now();
    PMPI_Bcast(&entered, 1, MPI_LONG_LONG, late, MPI_COMM_WORLD);
    expect(left >= entered, "no rank to leave before the last has entered");
  }
});

// All ranks but one reach MPI_Finalize before that one has made its last calls.
const Scenario kEarlyLeavers("early_leavers", [] {
  MPI_Comm freed = duplicate();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Barrier(freed);
  if (rank_in() == 1) sleep_milliseconds(300);
  check_reduce(freed, {}, 1);
  MPI_Comm_free(&freed);
  check_reduce(MPI_COMM_WORLD, {}, 1);
  check_broadcast(MPI_COMM_WORLD, 8, 0);
});

// The send cannot finish unless its receiver makes progress while it waits in the barrier. A
// message that nobody has asked for yet must not get in the way.
const Scenario kPendingReceive("pending_receive", [] {
  constexpr int kBytes = 4 << 20;
  const Bytes sent = random_bytes(kBytes, 1);
  Bytes received(kBytes);
  MPI_Barrier(MPI_COMM_WORLD);
  for (const int stray_tag : {1, 32767}) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank_in() == 0)
      MPI_Irecv(received.data(), kBytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    if (rank_in() == 1) {
      MPI_Send(nullptr, 0, MPI_BYTE, 0, stray_tag, MPI_COMM_WORLD);
      sleep_milliseconds(50);
      MPI_Ssend(sent.data(), kBytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank_in() != 0) continue;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Recv(nullptr, 0, MPI_BYTE, 1, stray_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(received == sent, "the message to arrive");
  }
});

// The same, but the receiver only makes calls that return at once. It watches shared memory, since
// any other MPI call would make the progress itself.
const Scenario kShortWaits("short_waits", [] {
  int* flag = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Aint bytes = sizeof(int);
  int unit = sizeof(int);
  MPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&flag),
                          &window);
  *flag = 0;
  MPI_Win_shared_query(window, 0, &bytes, &unit, static_cast<void*>(&flag));
  const std::atomic_ref sent(*flag);
  MPI_Barrier(MPI_COMM_SELF);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in() == 0) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(nullptr, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    for (int round = 0; round < 10'000 && sent == 0; ++round) {
      sleep_milliseconds(2);
      check_broadcast(MPI_COMM_SELF, 8, 0);
    }
    expect(sent == 1, "the send to finish");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (rank_in() == 1) {
    sleep_milliseconds(200);
    MPI_Ssend(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    sent = 1;
  }
  MPI_Win_free(&window);
});

const Scenario kEachOnce("each_once", [] { check_all_collectives(MPI_COMM_WORLD); });

}  // namespace
}  // namespace tutti::test
