// How the members of a new communicator find each other on the cards.
#include <functional>
#include <numeric>
#include <thread>

#include "hls/interface/limits.hpp"
#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

// Each keeps all of its parent's members, so that only the key tells the children apart.
using Constructor = std::function<void(MPI_Comm parent, MPI_Comm* child)>;

void with_group_of(MPI_Comm comm, const std::function<void(MPI_Group)>& use) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(comm, &group);
  use(group);
  MPI_Group_free(&group);
}

std::vector<Constructor> known_constructors() {
  return {
      MPI_Comm_dup,
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Comm_dup_with_info(parent, MPI_INFO_NULL, child);
      },
      [](MPI_Comm parent, MPI_Comm* child) { MPI_Comm_split(parent, 0, 0, child); },
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, child);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        with_group_of(parent, [&](MPI_Group group) { MPI_Comm_create(parent, group, child); });
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        const int size = size_of(parent);
        const int yes = 1;
        MPI_Comm ring = MPI_COMM_NULL;
        MPI_Cart_create(parent, 1, &size, &yes, 0, &ring);
        MPI_Cart_sub(ring, &yes, child);
        MPI_Comm_free(&ring);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        std::vector<int> degree_sums(size_of(parent));
        std::iota(degree_sums.begin(), degree_sums.end(), 1);
        const std::vector<int> edges(degree_sums.size());
        MPI_Graph_create(parent, size_of(parent), degree_sums.data(), edges.data(), 0, child);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        const int none = 0;
        MPI_Dist_graph_create(parent, 0, &none, &none, &none, &none, MPI_INFO_NULL, 0, child);
      },
      [](MPI_Comm parent, MPI_Comm* child) {
        const int none = 0;
        MPI_Dist_graph_create_adjacent(parent, 0, &none, &none, 0, &none, &none, MPI_INFO_NULL, 0,
                                       child);
      },
  };
}

std::vector<Constructor> unknown_constructors() {
  return {
      PMPI_Comm_dup,
      [](MPI_Comm parent, MPI_Comm* child) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup(parent, child, &request);
        for (int done = 0; done == 0;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      },
      [](MPI_Comm parent, MPI_Comm* child) { PMPI_Comm_split(parent, 0, 0, child); },
      [](MPI_Comm parent, MPI_Comm* child) {
        with_group_of(parent,
                      [&](MPI_Group group) { MPI_Comm_create_group(parent, group, 0, child); });
      },
  };
}

// Children and grandchildren, used in the opposite order to that of their making.
void check_families(const std::vector<Constructor>& constructors) {
  std::vector<MPI_Comm> comms;
  for (const Constructor& construct : constructors) {
    // Some ranks are left out of a sibling.
    MPI_Comm sibling = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank_in() == 0 ? MPI_UNDEFINED : 0, 0, &sibling);
    if (sibling != MPI_COMM_NULL) MPI_Comm_free(&sibling);
    MPI_Comm child = MPI_COMM_NULL;
    construct(MPI_COMM_WORLD, &child);
    construct(child, &comms.emplace_back());
    comms.push_back(duplicate(child));
    comms.push_back(child);
  }
  for (size_t index = comms.size(); index-- > 0;) check_allreduce(comms[index], {.seed = index});
  for (MPI_Comm& comm : comms) {
    check_broadcast(comm, 100, 1);
    MPI_Comm_free(&comm);
  }
}

const Scenario kKnownLineages("known_lineages", [] {
  check_families(known_constructors());
  check_all_collectives(MPI_COMM_WORLD);
  check_all_collectives(duplicate(MPI_COMM_SELF));
});

// The others take no part in making it, so it must not change the names of its siblings.
void check_child_of_two(int first) {
  if (rank_in() != first && rank_in() != first + 1) return;
  with_group_of(MPI_COMM_WORLD, [&](MPI_Group world) {
    const int ranks[] = {first, first + 1};
    MPI_Group pair = MPI_GROUP_NULL;
    MPI_Comm child = MPI_COMM_NULL;
    MPI_Group_incl(world, 2, ranks, &pair);
    MPI_Comm_create_group(MPI_COMM_WORLD, pair, 0, &child);
    check_allreduce(child, {});
    MPI_Comm_free(&child);
    MPI_Group_free(&pair);
  });
}

const Scenario kUnknownLineages("unknown_lineages", [] {
  check_families(unknown_constructors());
  for (int first = 0; first + 1 < size_of(); ++first) check_child_of_two(first);
  check_allreduce(duplicate(), {});
});

// Were their keys equal, one rank's first would pair with another's second.
const Scenario kTwins(
    "twins",
    [] {
      std::vector<Constructor> constructors = known_constructors();
      for (const Constructor& construct : unknown_constructors()) constructors.push_back(construct);
      for (const Constructor& construct : constructors) {
        MPI_Comm twins[2] = {};
        for (MPI_Comm& twin : twins) construct(MPI_COMM_WORLD, &twin);
        const auto use = [&](int index) {
          check_allreduce(twins[index], {.seed = static_cast<uint64_t>(index)});
        };
        std::jthread first(use, rank_in() % 2);
        sleep_milliseconds(10);
        use(1 - rank_in() % 2);
        first.join();
        for (MPI_Comm& twin : twins) MPI_Comm_free(&twin);
      }
    },
    MPI_THREAD_MULTIPLE);

// Two calls a rank fall back: the last communicator's, before and after a slot has come free.
const Scenario kOneTooMany("one_too_many", [] {
  std::vector<MPI_Comm> comms(hls::kGroupSlots + 1);
  uint64_t seed = 0;
  for (MPI_Comm& comm : comms) check_allreduce(comm = duplicate(), {.seed = ++seed});
  MPI_Comm_free(&comms.front());
  check_allreduce(comms.back(), {.seed = ++seed});
  comms.front() = duplicate();
  comms.pop_back();
  for (MPI_Comm comm : comms) check_allreduce(comm, {.seed = ++seed});
});

}  // namespace
}  // namespace tutti::test
