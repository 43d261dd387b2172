#include "runtime/mpi/types/datatypes.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "runtime/host/operand.hpp"
#include "tests/runtime/mpi/random_types.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using Bytes = std::vector<std::byte>;

void start_mpi() {
  static const int level = [] {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
    std::atexit([] { MPI_Finalize(); });
    return provided;
  }();
  REQUIRE(level == MPI_THREAD_MULTIPLE);
}

MPI_Datatype committed_vector(int count, int length, int stride, MPI_Datatype part) {
  MPI_Datatype handle = MPI_DATATYPE_NULL;
  MPI_Type_vector(count, length, stride, part, &handle);
  MPI_Type_commit(&handle);
  return handle;
}

// Memory for a type map, with some to spare at both ends.
struct Memory {
  Memory(const std::vector<std::ptrdiff_t>& map, uint64_t seed) {
    const auto [least, most] = std::ranges::minmax(map);
    origin_at = 16 - least;
    bytes.resize(static_cast<size_t>(most - least + 33));
    for (std::byte& byte : bytes) {
      seed = seed * 6364136223846793005U + 1;
      byte = static_cast<std::byte>(seed >> 56U);
    }
  }
  std::byte* origin() { return host::displaced(bytes.data(), origin_at); }
  std::byte& at(std::ptrdiff_t offset) { return bytes[static_cast<size_t>(origin_at + offset)]; }

  Bytes bytes;
  std::ptrdiff_t origin_at;
};

template <class Move>
void in_random_pieces(RandomTypes& random, Bytes& packed, const Move& move) {
  const int longest = random.between(0, 2) == 0 ? 9 : static_cast<int>(packed.size());
  for (size_t end = packed.size(); end > 0;) {
    const size_t length = std::min(end, static_cast<size_t>(random.between(0, longest)));
    end -= length;
    move(end, std::span(packed).subspan(end, length));
  }
}

struct Tally {
  int packed = 0;
  int unpacked = 0;
  int like_the_host = 0;
};

void check_random_type(mpi::Datatypes& datatypes, uint64_t seed, Tally& tally) {
  RandomTypes random(seed);
  const MappedType element = random.make(random.between(0, 4));
  const int count = element.map.size() < 64 ? random.between(1, 150) : random.between(1, 5);
  INFO("seed " << seed << ": " << count << " of " << element.recipe);
  const mpi::Datatype* type = datatypes.find(element.handle);
  REQUIRE(type != nullptr);
  REQUIRE(type->bytes == element.map.size());
  if (element.map.empty()) return;
  MappedType all;
  all.add(element, 0, count);
  const bool is_run = std::ranges::adjacent_find(all.map, [](auto one, auto next) {
                        return next != one + 1;
                      }) == all.map.end();
  REQUIRE(type->is_run(count) == is_run);
  if (is_run) REQUIRE(type->elements.offset == all.map[0]);
  if (const auto [least, most] = std::ranges::minmax(all.map); most - least > 1 << 20) return;

  Memory memory(all.map, seed);
  Bytes expected;
  for (const std::ptrdiff_t offset : all.map) expected.push_back(memory.at(offset));
  Bytes packed(expected.size());
  mpi::pack(type->elements, memory.origin(), 0, packed);
  REQUIRE((packed == expected));
  std::ranges::fill(packed, std::byte{0});
  in_random_pieces(random, packed, [&](size_t skip, std::span<std::byte> piece) {
    mpi::pack(type->elements, memory.origin(), skip, piece);
  });
  REQUIRE((packed == expected));
  ++tally.packed;

  int position = 0;
  MPI_Pack(memory.origin(), count, element.handle, packed.data(), static_cast<int>(packed.size()),
           &position, MPI_COMM_SELF);
  if (packed == expected) ++tally.like_the_host;

  std::vector<std::ptrdiff_t> sorted = all.map;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) return;
  Memory received(all.map, ~seed);
  Memory wanted = received;
  for (const std::ptrdiff_t offset : all.map) wanted.at(offset) = memory.at(offset);
  in_random_pieces(random, expected, [&](size_t skip, std::span<std::byte> piece) {
    mpi::unpack(type->elements, received.origin(), skip, piece);
  });
  REQUIRE((received.bytes == wanted.bytes));
  ++tally.unpacked;
}

TEST_CASE("Random types pack and unpack as their type maps say, from any offset") {
  start_mpi();
  mpi::Datatypes datatypes;
  Tally tally;
  for (uint64_t seed = 0; seed < 4000; ++seed) check_random_type(datatypes, seed, tally);
  CHECK(tally.packed > 2500);
  CHECK(tally.unpacked > 1500);
  // Open MPI 4.1 mispacks a stride of -1 byte and some structures with an empty part, and MPICH 4.0
  // some negative extents.
  CHECK(tally.like_the_host >= tally.packed * 99 / 100);
}

TEST_CASE("A type of 2^50 bytes is not expanded, and packs from its end") {
  start_mpi();
  mpi::Datatypes datatypes;
  // Each repeats its part in one place.
  MPI_Datatype alternate = committed_vector(2, 1, 2, MPI_INT16_T);
  MPI_Datatype many = committed_vector(1 << 24, 1, 0, alternate);
  MPI_Datatype more = committed_vector(1 << 24, 1, 0, many);
  const mpi::Datatype& type = *datatypes.find(more);
  REQUIRE(type.bytes == size_t{1} << 50U);
  const int16_t memory[] = {11, 22, 33};
  std::array<int16_t, 3> packed = {};
  mpi::pack(type.elements, memory, type.bytes - sizeof packed,
            std::as_writable_bytes(std::span(packed)));
  CHECK(packed == std::array<int16_t, 3>{33, 11, 33});
  for (MPI_Datatype* handle : {&alternate, &many, &more}) MPI_Type_free(handle);
}

TEST_CASE("Absolute addresses count from MPI_BOTTOM") {
  start_mpi();
  mpi::Datatypes datatypes;
  const int on_stack = 5;
  const auto on_heap = std::make_unique<int>(6);
  MPI_Aint addresses[2] = {};
  MPI_Get_address(&on_stack, &addresses[0]);
  MPI_Get_address(on_heap.get(), &addresses[1]);
  MPI_Datatype handle = MPI_DATATYPE_NULL;
  MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &handle);
  MPI_Type_commit(&handle);
  std::array<int, 2> packed = {};
  mpi::pack(datatypes.find(handle)->elements, MPI_BOTTOM, 0,
            std::as_writable_bytes(std::span(packed)));
  CHECK(packed == std::array{5, 6});
  MPI_Type_free(&handle);
}

TEST_CASE("A type is usable once it is committed, and outlives its handle if it is shared") {
  start_mpi();
  mpi::Datatypes datatypes;
  CHECK(datatypes.find(MPI_DATATYPE_NULL) == nullptr);
  MPI_Datatype handle = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 2, MPI_INT, &handle);
  const mpi::Datatype* early = datatypes.find(handle);
  CHECK((early == nullptr || !datatypes.is_committed(*early, handle)));
  MPI_Type_commit(&handle);
  std::shared_ptr<const mpi::Datatype> kept = datatypes.find(handle)->shared_from_this();
  CHECK(datatypes.is_committed(*kept, handle));
  MPI_Type_free(&handle);
  CHECK(kept.use_count() == 1);
  CHECK(kept->bytes == 2 * sizeof(int));
}

TEST_CASE("Threads that reuse handles, and overfill the cache, each find their own types") {
  start_mpi();
  mpi::Datatypes datatypes;
  std::atomic<int> wrong = 0;
  const auto churn = [&](int first) {
    for (int round = 0; round < 4; ++round) {
      std::vector<MPI_Datatype> handles;
      for (int index = 0; index < 800; ++index) {
        handles.push_back(committed_vector(first + round + index, 1, 2, MPI_CHAR));
      }
      for (int look = 0; look < 1600; ++look) {
        const auto bytes = static_cast<int>(datatypes.find(handles[look % 800])->bytes);
        if (bytes != first + round + look % 800) ++wrong;
      }
      for (MPI_Datatype& handle : handles) PMPI_Type_free(&handle);
    }
  };
  std::thread other(churn, 1000);
  churn(1);
  other.join();
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace tutti::test
