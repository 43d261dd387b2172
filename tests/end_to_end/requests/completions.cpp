// Requests of collectives in every routine that takes a request, among ordinary ones.
#include <algorithm>
#include <array>
#include <thread>

#include "tests/end_to_end/requests/trial.hpp"

namespace tutti::test {
namespace {

using enum Routine;

enum Slot : uint8_t { kNull, kNonblocking, kReceive, kPlan, kSend, kIdlePlan, kSlots };
using Requests = std::array<MPI_Request, kSlots>;
using Statuses = std::array<MPI_Status, kSlots>;
// Completes all the requests, each with its status.
using Way = std::function<void(Requests&, Statuses&)>;

void until(const std::function<void(int* flag)>& test) {
  for (int flag = 0; flag == 0; std::this_thread::yield()) test(&flag);
}

Way one_by_one(void (*complete)(MPI_Request*, MPI_Status*)) {
  return [=](Requests& requests, Statuses& statuses) {
    for (size_t slot = 0; slot < kSlots; ++slot) complete(&requests[slot], &statuses[slot]);
  };
}

// `take` gives some indices and their statuses, or MPI_UNDEFINED once none is active.
Way bit_by_bit(int (*take)(MPI_Request*, int* indices, MPI_Status*)) {
  return [=](Requests& requests, Statuses& statuses) {
    std::array<int, kSlots> times = {};
    std::array<int, kSlots> indices = {};
    Statuses found = {};
    for (int count = 0; count != MPI_UNDEFINED; std::this_thread::yield()) {
      count = take(requests.data(), indices.data(), found.data());
      for (int index = 0; index < count; ++index) {
        ++times.at(indices[index]);
        statuses[indices[index]] = found[index];
      }
    }
    expect(times == std::array{0, 1, 1, 1, 1, 0}, "each active request to complete once");
  };
}

std::vector<Way> ways() {
  return {
      one_by_one([](MPI_Request* request, MPI_Status* status) { MPI_Wait(request, status); }),
      one_by_one([](MPI_Request* request, MPI_Status* status) {
        until([&](int* flag) { MPI_Test(request, flag, status); });
      }),
      one_by_one([](MPI_Request* request, MPI_Status* status) {
        until([&](int* flag) { MPI_Request_get_status(*request, flag, status); });
        int flag = 0;
        MPI_Test(request, &flag, MPI_STATUS_IGNORE);
        expect(flag != 0, "a request to stay complete");
      }),
      [](Requests& requests, Statuses& statuses) {
        MPI_Waitall(kSlots, requests.data(), statuses.data());
      },
      [](Requests& requests, Statuses& statuses) {
        until([&](int* flag) { MPI_Testall(kSlots, requests.data(), flag, statuses.data()); });
      },
      bit_by_bit([](MPI_Request* requests, int* index, MPI_Status* status) {
        MPI_Waitany(kSlots, requests, index, status);
        return *index == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
      }),
      bit_by_bit([](MPI_Request* requests, int* index, MPI_Status* status) {
        int flag = 0;
        MPI_Testany(kSlots, requests, index, &flag, status);
        return flag != 0 && *index == MPI_UNDEFINED ? MPI_UNDEFINED : flag;
      }),
      bit_by_bit([](MPI_Request* requests, int* indices, MPI_Status* statuses) {
        int count = 0;
        MPI_Waitsome(kSlots, requests, &count, indices, statuses);
        expect(count != 0, "MPI_Waitsome to wait");
        return count;
      }),
      bit_by_bit([](MPI_Request* requests, int* indices, MPI_Status* statuses) {
        int count = 0;
        MPI_Testsome(kSlots, requests, &count, indices, statuses);
        return count;
      }),
#if MPI_VERSION * 100 + MPI_SUBVERSION >= 401
      [](Requests& requests, Statuses& statuses) {
        int index = 0;
        std::array<int, kSlots> indices = {};
        until([&](int* flag) {
          MPI_Request_get_status_any(1, &requests[kPlan], &index, flag, MPI_STATUS_IGNORE);
        });
        until([&](int* count) {
          MPI_Request_get_status_some(2, requests.data(), count, indices.data(), statuses.data());
        });
        expect(index == 0 && indices[0] == kNonblocking, "the indices of the collectives");
        until([&](int* flag) {
          MPI_Request_get_status_all(kSlots, requests.data(), flag, statuses.data());
        });
        MPI_Waitall(kSlots, requests.data(), MPI_STATUSES_IGNORE);
      },
#endif
  };
}

// While the others are held back, no routine finds a collective done, and none misses a message.
void expect_unfinished(MPI_Request first, MPI_Request second) {
  std::array requests = {first, second, MPI_REQUEST_NULL};
  int flag = 0;
  int index = 0;
  std::array<int, 3> indices = {};
  for (MPI_Request request : {first, second}) {
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    expect(flag == 0, "MPI_Test to fail");
    MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
    expect(flag == 0, "MPI_Request_get_status to fail");
  }
  MPI_Testall(3, requests.data(), &flag, MPI_STATUSES_IGNORE);
  expect(flag == 0, "MPI_Testall to fail");
  MPI_Testany(3, requests.data(), &index, &flag, MPI_STATUS_IGNORE);
  expect(flag == 0, "MPI_Testany to fail");
  MPI_Testsome(3, requests.data(), &flag, indices.data(), MPI_STATUSES_IGNORE);
  expect(flag == 0, "MPI_Testsome to fail");

  MPI_Isend(nullptr, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Waitany(3, requests.data(), &index, MPI_STATUS_IGNORE);
  MPI_Isend(nullptr, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Waitsome(3, requests.data(), &flag, indices.data(), MPI_STATUSES_IGNORE);
  expect(index == 2 && flag == 1 && indices[0] == 2, "the message alone to complete");
  expect(requests[0] == first && requests[1] == second, "the handles to be as they were");
}

void expect_empty(const MPI_Status& status) {
  int cancelled = 1;
  int count = 1;
  MPI_Test_cancelled(&status, &cancelled);
  MPI_Get_count(&status, MPI_INT, &count);
  expect(cancelled == 0 && count == 0, "an empty status");
}

void complete_in_every_way() {
  const int left = (rank_in() + size_of() - 1) % size_of();
  const int right = (rank_in() + 1) % size_of();
  Trial planned(kAllgather, MPI_COMM_WORLD, 20);
  Trial idle(kBcast, MPI_COMM_WORLD, 1);
  int message = -1;
  Requests requests = {};
  requests.fill(MPI_REQUEST_NULL);
  requests[kPlan] = planned.plan();
  requests[kIdlePlan] = idle.plan();
  MPI_Start(&requests[kIdlePlan]);
  wait_for(requests[kIdlePlan]);
  MPI_Recv_init(&message, 1, MPI_INT, left, 5, MPI_COMM_WORLD, &requests[kReceive]);
  const Requests inactive = requests;

  for (const Way& way : ways()) {
    Trial trial(kAllreduce, MPI_COMM_WORLD, 100);
    planned.refill();
    message = -1;
    const auto start = [&] {
      requests[kNonblocking] = trial.start();
      MPI_Startall(2, &requests[kReceive]);
    };
    hold_others_during([&] {
      start();
      expect_unfinished(requests[kNonblocking], requests[kPlan]);
    });
    if (rank_in() != 0) start();
    MPI_Isend(&right, 1, MPI_INT, right, 5, MPI_COMM_WORLD, &requests[kSend]);
    for (MPI_Request& request : requests) request = MPI_Request_f2c(MPI_Request_c2f(request));

    Statuses statuses = {};
    for (MPI_Status& status : statuses) MPI_Status_set_cancelled(&status, 1);
    way(requests, statuses);
    expect(requests == inactive, "the persistent requests alone to be left");
    expect(message == rank_in() && statuses[kReceive].MPI_SOURCE == left, "the message");
    expect_empty(statuses[kNonblocking]);
    expect_empty(statuses[kPlan]);
    trial.verify();
    planned.verify();
  }
  for (const Slot slot : {kReceive, kPlan, kIdlePlan}) MPI_Request_free(&requests[slot]);
  expect(std::ranges::count(requests, MPI_REQUEST_NULL) == kSlots, "all to be freed");
}

// As a profiler does that wraps these routines, and not the collectives.
void complete_through_the_host() {
  const std::vector<std::function<void(MPI_Request*, int*)>> routines = {
      [](MPI_Request* request, int*) { PMPI_Wait(request, MPI_STATUS_IGNORE); },
      [](MPI_Request* request, int*) { PMPI_Waitall(1, request, MPI_STATUSES_IGNORE); },
      [](MPI_Request* request, int* out) { PMPI_Waitany(1, request, out, MPI_STATUS_IGNORE); },
      [](MPI_Request* request, int* out) {
        PMPI_Waitsome(1, request, out, out + 1, MPI_STATUSES_IGNORE);
      },
      [](MPI_Request* request, int* out) { PMPI_Test(request, out, MPI_STATUS_IGNORE); },
      [](MPI_Request* request, int* out) { PMPI_Testall(1, request, out, MPI_STATUSES_IGNORE); },
      [](MPI_Request* request, int* out) {
        PMPI_Testany(1, request, out, out + 1, MPI_STATUS_IGNORE);
      },
      [](MPI_Request* request, int* out) {
        PMPI_Testsome(1, request, out, out + 1, MPI_STATUSES_IGNORE);
      }};
  for (const auto& routine : routines) {
    Trial trial(kAlltoall, MPI_COMM_WORLD, 300);
    std::array<int, 2> outputs = {};
    for (MPI_Request request = trial.start(); request != MPI_REQUEST_NULL;) {
      routine(&request, outputs.data());
    }
    trial.verify();
  }
  Trial trial(kAllreduce, MPI_COMM_WORLD, 300);
  MPI_Request plan = trial.plan();
  PMPI_Start(&plan);
  PMPI_Wait(&plan, MPI_STATUS_IGNORE);
  trial.verify();
  MPI_Request_free(&plan);
}

const Scenario kCompletions("completions", [] {
  complete_in_every_way();
  complete_through_the_host();
});

}  // namespace
}  // namespace tutti::test
