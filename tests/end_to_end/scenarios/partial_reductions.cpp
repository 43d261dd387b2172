// The reductions of which each rank gets a different part: reduce-scatters and scans.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>
#include <numeric>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

enum class Partial : uint8_t { kReduceScatter, kReduceScatterBlock, kScan, kExscan };
using enum Partial;
constexpr std::array kPartials{kReduceScatter, kReduceScatterBlock, kScan, kExscan};

template <class Value>
struct Arithmetic {
  MPI_Datatype datatype;
  MPI_Op operation;
  Value (*make)(int32_t random);
  Value (*fold)(Value, Value);
};

Arithmetic<uint32_t> wrapping_sum() {
  return {MPI_UINT32_T, MPI_SUM, [](int32_t random) { return static_cast<uint32_t>(random); },
          [](uint32_t left, uint32_t right) { return left + right; }};
}

int32_t scramble(int rank, size_t index) {
  const uint64_t mixed = (index * 4099 + rank + 1) * 0x9E3779B97F4A7C15U;
  return static_cast<int32_t>((mixed ^ mixed >> 29U) * 0xBF58476D1CE4E5B9U >> 32U);
}

// A reduce-scatter's ranks get different counts, some of them none.
std::vector<int> shares_of(Partial routine, int count, int ranks) {
  std::vector<int> shares(routine >= kScan ? 1 : ranks, count);
  for (int rank = 0; rank < ranks && routine == kReduceScatter; ++rank) {
    shares[rank] = std::array{count, 0, 2 * count + 1, count / 2}[(rank + count) % 4];
  }
  return shares;
}

int call(Partial routine, const void* source, void* destination, const std::vector<int>& shares,
         MPI_Datatype datatype, MPI_Op operation, MPI_Comm comm) {
  if (routine == kReduceScatter) {
    return MPI_Reduce_scatter(source, destination, shares.data(), datatype, operation, comm);
  }
  const auto function = routine == kScan     ? MPI_Scan
                        : routine == kExscan ? MPI_Exscan
                                             : MPI_Reduce_scatter_block;
  return function(source, destination, shares[0], datatype, operation, comm);
}

template <class Value>
void check(MPI_Comm comm, Partial routine, const Arithmetic<Value>& arithmetic, int count,
           bool in_place) {
  constexpr size_t kGuard = 73;
  const int rank = rank_in(comm);
  const std::vector<int> shares = shares_of(routine, count, size_of(comm));
  const size_t total = std::reduce(shares.begin(), shares.end());
  const int own = routine >= kScan ? 0 : rank;
  const size_t first = std::reduce(shares.begin(), shares.begin() + own);
  const size_t share = shares[own];
  const int contributors = routine == kScan ? rank + 1 : routine == kExscan ? rank : size_of(comm);
  const auto value = [&](int of, size_t index) { return arithmetic.make(scramble(of, index)); };

  const Value guard = value(-7, 0);
  std::vector<Value> input(total + 2 * kGuard, guard);
  for (size_t index = 0; index < total; ++index) input[kGuard + index] = value(rank, index);
  std::vector<Value> source = input;
  std::vector<Value> destination = in_place ? input : std::vector(share + 2 * kGuard, guard);
  std::vector<Value> expected = destination;
  for (size_t index = 0; index < share && contributors > 0; ++index) {
    Value& result = expected[kGuard + index] = value(0, first + index);
    for (int other = 1; other < contributors; ++other) {
      result = arithmetic.fold(result, value(other, first + index));
    }
  }

  // An exscan's first rank gets nothing, and need not have a buffer.
  const bool no_buffer = contributors == 0 && !in_place && count % 2 == 1;
  const int status = call(routine, in_place ? MPI_IN_PLACE : &source[kGuard],
                          no_buffer ? nullptr : &destination[kGuard], shares, arithmetic.datatype,
                          arithmetic.operation, comm);
  // What is left of the input after the result is not defined.
  if (in_place) std::copy_n(&destination[kGuard + share], total - share, &expected[kGuard + share]);
  expect(status == MPI_SUCCESS && source == input && destination == expected,
         fmt::format("routine {} on {} ranks: {} elements of {} bytes, in place {}",
                     static_cast<int>(routine), size_of(comm), count, sizeof(Value), in_place));
}

template <class Value>
void check_each(MPI_Comm comm, const Arithmetic<Value>& arithmetic,
                std::initializer_list<int> counts) {
  for (const Partial routine : kPartials) {
    for (const int count : counts) {
      for (const bool in_place : {false, true}) check(comm, routine, arithmetic, count, in_place);
    }
  }
}

// Around a word and a frame of the card.
const Scenario kSizes("partial_sizes", [] {
  check_each(MPI_COMM_WORLD, wrapping_sum(), {0, 1, 15, 16, 17, 511, 512, 513, 4097});
});

// More than a card can reach, which is 8 MiB.
const Scenario kLong("long_partials", [] {
  constexpr int kCount = (9 << 18) + 1;
  check(MPI_COMM_WORLD, kReduceScatterBlock, wrapping_sum(), kCount / size_of(), true);
  check(MPI_COMM_WORLD, kExscan, wrapping_sum(), kCount, true);
});

const Scenario kTypes("partial_types", [] {
  const auto with = [](const auto& arithmetic) {
    check_each(MPI_COMM_WORLD, arithmetic, {3, 301});
  };
  // Sums of quarters are exact in any order.
  with(Arithmetic<double>{MPI_DOUBLE, MPI_SUM, [](int32_t random) { return random / 4.0; },
                          [](double left, double right) { return left + right; }});
  with(Arithmetic<int64_t>{MPI_INT64_T, MPI_MIN,
                           [](int32_t random) { return int64_t{random} * 99; },
                           [](int64_t left, int64_t right) { return std::min(left, right); }});
  with(Arithmetic<float>{MPI_FLOAT, MPI_MAX,
                         [](int32_t random) { return static_cast<float>(random); },
                         [](float left, float right) { return std::max(left, right); }});
});

// Its extent is more than its size.
struct Located {
  double value;
  int index;

  auto operator<=>(const Located&) const = default;
};

// Their elements are not those of the card's arithmetic, or leave a block at an odd address.
const Scenario kOddTypes("partial_odd_types", [] {
  using Complex = std::complex<double>;
  const auto with = [](const auto& arithmetic) {
    check_each(MPI_COMM_WORLD, arithmetic, {3, 301});
  };
  with(Arithmetic<Located>{
      MPI_DOUBLE_INT, MPI_MINLOC,
      [](int32_t random) { return Located{static_cast<double>(random % 3), random}; },
      [](Located left, Located right) { return std::min(left, right); }});
  with(Arithmetic<Complex>{MPI_C_DOUBLE_COMPLEX, MPI_SUM,
                           [](int32_t random) { return Complex(random, random % 1000); },
                           [](Complex left, Complex right) { return left + right; }});
  with(Arithmetic<uint8_t>{
      MPI_UINT8_T, MPI_BXOR, [](int32_t random) { return static_cast<uint8_t>(random); },
      [](uint8_t left, uint8_t right) { return static_cast<uint8_t>(left ^ right); }});
});

const Scenario kCommunicators("partial_communicators", [] {
  for_each_kind_of_communicator([](MPI_Comm comm) { check_each(comm, wrapping_sum(), {2, 603}); });
});

}  // namespace
}  // namespace tutti::test
