// All-to-all, allgather, gather and scatter, in their plain, v and w forms.
#include <algorithm>
#include <numeric>
#include <thread>

#include "tests/end_to_end/scenarios/exchange_check.hpp"

namespace tutti::test {
namespace {

using enum Exchange;

// Around a word and a frame of the card.
constexpr std::array kBoundarySizes{0, 1, 63, 64, 65, 2047, 2048, 2049};

// From nothing to several frames, in multiples of four.
std::function<int(int, int)> uneven(uint64_t seed) {
  return [seed](int from, int to) {
    constexpr std::array kSizes{0, 4, 60, 64, 0, 68, 2048, 2052, 300, 0, 5000};
    return kSizes[(seed + uint64_t{5} * from + uint64_t{3} * to) % kSizes.size()];
  };
}

// Each routine twice: once in place.
void check_each_exchange(MPI_Comm comm, uint64_t seed) {
  for (const Exchange routine : kExchanges) {
    for (const bool in_place : {false, true}) {
      ++seed;
      check_exchange(comm, {.routine = routine,
                            .bytes = seed % 3 == 0 ? 12 : 2100,
                            .skew = uneven(seed),
                            .root = static_cast<int>(seed % size_of(comm)),
                            .in_place = in_place,
                            .seed = seed});
    }
  }
}

// For each size, a rank calls a routine once with each root, or twice if it has none.
const Scenario kSizes("exchange_sizes", [] {
  for (const Exchange routine : kExchanges) {
    for (int turn = 0; turn < (has_root(routine) ? size_of() : 2); ++turn) {
      bool in_place = turn % 2 == 1;
      for (const int bytes : kBoundarySizes) {
        in_place = !in_place;
        check_exchange(MPI_COMM_WORLD, {.routine = routine,
                                        .bytes = bytes,
                                        .root = has_root(routine) ? turn : 0,
                                        .in_place = in_place});
      }
    }
  }
});

// A rank that sees only empty or only small blocks must still do what the others do.
const Scenario kSkew("exchange_skew", [] {
  const int last = size_of() - 1;
  const std::function<int(int, int)> skews[] = {
      [=](int from, int to) { return from == last && to == 0 ? 70001 : 0; },
      [=](int from, int to) { return from == 0 && to == last ? 70001 : 1; },
      [](int from, int to) { return from == to ? 3001 : 0; },
      [](int from, int to) { return from == to ? 0 : 65; },
      [](int from, int /*to*/) { return from == 1 ? 9000 : 0; },
      [](int /*from*/, int to) { return to == 1 ? 9000 : 0; },
      [](int from, int to) { return kBoundarySizes[(3 * from + to) % kBoundarySizes.size()]; },
  };
  for (const Exchange routine : {kAlltoallv, kAlltoallw, kAllgatherv, kGatherv, kScatterv}) {
    for (const auto& skew : skews) {
      for (const bool in_place : {false, true}) {
        const int root = routine == kScatterv ? last : 0;
        check_exchange(MPI_COMM_WORLD,
                       {.routine = routine, .skew = skew, .root = root, .in_place = in_place});
      }
    }
  }
});

// A rank has more than its card can reach, which is 8 MiB.
const Scenario kLong("long_exchanges", [] {
  const int bytes = (9 << 20) / size_of() / 4 * 4 + 4;
  const auto one_long = [](int from, int to) { return from == 1 && to == 0 ? (9 << 20) + 1 : 100; };
  check_exchange(MPI_COMM_WORLD, {.routine = kAlltoall, .bytes = bytes, .in_place = true});
  check_exchange(MPI_COMM_WORLD, {.routine = kAlltoallv, .skew = one_long});
  check_exchange(MPI_COMM_WORLD, {.routine = kAllgather, .bytes = bytes + 1});
  check_exchange(MPI_COMM_WORLD, {.routine = kGather, .bytes = bytes, .sent = Element::kStrided});
  check_exchange(MPI_COMM_WORLD, {.routine = kScatterv, .skew = one_long, .root = 1});
});

// Five elements of an empty type pair with no integers.
void check_empty_types() {
  MPI_Datatype empty = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  const int count = rank_in() % 2 == 0 ? 5 : 0;
  MPI_Datatype datatype = count == 0 ? MPI_INT : empty;
  const std::vector<int> counts(size_of(), count);
  const std::vector<MPI_Datatype> datatypes(size_of(), datatype);
  const int* each = counts.data();
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Alltoall(nullptr, count, datatype, nullptr, 0, MPI_INT, world);
  MPI_Alltoallv(nullptr, each, each, datatype, nullptr, each, each, datatype, world);
  MPI_Alltoallw(nullptr, each, each, datatypes.data(), nullptr, each, each, datatypes.data(),
                world);
  MPI_Allgather(nullptr, count, datatype, nullptr, 5, empty, world);
  MPI_Allgatherv(nullptr, count, datatype, nullptr, each, each, datatype, world);
  MPI_Gather(nullptr, count, datatype, nullptr, count, datatype, 0, world);
  MPI_Gatherv(nullptr, count, datatype, nullptr, each, each, datatype, 1, world);
  MPI_Scatter(nullptr, count, datatype, nullptr, count, datatype, 1, world);
  MPI_Scatterv(nullptr, each, each, datatype, nullptr, count, datatype, 0, world);
  MPI_Type_free(&empty);
}

// One array holds both buffers, and their blocks alternate.
void check_interleaved_buffers() {
  const int ranks = size_of();
  std::vector<int> array(size_t{2} * ranks, -1);
  std::vector<int> expected(array.size());
  std::vector<int> even(ranks);
  std::vector<int> odd(ranks);
  for (int peer = 0; peer < ranks; ++peer) {
    even[peer] = 2 * peer;
    odd[peer] = 2 * peer + 1;
    expected[even[peer]] = array[even[peer]] = 100 * rank_in() + peer;
    expected[odd[peer]] = 100 * peer + rank_in();
  }
  const std::vector<int> ones(ranks, 1);
  MPI_Alltoallv(array.data(), ones.data(), even.data(), MPI_INT, array.data(), ones.data(),
                odd.data(), MPI_INT, MPI_COMM_WORLD);
  expect(array == expected, "each block beside the one that was sent");
}

const Scenario kEmptyTypes("exchange_empty_types", [] {
  check_empty_types();
  check_each_exchange(MPI_COMM_WORLD, 0);
});

// No two ranks describe their characters alike.
const Scenario kDatatypes("exchange_datatypes", [] {
  uint64_t seed = 0;
  for (const Exchange routine : kExchanges) {
    for (int turn = 0; turn < kElements; ++turn) {
      for (const bool in_place : {false, true}) {
        ++seed;
        check_exchange(MPI_COMM_WORLD,
                       {.routine = routine,
                        .bytes = seed % 3 == 0 ? 4 : 200,
                        .skew = uneven(seed),
                        .root = turn % size_of(),
                        .in_place = in_place,
                        .seed = seed,
                        .sent = static_cast<Element>((turn + rank_in()) % kElements),
                        .received = static_cast<Element>((3 * turn + 2 * rank_in()) % kElements),
                        .from_bottom = (seed + rank_in()) % 5 < 2});
      }
    }
  }
  check_interleaved_buffers();
});

const Scenario kCommunicators("exchange_communicators", [] {
  uint64_t seed = 0;
  for_each_kind_of_communicator([&](MPI_Comm comm) { check_each_exchange(comm, seed += 100); });
});

// Six all-to-alls on the world, six on its reverse, and an allgather.
const Scenario kAlltoalls("alltoalls", [] {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank_in(), &reversed);
  for (MPI_Comm comm : {MPI_COMM_WORLD, reversed}) {
    for (const Exchange routine : {kAlltoall, kAlltoallv, kAlltoallw}) {
      for (const bool in_place : {false, true}) {
        check_exchange(
            comm, {.routine = routine, .bytes = 5000, .skew = uneven(1), .in_place = in_place});
      }
    }
  }
  check_exchange(MPI_COMM_WORLD, {.routine = kAllgather, .bytes = 5000});
});

// Both communicators span the fabric, so their schedules compete for the same links.
const Scenario kThreads(
    "exchange_threads",
    [] {
      const std::array comms{duplicate(), duplicate()};
      for (uint64_t round = 0; round < 3; ++round) {
        const auto run = [&](int index) {
          check_exchange(comms[index], {.bytes = 40000, .seed = 2 * round + index});
          check_each_exchange(comms[index], 2 * round + index);
        };
        const std::jthread first(run, rank_in() % 2);
        sleep_milliseconds(20);
        run(1 - rank_in() % 2);
      }
    },
    MPI_THREAD_MULTIPLE);

// Both sides of an intercommunicator, whose lists are as long as the other side. Two calls a rank.
const Scenario kIntercommunicator("exchange_intercommunicator", [] {
  const int side = rank_in() == 0 ? 0 : 1;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, side, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 0, &bridge);
  const int others = size_of() - size_of(half);
  const int own = rank_in();
  std::vector<int> expected(others);
  std::iota(expected.begin(), expected.end(), 1 - side);
  std::vector<int> places(others);
  std::iota(places.begin(), places.end(), 0);
  const std::vector<int> ones(others, 1);

  std::vector<int> all(others, -1);
  MPI_Allgatherv(&own, 1, MPI_INT, all.data(), ones.data(), places.data(), MPI_INT, bridge);
  expect(all == expected, "the other side's ranks");
  std::ranges::fill(all, -1);
  MPI_Gather(&own, 1, MPI_INT, all.data(), 1, MPI_INT, side == 0 ? MPI_ROOT : 0, bridge);
  expect(side == 1 || all == expected, "the other side's ranks at the root");
  check_each_exchange(half, 0);
});

// On two ranks, whose blocks each have more bytes than an int can count. One of them has a datatype
// that runs backwards.
const Scenario kHugeAlltoall("huge_alltoall", [] {
  constexpr int kCount = (1 << 28) + 3;
  const int64_t rank = rank_in();
  MPI_Datatype backwards = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_INT64_T, 0, -8, &backwards);
  MPI_Type_commit(&backwards);
  std::vector<int64_t> numbers(size_t{2} * kCount);
  const auto at = [&](int64_t index) {
    return &numbers[rank == 0 ? index : 2 * kCount - 1 - index];
  };
  for (int64_t index = 0; index < 2 * kCount; ++index) *at(index) = 2 * index + rank;
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, at(0), kCount,
               rank == 0 ? MPI_INT64_T : backwards, MPI_COMM_WORLD);
  for (int64_t index = 0; index < 2 * kCount; ++index) {
    if (*at(index) != 2 * (rank * kCount + index % kCount) + index / kCount) {
      expect(false, "every number in its place");
    }
  }
  MPI_Type_free(&backwards);
});

// On two ranks. One block has more bytes than an int can count, and so has the other's offset.
const Scenario kHugeGather("huge_gather", [] {
  constexpr int kCount = (1 << 28) + 3;
  const int counts[] = {1, kCount};
  const int places[] = {kCount, 0};
  std::vector<int64_t> numbers(kCount + 1, -1);
  if (rank_in() == 1) std::iota(numbers.begin(), numbers.end(), 0);
  const int64_t last = kCount;
  MPI_Gatherv(rank_in() == 0 ? &last : numbers.data(), counts[rank_in()], MPI_INT64_T,
              numbers.data(), counts, places, MPI_INT64_T, 0, MPI_COMM_WORLD);
  int64_t next = 0;
  expect(std::ranges::all_of(numbers, [&](int64_t number) { return number == next++; }),
         "every number in its place");
});

}  // namespace
}  // namespace tutti::test
