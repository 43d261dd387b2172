// Types and operations, on the card and off it.
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

using enum hls::ElementType;
using enum hls::Operation;

// Random integers use all their bits, so a wrong signedness shows in min and max.
const Scenario kEveryType("every_type", [] {
  static_assert(sizeof(int) == 4 && sizeof(long) == 8 && sizeof(MPI_Aint) == 8);
  MPI_Datatype fortran_real = MPI_DATATYPE_NULL;
  MPI_Datatype fortran_integer = MPI_DATATYPE_NULL;
  MPI_Type_create_f90_real(15, MPI_UNDEFINED, &fortran_real);
  MPI_Type_create_f90_integer(9, &fortran_integer);
  const std::pair<hls::ElementType, std::vector<MPI_Datatype>> families[] = {
      {kI32, {MPI_INT, MPI_INT32_T, MPI_INTEGER, MPI_INTEGER4, fortran_integer}},
      {kI64, {MPI_LONG, MPI_LONG_LONG, MPI_INT64_T, MPI_AINT, MPI_OFFSET, MPI_COUNT, MPI_INTEGER8}},
      {kU32, {MPI_UNSIGNED, MPI_UINT32_T}},
      {kU64, {MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT64_T}},
      {kF32, {MPI_FLOAT, MPI_REAL, MPI_REAL4}},
      {kF64, {MPI_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL8, fortran_real}}};
  uint64_t seed = 0;
  for (const auto& [type, datatypes] : families) {
    for (MPI_Datatype datatype : datatypes) {
      for (const hls::Operation operation : {kSum, kMin, kMax}) {
        for (const int count : {7, 101}) {
          ++seed;
          const ReductionCase reduction{datatype, type, operation, count, seed % 3 == 0, seed};
          check_allreduce(MPI_COMM_WORLD, reduction);
          check_reduce(MPI_COMM_WORLD, reduction, static_cast<int>(seed % size_of()));
        }
      }
    }
  }
});

void expect_same_bits_everywhere(const std::vector<double>& values) {
  std::vector<double> first = values;
  PMPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (size_t index = 0; index < values.size(); ++index) {
    expect(std::bit_cast<uint64_t>(values[index]) == std::bit_cast<uint64_t>(first[index]),
           "the same bits on every rank");
  }
}

std::vector<double> allreduce(double own, int count, MPI_Op operation) {
  std::vector<double> values(count, own);
  MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  expect_same_bits_everywhere(values);
  return values;
}

const Scenario kSameBits("same_bits", [] {
  constexpr std::array kOrderMatters = {1e16, 1.0, -1e16, 1.0};
  const double own = kOrderMatters[rank_in() % 4];
  for (const int count : {1, 1000}) {
    const std::vector<double> first = allreduce(own, count, MPI_SUM);
    for (int late = 0; late < size_of(); ++late) {
      if (rank_in() == late) sleep_milliseconds(5);
      expect(allreduce(own, count, MPI_SUM) == first, "a sum that does not depend on timing");
    }
    const double zero = rank_in() % 2 == 0 ? 0.0 : -0.0;
    expect(std::signbit(allreduce(zero, count, MPI_MIN).back()), "-0 to be the smaller zero");
    expect(!std::signbit(allreduce(zero, count, MPI_MAX).back()), "+0 to be the larger zero");
    const double maybe_nan = rank_in() == 1 ? std::numeric_limits<double>::quiet_NaN() : 1;
    expect(std::isnan(allreduce(maybe_nan, count, MPI_MAX).back()), "NaN to spread");
  }
});

using Matrix = std::array<int, 4>;

Matrix multiply(const Matrix& a, const Matrix& b) {
  return {a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3], a[2] * b[0] + a[3] * b[2],
          a[2] * b[1] + a[3] * b[3]};
}

void check_product_in_rank_order() {
  const auto matrix_of = [](int rank) { return Matrix{rank + 1, 1, 1, 0}; };
  Matrix expected = matrix_of(0);
  for (int rank = 1; rank < size_of(); ++rank) expected = multiply(expected, matrix_of(rank));

  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(4, MPI_INT, &datatype);
  MPI_Type_commit(&datatype);
  MPI_Op product = MPI_OP_NULL;
  MPI_Op_create(
      [](void* left, void* right, int* /*count*/, MPI_Datatype* /*datatype*/) {
        auto& result = *static_cast<Matrix*>(right);
        result = multiply(*static_cast<Matrix*>(left), result);
      },
      /*commute=*/0, &product);
  Matrix matrix = matrix_of(rank_in());
  MPI_Allreduce(MPI_IN_PLACE, &matrix, 1, datatype, product, MPI_COMM_WORLD);
  expect(matrix == expected, "the product in rank order");
  MPI_Op_free(&product);
  MPI_Type_free(&datatype);
}

// On each rank: two for the operation, two for the datatype, and two other collectives.
const Scenario kHostReductions("host_reductions", [] {
  check_product_in_rank_order();
  int bits = 1 << rank_in();
  MPI_Allreduce(MPI_IN_PLACE, &bits, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
  expect(bits == (1 << size_of()) - 1, "every rank's bit");
  check_allreduce(MPI_COMM_WORLD, {});

  uint8_t small = 100;
  MPI_Allreduce(MPI_IN_PLACE, &small, 1, MPI_UINT8_T, MPI_SUM, MPI_COMM_WORLD);
  expect(small == 100 * size_of() % 256, "a sum that wraps");
  // Eight bytes, like a double.
  const std::array<float, 2> own = {1, 2};
  std::array<float, 2> sum = {};
  MPI_Reduce(&own, &sum, 1, MPI_C_FLOAT_COMPLEX, MPI_SUM, 0, MPI_COMM_WORLD);
  expect(rank_in() != 0 || (sum[0] == static_cast<float>(size_of()) && sum[1] == 2 * sum[0]),
         "a complex sum");

  const int one = 1;
  int before = 0;
  MPI_Scan(&one, &before, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  std::vector<int> all(size_of());
  MPI_Allgather(&before, 1, MPI_INT, all.data(), 1, MPI_INT, MPI_COMM_WORLD);
  for (int rank = 0; rank < size_of(); ++rank) expect(all[rank] == rank + 1, "the scan's values");
});

const Scenario kIgnoredArguments("ignored_arguments", [] {
  const bool is_root = rank_in() == 0;
  // The first call forms the group, so even an empty one must take one path everywhere.
  int unused = 0;
  MPI_Reduce(is_root ? nullptr : &unused, nullptr, 0, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Allreduce(nullptr, nullptr, 0, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Bcast(nullptr, 0, MPI_INT, 0, MPI_COMM_WORLD);
  for (const int count : {1, 1000}) {
    std::vector<int> own(count, rank_in() + 1);
    for (void* ignored : {static_cast<void*>(nullptr), static_cast<void*>(own.data()),
                          static_cast<void*>(MPI_IN_PLACE)}) {
      std::vector<int> sum(count);
      MPI_Reduce(own.data(), is_root ? sum.data() : ignored, count, MPI_INT, MPI_SUM, 0,
                 MPI_COMM_WORLD);
      expect(!is_root || sum.back() == size_of() * (size_of() + 1) / 2, "the sum");
      expect(own.back() == rank_in() + 1, "an intact input");
    }
  }
  // The standard forbids this, but Open MPI allows it and programs rely on that.
  int value = 1;
  const int other = 1;
  MPI_Allreduce(is_root ? &value : &other, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  expect(value == size_of(), "one element to be its own destination");
});

}  // namespace
}  // namespace tutti::test
