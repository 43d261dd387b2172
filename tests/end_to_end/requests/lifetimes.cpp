// Nonblocking collectives as a communicator's first calls, and as its last.
#include <deque>
#include <numeric>

#include "tests/end_to_end/requests/trial.hpp"

namespace tutti::test {
namespace {

using enum Routine;

// Each keeps all of its parent's members, so that only the name tells the children apart.
using Constructor = std::function<void(MPI_Comm parent, MPI_Comm* child)>;

MPI_Group group_of(MPI_Comm comm) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(comm, &group);
  return group;
}

void duplicate_without_blocking(MPI_Comm parent, MPI_Comm* child) {
  MPI_Request request = MPI_REQUEST_NULL;
  const auto start = [&] { MPI_Comm_idup(parent, child, &request); };
  hold_others_during(start);
  if (rank_in() != 0) start();
  wait_for(request);
}

void merge_halves(MPI_Comm parent, MPI_Comm* child) {
  const int side = rank_in(parent) == 0 ? 0 : 1;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Comm_split(parent, side, 0, &half);
  MPI_Intercomm_create(half, 0, parent, 1 - side, 0, &bridge);
  MPI_Intercomm_merge(bridge, side, child);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
}

std::vector<Constructor> constructors() {
  return {
      MPI_Comm_dup,
      duplicate_without_blocking,
      merge_halves,
      [](MPI_Comm parent, MPI_Comm* child) { MPI_Comm_split(parent, 0, 0, child); },
      [](MPI_Comm parent, MPI_Comm* child) { MPI_Comm_create(parent, group_of(parent), child); },
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Comm_create_group(parent, group_of(parent), 0, child);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        const int size = size_of(parent);
        const int periodic = 1;
        MPI_Cart_create(parent, 1, &size, &periodic, 0, child);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Comm stranger = MPI_COMM_NULL;
        PMPI_Comm_dup(parent, &stranger);
        MPI_Comm_dup(stranger, child);
        PMPI_Comm_free(&stranger);
      },
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup_with_info(parent, MPI_INFO_NULL, child, &request);
        wait_for(request);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Comm_create_from_group(group_of(parent), "tutti", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                                   child);
      },
#endif
  };
}

// Rank 0 starts on all of them before any other rank does, and in the opposite order.
void use_first(const std::vector<MPI_Comm>& comms, const std::function<void()>& meanwhile) {
  std::deque<Trial> trials;
  for (MPI_Comm comm : comms) {
    trials.emplace_back(kAllreduce, comm, 100, static_cast<int>(trials.size()));
  }
  std::vector<MPI_Request> requests;
  hold_others_during([&] {
    for (size_t index = trials.size(); index-- > 0;) requests.push_back(trials[index].start());
  });
  if (rank_in() != 0) {
    for (Trial& trial : trials) requests.push_back(trial.start());
  }
  meanwhile();
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  for (const Trial& trial : trials) trial.verify();
}

// Its handle is taken again at once, for another type.
void free_a_datatype_in_use(bool persistent) {
  constexpr int kCount = 1000;
  std::vector<int> values(2 * kCount, -1);
  if (rank_in() == 1) std::iota(values.begin(), values.end(), 0);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Datatype evens = MPI_DATATYPE_NULL;
  const auto start = [&] {
    MPI_Type_vector(kCount, 1, 2, MPI_INT, &evens);
    MPI_Type_commit(&evens);
    if (persistent) {
      PERSISTENT(Bcast)(values.data(), 1, evens, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    } else {
      MPI_Ibcast(values.data(), 1, evens, 1, MPI_COMM_WORLD, &request);
    }
    MPI_Type_free(&evens);
    MPI_Type_contiguous(3, MPI_CHAR, &evens);
    MPI_Type_commit(&evens);
    if (persistent) MPI_Start(&request);
  };
  if (!persistent) hold_others_during(start);
  if (persistent || rank_in() != 0) start();
  wait_for(request);
  for (int index = 0; index < 2 * kCount; ++index) {
    expect(values[index] == (index % 2 == 0 || rank_in() == 1 ? index : -1), "the even elements");
  }
  if (persistent) MPI_Request_free(&request);
  MPI_Type_free(&evens);
}

void start_after_the_communicator_is_freed() {
  MPI_Comm comm = duplicate();
  Trial trial(kScan, comm, 10);
  MPI_Request plan = trial.plan();
  MPI_Comm_free(&comm);
  MPI_Start(&plan);
  wait_for(plan);
  trial.verify();
  MPI_Request_free(&plan);
}

int use_while_it_goes(MPI_Comm comm, int /*key*/, void* /*attribute*/, void* /*state*/) {
  Trial trial(kAllgather, comm == MPI_COMM_SELF ? MPI_COMM_WORLD : comm, 10);
  wait_for(trial.start());
  trial.verify();
  return MPI_SUCCESS;
}

const Scenario kLifetimes("lifetimes", [] {
  for (const Constructor& construct : constructors()) {
    std::vector<MPI_Comm> family(3);
    construct(MPI_COMM_WORLD, &family[0]);
    construct(MPI_COMM_WORLD, &family[1]);
    duplicate_without_blocking(family[0], &family[2]);
    use_first(family, [&] {
      for (MPI_Comm& comm : family) MPI_Comm_free(&comm);
    });
  }
  free_a_datatype_in_use(false);
  free_a_datatype_in_use(true);
  start_after_the_communicator_is_freed();

  int key = MPI_KEYVAL_INVALID;
  MPI_Comm comm = duplicate();
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, use_while_it_goes, &key, nullptr);
  MPI_Comm_set_attr(comm, key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  MPI_Comm_free(&comm);
});

void add(void* in, void* in_out, int* count, MPI_Datatype* /*datatype*/) {
  for (int index = 0; index < *count; ++index) {
    static_cast<int*>(in_out)[index] += static_cast<int*>(in)[index];
  }
}

// Two calls a rank are not formed, and one has the user's operation.
const Scenario kLeftToHost("left_to_host", [] {
  std::vector<MPI_Comm> strangers(2);
  for (MPI_Comm& stranger : strangers) PMPI_Comm_dup(MPI_COMM_WORLD, &stranger);
  for (const bool is_named : {false, true}) {
    std::deque<Trial> trials;
    std::vector<MPI_Request> requests;
    for (MPI_Comm stranger : strangers) {
      if (is_named) MPI_Barrier(stranger);
      const auto start = [&] {
        requests.push_back(trials.emplace_back(kAllreduce, stranger, 10).start());
      };
      hold_others_during(start);
      if (rank_in() != 0) start();
    }
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    for (const Trial& trial : trials) trial.verify();
  }

  int sum = 1;
  MPI_Op operation = MPI_OP_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Op_create(add, 1, &operation);
  MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, operation, MPI_COMM_WORLD, &request);
  MPI_Op_free(&operation);
  wait_for(request);
  expect(sum == size_of(), "the user's sum");
});

// More than a card has slots for.
const Scenario kCrowd("crowd", [] {
  constexpr int kMany = 80;
  std::vector<MPI_Comm> comms(kMany);
  for (MPI_Comm& comm : comms) comm = duplicate();
  use_first(comms, [] {});

  std::deque<Trial> trials;
  std::vector<MPI_Request> plans;
  for (int seed = 0; seed < kMany; ++seed) {
    plans.push_back(trials.emplace_back(kBcast, MPI_COMM_WORLD, 5, seed).plan());
  }
  MPI_Startall(kMany, plans.data());
  MPI_Waitall(kMany, plans.data(), MPI_STATUSES_IGNORE);
  for (const Trial& trial : trials) trial.verify();
});

}  // namespace
}  // namespace tutti::test
