// Receive counts that are larger than what is sent. The standard forbids them, but both host MPIs
// allow them and programs rely on that.
#include <algorithm>
#include <numeric>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

constexpr int kUntouched = -1;

// A block from one rank to another has `sent` integers, and room for more.
class Blocks {
 public:
  explicit Blocks(int integers) : sent(integers), room(2 * integers + 3) {
    for (int rank = 0; rank < size_of(); ++rank) {
      sent_counts.push_back(sent);
      sent_places.push_back(rank * sent);
      rooms.push_back(room);
      room_places.push_back(rank * room);
    }
    source.resize(static_cast<size_t>(sent) * size_of());
    std::iota(source.begin(), source.end(), first_of(rank_in(), 0));
  }

  int* fresh_destination() {
    destination_.assign(static_cast<size_t>(room) * size_of(), kUntouched);
    return destination_.data();
  }

  // Block `index` of the destination has block `block` of rank `from`'s source, and no more.
  void expect_block(int index, int from, int block, Where where = Where::current()) const {
    std::vector<int> expected(static_cast<size_t>(room), kUntouched);
    std::iota(expected.begin(), expected.begin() + sent, first_of(from, block));
    expect(std::equal(expected.begin(), expected.end(), destination_.begin() + room_places[index]),
           "what was sent, and the surplus untouched", where);
  }
  void expect_from_all(int block, Where where = Where::current()) const {
    for (int rank = 0; rank < size_of(); ++rank) expect_block(rank, rank, block, where);
  }

  int sent;
  int room;
  std::vector<int> source, sent_counts, sent_places, rooms, room_places;

 private:
  int first_of(int rank, int block) const { return (rank * size_of() + block) * sent; }

  std::vector<int> destination_;
};

template <class Check>
void for_each_size(const Check& check) {
  for (const int integers : {0, 2, 700, 70'000}) {
    Blocks blocks(integers);
    check(blocks, integers % size_of());
  }
}

// Each receiver can tell from its own block.
const Scenario kInGathers("surplus_in_gathers", [] {
  for_each_size([](Blocks& it, int root) {
    MPI_Comm world = MPI_COMM_WORLD;
    const int* own = it.source.data();
    MPI_Gather(own, it.sent, MPI_INT, it.fresh_destination(), it.room, MPI_INT, root, world);
    if (rank_in() == root) it.expect_from_all(0);
    MPI_Allgather(own, it.sent, MPI_INT, it.fresh_destination(), it.room, MPI_INT, world);
    it.expect_from_all(0);
    MPI_Allgatherv(own, it.sent, MPI_INT, it.fresh_destination(), it.rooms.data(),
                   it.room_places.data(), MPI_INT, world);
    it.expect_from_all(0);
    // Open MPI refuses this one.
    if (kIsOpenMpi) return;
    MPI_Alltoall(own, it.sent, MPI_INT, it.fresh_destination(), it.room, MPI_INT, world);
    it.expect_from_all(rank_in());
  });
});

const Scenario kInVForms("surplus_in_v_forms", [] {
  for_each_size([](Blocks& it, int root) {
    MPI_Comm world = MPI_COMM_WORLD;
    const int* own = it.source.data();
    MPI_Scatterv(own, it.sent_counts.data(), it.sent_places.data(), MPI_INT, it.fresh_destination(),
                 it.room, MPI_INT, root, world);
    it.expect_block(0, root, rank_in());
    MPI_Gatherv(own, it.sent, MPI_INT, it.fresh_destination(), it.rooms.data(),
                it.room_places.data(), MPI_INT, root, world);
    if (rank_in() == root) it.expect_from_all(0);
    if (kIsOpenMpi) it.rooms[rank_in()] = it.sent;
    MPI_Alltoallv(own, it.sent_counts.data(), it.sent_places.data(), MPI_INT,
                  it.fresh_destination(), it.rooms.data(), it.room_places.data(), MPI_INT, world);
    it.expect_from_all(rank_in());
  });
});

void scatter_and_broadcast(Blocks& it, int root) {
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Scatter(it.source.data(), it.sent, MPI_INT, it.fresh_destination(), it.room, MPI_INT, root,
              world);
  it.expect_block(0, root, rank_in());
  if (rank_in() == root) {
    MPI_Bcast(it.source.data(), it.sent, MPI_INT, root, world);
  } else {
    MPI_Bcast(it.fresh_destination(), it.room, MPI_INT, root, world);
    it.expect_block(0, root, 0);
  }
}

const Scenario kFromTheRoot("surplus_from_the_root", [] {
  for_each_size([](Blocks& it, int root) {
    if (it.sent != 0) scatter_and_broadcast(it, root);
  });
});

// Not for the fabric, where such a root sends no message.
const Scenario kFromAnEmptyRoot("surplus_from_an_empty_root", [] {
  Blocks empty(0);
  scatter_and_broadcast(empty, 0);
});

}  // namespace
}  // namespace tutti::test
