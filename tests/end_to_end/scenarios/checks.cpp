#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>
#include <thread>

#include "tests/end_to_end/scenarios/scenario.hpp"
#include "tests/support/reference_fold.hpp"

namespace tutti::test {
namespace {

class GuardedBuffer {
 public:
  explicit GuardedBuffer(const Bytes& contents) : storage_(surround(contents)) {}

  void* data() { return storage_.data() + kGuardBytes; }
  bool holds(const Bytes& contents) const { return storage_ == surround(contents); }

 private:
  // More than a word of the card, and aligned only as an element must be.
  static constexpr size_t kGuardBytes = 72;

  static Bytes surround(const Bytes& contents) {
    Bytes all(contents.size() + 2 * kGuardBytes, std::byte{0xA5});
    std::ranges::copy(contents, all.begin() + kGuardBytes);
    return all;
  }

  Bytes storage_;
};

// Small multiples of a quarter, whose sums are exact in any order.
template <class Float>
void make_exact(Bytes& bytes) {
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof(Float)) {
    int16_t whole = 0;
    std::memcpy(&whole, &bytes[offset], sizeof(whole));
    const Float value = static_cast<Float>(whole) / 4;
    std::memcpy(&bytes[offset], &value, sizeof(value));
  }
}

Bytes input_of(int rank, const ReductionCase& reduction) {
  Bytes bytes =
      random_bytes(static_cast<size_t>(reduction.count) * hls::element_bytes(reduction.type),
                   (reduction.seed << 40U) + (uint64_t{1} << 8U) * reduction.count + rank);
  if (reduction.type == hls::ElementType::kF32) make_exact<float>(bytes);
  if (reduction.type == hls::ElementType::kF64) make_exact<double>(bytes);
  return bytes;
}

Bytes result_of(int ranks, const ReductionCase& reduction) {
  Bytes result = input_of(0, reduction);
  for (int rank = 1; rank < ranks; ++rank) {
    reference_fold(reduction.type, reduction.operation, result.data(),
                   input_of(rank, reduction).data(), result.size());
  }
  return result;
}

MPI_Op operation_of(const ReductionCase& reduction) {
  if (reduction.operation == hls::Operation::kSum) return MPI_SUM;
  return reduction.operation == hls::Operation::kMin ? MPI_MIN : MPI_MAX;
}

// `root` is negative for an allreduce.
void check_reduction(MPI_Comm comm, const ReductionCase& reduction, int root) {
  const bool receives = root < 0 || rank_in(comm) == root;
  const bool in_place = reduction.in_place && receives;
  const Bytes input = input_of(rank_in(comm), reduction);
  const Bytes before = in_place ? input : Bytes(input.size(), std::byte{0x3C});
  GuardedBuffer send(input);
  GuardedBuffer receive(before);
  const void* source = in_place ? MPI_IN_PLACE : send.data();
  const int status = root < 0 ? MPI_Allreduce(source, receive.data(), reduction.count,
                                              reduction.datatype, operation_of(reduction), comm)
                              : MPI_Reduce(source, receive.data(), reduction.count,
                                           reduction.datatype, operation_of(reduction), root, comm);
  const std::string name =
      fmt::format("{} elements of type {} under operation {}, root {} of {}, in place {}",
                  reduction.count, static_cast<int>(reduction.type),
                  static_cast<int>(reduction.operation), root, size_of(comm), reduction.in_place);
  expect(status == MPI_SUCCESS && send.holds(input), "success and an intact input: " + name);
  expect(receive.holds(receives ? result_of(size_of(comm), reduction) : before),
         "the result of " + name);
}

}  // namespace

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

MPI_Comm duplicate(MPI_Comm comm) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(comm, &copy);
  return copy;
}

void for_each_kind_of_communicator(const std::function<void(MPI_Comm)>& check) {
  const int rank = rank_in();
  const std::pair<int, int> splits[] = {
      {0, -rank}, {0, rank * 5 % 7}, {rank % 2, -rank}, {rank == 0 ? MPI_UNDEFINED : 0, rank}};
  for (const auto& [colour, key] : splits) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, colour, key, &comm);
    if (comm == MPI_COMM_NULL) continue;
    check(comm);
    MPI_Comm_free(&comm);
  }
  check(MPI_COMM_SELF);
}

void sleep_milliseconds(int duration) {
  std::this_thread::sleep_for(std::chrono::milliseconds(duration));
}

Bytes random_bytes(size_t count, uint64_t seed) {
  std::mt19937_64 random(seed);
  Bytes bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  return bytes;
}

void check_broadcast(MPI_Comm comm, int bytes, int root, uint64_t seed) {
  const Bytes sent = random_bytes(bytes, (seed << 40U) + (uint64_t{1} << 8U) * bytes + root);
  GuardedBuffer buffer(rank_in(comm) == root ? sent : Bytes(sent.size()));
  const int status = MPI_Bcast(buffer.data(), bytes, MPI_BYTE, root, comm);
  expect(status == MPI_SUCCESS && buffer.holds(sent),
         fmt::format("a broadcast of {} bytes from root {} of {}", bytes, root, size_of(comm)));
}

void check_reduce(MPI_Comm comm, const ReductionCase& reduction, int root) {
  check_reduction(comm, reduction, root);
}

void check_allreduce(MPI_Comm comm, const ReductionCase& reduction) {
  check_reduction(comm, reduction, -1);
}

void check_all_collectives(MPI_Comm comm, uint64_t seed) {
  const int root = static_cast<int>(seed % size_of(comm));
  MPI_Barrier(comm);
  for (const int count : {300, 3}) {
    check_allreduce(comm, {.count = count, .seed = seed});
    check_reduce(comm, {.count = count, .seed = seed}, root);
    check_broadcast(comm, count * 8, size_of(comm) - 1 - root, seed);
  }
}

}  // namespace tutti::test
