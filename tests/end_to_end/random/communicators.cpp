#include "tests/end_to_end/random/communicators.hpp"

#include <algorithm>
#include <array>

#include "tests/end_to_end/random/failure.hpp"

namespace tutti::tester {
namespace {

// Above the tags of the tester's own messages.
constexpr int kTag = 32766;

// Some of the parent's members, in any order.
class Subgroup {
 public:
  Subgroup(const Communicator& parent, Random& random) {
    std::vector<int> ranks = random.permutation(parent.size);
    ranks.resize(parent.size - random.below(parent.size) / 2);
    has_me = std::ranges::count(ranks, parent.rank) > 0;
    MPI_Group all{};
    MPI_Comm_group(parent.handle, &all);
    MPI_Group_incl(all, static_cast<int>(ranks.size()), ranks.data(), &group);
    MPI_Group_free(&all);
  }
  Subgroup(const Subgroup&) = delete;
  Subgroup& operator=(const Subgroup&) = delete;
  ~Subgroup() { MPI_Group_free(&group); }

  MPI_Group group{};
  bool has_me;
};

void split(const Communicator& parent, Random& random, MPI_Comm* child) {
  const int colours = random.among({1, 1, 2, 3});
  const int key = random.permutation(parent.size)[parent.rank];
  Random own(mix(random.bits(), parent.rank));
  MPI_Comm_split(parent.handle, own.one_in(12) ? MPI_UNDEFINED : own.below(colours), key, child);
}

void grid(const Communicator& parent, Random& /*random*/, MPI_Comm* child) {
  std::array<int, 2> sides{};
  MPI_Dims_create(parent.size, 2, sides.data());
  const std::array periodic = {1, 0};
  MPI_Cart_create(parent.handle, 2, sides.data(), periodic.data(), 1, child);
}

void grid_line(const Communicator& parent, Random& random, MPI_Comm* child) {
  MPI_Comm whole{};
  grid(parent, random, &whole);
  std::array<int, 2> kept{};
  kept[random.below(2)] = 1;
  MPI_Cart_sub(whole, kept.data(), child);
  MPI_Comm_free(&whole);
}

void graph(const Communicator& parent, Random& random, MPI_Comm* child) {
  std::vector<int> ends(parent.size);
  std::iota(ends.begin(), ends.end(), 1);
  const std::vector<int> edges = random.permutation(parent.size);
  MPI_Graph_create(parent.handle, parent.size, ends.data(), edges.data(), 0, child);
}

void distributed_graph(const Communicator& parent, Random& random, MPI_Comm* child) {
  const int one = 1;
  const int next = (parent.rank + 1) % parent.size;
  const int last = (parent.rank + parent.size - 1) % parent.size;
  if (random.one_in(2)) {
    MPI_Dist_graph_create(parent.handle, 1, &parent.rank, &one, &next, &one, MPI_INFO_NULL, 0,
                          child);
  } else {
    MPI_Dist_graph_create_adjacent(parent.handle, 1, &last, &one, 1, &next, &one, MPI_INFO_NULL, 0,
                                   child);
  }
}

void merge(const Communicator& parent, Random& random, MPI_Comm* child) {
  if (parent.size == 1) return void(MPI_Comm_dup(parent.handle, child));
  const int side = parent.rank % 2;
  MPI_Comm half{};
  MPI_Comm_split(parent.handle, side, 0, &half);
  MPI_Comm bridge{};
  MPI_Intercomm_create(half, 0, parent.handle, 1 - side, kTag, &bridge);
  MPI_Intercomm_merge(bridge, side == random.below(2) ? 1 : 0, child);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
}

void duplicate_later(const Communicator& parent, [[maybe_unused]] Random& random, MPI_Comm* child) {
  MPI_Request request = MPI_REQUEST_NULL;
#if MPI_VERSION >= 4
  if (random.one_in(2)) MPI_Comm_idup_with_info(parent.handle, MPI_INFO_NULL, child, &request);
#endif
  if (request == MPI_REQUEST_NULL) MPI_Comm_idup(parent.handle, child, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

struct Constructor {
  const char* name;
  void (*make)(const Communicator& parent, Random& random, MPI_Comm* child);
};

constexpr auto kConstructors = std::to_array<Constructor>({
    {"dup", [](auto& parent, auto&, auto* child) { MPI_Comm_dup(parent.handle, child); }},
    {"dup_with_info",
     [](auto& parent, auto&, auto* child) {
       MPI_Comm_dup_with_info(parent.handle, MPI_INFO_NULL, child);
     }},
    {"idup", duplicate_later},
    // As a tool would, unseen by any other layer.
    {"PMPI dup", [](auto& parent, auto&, auto* child) { PMPI_Comm_dup(parent.handle, child); }},
    {"split", split},
    {"split", split},
    {"split_type",
     [](auto& parent, auto&, auto* child) {
       MPI_Comm_split_type(parent.handle, MPI_COMM_TYPE_SHARED, -parent.rank, MPI_INFO_NULL, child);
     }},
    {"create",
     [](auto& parent, auto& random, auto* child) {
       MPI_Comm_create(parent.handle, Subgroup(parent, random).group, child);
     }},
    {"create_group",
     [](auto& parent, auto& random, auto* child) {
       const Subgroup some(parent, random);
       if (some.has_me) MPI_Comm_create_group(parent.handle, some.group, kTag, child);
     }},
    {"cart_create", grid},
    {"cart_sub", grid_line},
    {"graph_create", graph},
    {"dist_graph_create", distributed_graph},
    {"intercomm_merge", merge},
});

}  // namespace

Communicator::Communicator(MPI_Comm made, std::string how) : handle(made), origin(std::move(how)) {
  if (handle == MPI_COMM_NULL) return;
  MPI_Comm_rank(handle, &rank);
  MPI_Comm_size(handle, &size);
  std::array<MPI_Group, 2> groups{};
  MPI_Comm_group(handle, groups.data());
  MPI_Comm_group(MPI_COMM_WORLD, &groups[1]);
  const int first = 0;
  MPI_Group_translate_ranks(groups[0], 1, &first, groups[1], &first_world_rank);
  for (MPI_Group& group : groups) MPI_Group_free(&group);
}

Communicator random_child(const Communicator& parent, uint64_t seed, const std::string& label) {
  Random random(seed);
  const Constructor& constructor = kConstructors[random.below(kConstructors.size())];
  const std::string origin = constructor.name + (" of " + parent.origin.substr(0, 60));
  now_at(label + ", " + origin);
  MPI_Comm child = MPI_COMM_NULL;
  constructor.make(parent, random, &child);
  return {child, origin};
}

}  // namespace tutti::tester
