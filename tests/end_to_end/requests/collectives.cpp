// Nonblocking and persistent collectives: their results, their order and their progress.
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <numeric>
#include <thread>

#include "tests/end_to_end/requests/trial.hpp"

namespace tutti::test {
namespace {

using enum Routine;

// Longer than any path's buffers hold.
constexpr int kLongCount = 300'000;

std::deque<Trial> one_of_each(MPI_Comm comm, int count) {
  std::deque<Trial> trials;
  for (int index = 0; index < kRoutines; ++index) {
    trials.emplace_back(static_cast<Routine>(index), comm, count, index + count);
  }
  return trials;
}

// All are under way at once, around a blocking call, and are waited for last first.
void run_every_collective(MPI_Comm comm) {
  for (const int count : {0, 1, 2500}) {
    std::deque<Trial> trials = one_of_each(comm, count);
    std::vector<MPI_Request> requests;
    for (Trial& trial : trials) {
      requests.push_back(trial.start());
      if (requests.size() == 5) check_allreduce(comm, {});
    }
    for (size_t index = trials.size(); index-- > 0;) {
      wait_for(requests[index]);
      trials[index].verify();
    }
  }
}

// Each rank starts them in an order of its own.
void run_every_plan(MPI_Comm comm, int count) {
  std::deque<Trial> trials = one_of_each(comm, count);
  std::vector<MPI_Request> plans;
  for (Trial& trial : trials) plans.push_back(trial.plan());
  std::rotate(plans.begin(), plans.begin() + rank_in() * 5 % kRoutines, plans.end());
  for (int round = 0; round < 3; ++round) {
    for (Trial& trial : trials) trial.refill();
    const std::vector<MPI_Request> before = plans;
    if (round == rank_in() % 2) {
      MPI_Startall(kRoutines, plans.data());
    } else {
      for (size_t index = plans.size(); index-- > 0;) MPI_Start(&plans[index]);
    }
    MPI_Waitall(kRoutines, plans.data(), MPI_STATUSES_IGNORE);
    expect(plans == before, "persistent requests to keep their handles");
    for (const Trial& trial : trials) trial.verify();
  }
  for (MPI_Request& plan : plans) MPI_Request_free(&plan);
}

const Scenario kEveryCollective("every_collective", [] {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank_in(), &reversed);
  run_every_collective(MPI_COMM_WORLD);
  run_every_collective(reversed);
  run_every_plan(MPI_COMM_WORLD, 3);
  run_every_plan(reversed, 1500);
});

// Rank 0 sits in a receive that its peer satisfies only once the collective is done.
void finish_during_a_receive(Routine routine, bool persistent) {
  Trial trial(routine, MPI_COMM_WORLD, kLongCount);
  MPI_Request request = persistent ? trial.plan() : trial.start();
  if (persistent) MPI_Start(&request);
  if (rank_in() == 0) await_rank(1);
  wait_for(request);
  if (rank_in() == 1) signal_rank(0);
  trial.verify();
  if (persistent) MPI_Request_free(&request);
}

// The converse: a peer is held up in a send until rank 0, which waits, moves the host MPI along.
void receive_during_a_wait() {
  std::vector<int> message(kLongCount, rank_in());
  MPI_Request receive = MPI_REQUEST_NULL;
  if (rank_in() == 0)
    MPI_Irecv(message.data(), kLongCount, MPI_INT, 1, 0, MPI_COMM_WORLD, &receive);
  if (rank_in() == 1) MPI_Ssend(message.data(), kLongCount, MPI_INT, 0, 0, MPI_COMM_WORLD);
  Trial barrier(kBarrier, MPI_COMM_WORLD, 0);
  wait_for(barrier.start());
  wait_for(receive);
  if (rank_in() == 0) expect(message.back() == 1, "the message");
}

// Rank 0 makes no MPI call until a file tells it that rank 1 has the result.
void finish_for_others_during_a_sleep() {
  constexpr const char* kSign = "finished";
  Trial trial(kAllreduce, MPI_COMM_WORLD, kLongCount);
  MPI_Request request = MPI_REQUEST_NULL;
  hold_others_during([&] { request = trial.start(); });
  if (rank_in() == 0) {
    for (int naps = 0; unlink(kSign) != 0; ++naps) {
      expect(naps < 10'000, "the collective to finish without this rank's calls");
      sleep_milliseconds(10);
    }
  } else {
    request = trial.start();
  }
  wait_for(request);
  if (rank_in() == 1) std::ofstream{kSign};
  trial.verify();
}

// Every rank sleeps, and its first test succeeds. One test alone cannot move so much data.
void finish_while_all_sleep() {
  int all_done = 0;
  for (int nap = 50; all_done == 0; nap *= 3) {
    expect(nap < 100'000, "the collective to finish during a sleep");
    Trial trial(kAllreduce, MPI_COMM_WORLD, kLongCount / 10);
    MPI_Request request = trial.start();
    sleep_milliseconds(nap);
    MPI_Test(&request, &all_done, MPI_STATUS_IGNORE);
    wait_for(request);
    trial.verify();
    MPI_Allreduce(MPI_IN_PLACE, &all_done, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  }
}

const Scenario kProgress("progress", [] {
  finish_during_a_receive(kAllreduce, false);
  finish_during_a_receive(kBcast, true);
  receive_during_a_wait();
  finish_for_others_during_a_sleep();
  finish_while_all_sleep();
});

// Each thread has a communicator, starts a plan and a nonblocking call, and hands the second to a
// thread of its own to wait for.
void run_thread(MPI_Comm comm, int seed) {
  Trial planned(kAllgather, comm, 10, seed);
  MPI_Request plan = planned.plan();
  for (int round = 0; round < kRoutines; ++round) {
    Trial trial(static_cast<Routine>((round + seed) % kRoutines), comm, 50 * round, seed);
    planned.refill();
    MPI_Start(&plan);
    MPI_Request request = trial.start();
    std::jthread waiter([&] {
      if (round % 2 == 0) return wait_for(request);
      expect(PMPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS, "the host's wait to succeed");
    });
    for (int done = 0; done == 0; std::this_thread::yield()) {
      MPI_Test(&plan, &done, MPI_STATUS_IGNORE);
    }
    waiter.join();
    trial.verify();
    planned.verify();
  }
  MPI_Request_free(&plan);
}

const Scenario kThreads(
    "threads",
    [] {
      const std::vector<MPI_Comm> comms = {duplicate(), duplicate(), duplicate()};
      std::vector<std::jthread> threads;
      for (int turn = 0; turn < 3; ++turn) {
        const int index = (turn + rank_in()) % 3;
        threads.emplace_back(run_thread, comms[index], index);
      }
    },
    MPI_THREAD_MULTIPLE);

}  // namespace
}  // namespace tutti::test
