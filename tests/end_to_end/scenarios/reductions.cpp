// Types and operations, on the card and off it.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include "tests/end_to_end/scenarios/scenario.hpp"
#include "tests/support/reference_fold.hpp"

namespace tutti::test {
namespace {

using enum hls::ElementType;
using enum hls::Operation;

struct NamedOperation {
  MPI_Op handle;
  hls::Operation operation;
};

struct Family {
  hls::ElementType type;
  std::vector<MPI_Datatype> datatypes;
};

// Multiples of a quarter, whose sums are exact in any order.
template <class Float>
void make_exact(Bytes& bytes, size_t stride, int distinct) {
  for (size_t offset = 0; offset < bytes.size(); offset += stride) {
    const Float value = static_cast<Float>(read_unaligned<int16_t>(&bytes[offset]) % distinct) / 4;
    std::memcpy(&bytes[offset], &value, sizeof(value));
  }
}

// Integers use all their bits, so that a wrong sign or width shows. Pairs often tie, truth values
// are often false, and padding is random.
Bytes operand(hls::ElementType type, hls::Operation operation, size_t size, uint64_t seed) {
  Bytes bytes = random_bytes(size, seed);
  const size_t value_bytes = hls::element_bytes(type);
  const size_t stride = hls::element_bytes(type, operation);
  if (hls::is_floating(type)) {
    const auto make = value_bytes == 4 ? make_exact<float> : make_exact<double>;
    make(bytes, hls::has_float_index(type) ? value_bytes : stride,
         hls::locates(operation) ? 3 : 9999);
  } else if (hls::is_logical(operation) || hls::locates(operation)) {
    for (size_t offset = 0; offset < size; offset += stride) {
      if (bytes[offset] < std::byte{128}) std::memset(&bytes[offset], 0, value_bytes);
    }
  }
  return bytes;
}

// Padding, which a datatype does not cover, is left out.
Bytes packed(const Bytes& elements, int count, MPI_Datatype datatype) {
  Bytes bytes(elements.size());
  int position = 0;
  PMPI_Pack(elements.data(), count, datatype, bytes.data(), static_cast<int>(bytes.size()),
            &position, MPI_COMM_SELF);
  return bytes;
}

void check_fold(MPI_Datatype datatype, hls::ElementType type, NamedOperation named, int count) {
  static uint64_t calls = 0;
  const uint64_t seed = ++calls << 16U;
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(datatype, &lower_bound, &extent);
  const auto operand_of = [&](int rank) {
    return operand(type, named.operation, static_cast<size_t>(count * extent), seed + rank);
  };
  Bytes expected = operand_of(0);
  for (int rank = 1; rank < size_of(); ++rank) {
    reference_fold(type, named.operation, expected.data(), operand_of(rank).data(),
                   expected.size());
  }
  expected = packed(expected, count, datatype);

  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  MPI_Type_get_name(datatype, name.data(), &length);
  const std::string what = fmt::format("operation {} on {} of {}",
                                       static_cast<int>(named.operation), count, name.data());
  Bytes own = operand_of(rank_in());
  Bytes result(own.size());
  const int root = static_cast<int>(calls % size_of());
  MPI_Reduce(own.data(), result.data(), count, datatype, named.handle, root, MPI_COMM_WORLD);
  expect(rank_in() != root || packed(result, count, datatype) == expected, "a reduce: " + what);
  MPI_Allreduce(MPI_IN_PLACE, own.data(), count, datatype, named.handle, MPI_COMM_WORLD);
  expect(packed(own, count, datatype) == expected, "an allreduce: " + what);
}

void check_families(std::initializer_list<std::span<const NamedOperation>> kinds,
                    std::initializer_list<Family> families) {
  for (const auto& [type, datatypes] : families) {
    for (MPI_Datatype datatype : datatypes) {
      for (const std::span<const NamedOperation> operations : kinds) {
        for (const NamedOperation operation : operations) {
          for (const int count : {3, 101}) check_fold(datatype, type, operation, count);
        }
      }
    }
  }
}

// Each predefined datatype, with each operation that the standard gives it, except the product.
const Scenario kEveryType("every_type", [] {
  static_assert(sizeof(int) == 4 && sizeof(long) == 8 && sizeof(MPI_Aint) == 8);
  MPI_Datatype fortran_real = MPI_DATATYPE_NULL;
  MPI_Datatype fortran_integer = MPI_DATATYPE_NULL;
  MPI_Datatype fortran_complex = MPI_DATATYPE_NULL;
  MPI_Type_create_f90_real(15, MPI_UNDEFINED, &fortran_real);
  MPI_Type_create_f90_integer(9, &fortran_integer);
  MPI_Type_create_f90_complex(6, MPI_UNDEFINED, &fortran_complex);
  const NamedOperation sum[] = {{MPI_SUM, kSum}};
  const NamedOperation extremes[] = {{MPI_MIN, kMin}, {MPI_MAX, kMax}};
  const NamedOperation bitwise[] = {{MPI_BAND, kBand}, {MPI_BOR, kBor}, {MPI_BXOR, kBxor}};
  const NamedOperation logical[] = {{MPI_LAND, kLand}, {MPI_LOR, kLor}, {MPI_LXOR, kLxor}};
  const NamedOperation locations[] = {{MPI_MINLOC, kMinloc}, {MPI_MAXLOC, kMaxloc}};

  check_families({sum, extremes, bitwise, logical},
                 {{kI8, {MPI_SIGNED_CHAR, MPI_INT8_T}},
                  {kI16, {MPI_SHORT, MPI_INT16_T}},
                  {kI32, {MPI_INT, MPI_INT32_T}},
                  {kI64, {MPI_LONG, MPI_LONG_LONG, MPI_INT64_T}},
                  {kU8, {MPI_UNSIGNED_CHAR, MPI_UINT8_T}},
                  {kU16, {MPI_UNSIGNED_SHORT, MPI_UINT16_T}},
                  {kU32, {MPI_UNSIGNED, MPI_UINT32_T}},
                  {kU64, {MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT64_T}}});
  check_families({sum, extremes, bitwise},
                 {{kI8, {MPI_INTEGER1}},
                  {kI16, {MPI_INTEGER2}},
                  {kI32, {MPI_INTEGER, MPI_INTEGER4, fortran_integer}},
                  {kI64, {MPI_INTEGER8, MPI_AINT, MPI_OFFSET, MPI_COUNT}}});
  check_families({sum, extremes},
                 {{kF32, {MPI_FLOAT, MPI_REAL, MPI_REAL4}},
                  {kF64, {MPI_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL8, fortran_real}}});
  check_families(
      {sum},
      {{kF32,
        {MPI_C_FLOAT_COMPLEX, MPI_CXX_FLOAT_COMPLEX, MPI_COMPLEX, MPI_COMPLEX8, fortran_complex}},
       {kF64, {MPI_C_DOUBLE_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_COMPLEX16}}});
  check_families({logical}, {{kU8, {MPI_C_BOOL, MPI_CXX_BOOL}}, {kU32, {MPI_LOGICAL}}});
#ifdef MPI_LOGICAL8
  check_families({logical}, {{kU8, {MPI_LOGICAL1}},
                             {kU16, {MPI_LOGICAL2}},
                             {kU32, {MPI_LOGICAL4}},
                             {kU64, {MPI_LOGICAL8}}});
#endif
  check_families({bitwise}, {{kU8, {MPI_BYTE}}});
  check_families({locations}, {{kI16, {MPI_SHORT_INT}},
                               {kI32, {MPI_2INT, MPI_2INTEGER}},
                               {kI64, {MPI_LONG_INT}},
                               {kF32, {MPI_FLOAT_INT}},
                               {kF64, {MPI_DOUBLE_INT}},
                               {kF32Pair, {MPI_2REAL}},
                               {kF64Pair, {MPI_2DOUBLE_PRECISION}}});
});

template <class T>
bool reduces_to(T expected, T own, int count, MPI_Datatype datatype, MPI_Op operation) {
  std::vector<T> values(count, own);
  MPI_Allreduce(MPI_IN_PLACE, values.data(), count, datatype, operation, MPI_COMM_WORLD);
  return values == std::vector<T>(count, expected);
}

// A program may keep its own data between a pair's fields.
void check_padding_is_left_alone(int count) {
  struct Pair {
    double value;
    int index;
    int own;
    bool operator==(const Pair&) const = default;
  };
  const int rank = rank_in();
  const int last = size_of() - 1;
  const std::vector<Pair> mine(static_cast<size_t>(count) * size_of(), {rank + 0.5, rank, 1});
  const auto gives = [&](int winner, const auto& call) {
    std::vector<Pair> result(count + 1, {-1, -1, 2});
    std::vector<Pair> expected = result;
    if (winner >= 0) std::fill_n(expected.begin(), count, Pair{winner + 0.5, winner, 2});
    call(mine.data(), result.data(), count, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    return result == expected;
  };
  expect(gives(last, MPI_Allreduce) && gives(last, MPI_Reduce_scatter_block) &&
             gives(rank, MPI_Scan) && gives(rank - 1, MPI_Exscan),
         "only the fields of the result's pairs to be written");
}

// Host MPIs have got the signs and the wrapping wrong.
void check_known_answers(int count) {
  const int rank = rank_in();
  const int last = size_of() - 1;
  check_padding_is_left_alone(count);
  expect(reduces_to(-1L, rank - 1L, count, MPI_LONG, MPI_MIN), "-1 to be the least long");
  expect(reduces_to(~0UL, rank - 1UL, count, MPI_UNSIGNED_LONG, MPI_MAX) &&
             reduces_to(0U, rank - 1U, count, MPI_UNSIGNED, MPI_MIN),
         "unsigned values to compare as such");
  expect(reduces_to<uint8_t>(100 * size_of() % 256, 100, count, MPI_UINT8_T, MPI_SUM) &&
             reduces_to(static_cast<int16_t>(30'000 * size_of()), int16_t{30'000}, count, MPI_SHORT,
                        MPI_SUM),
         "sums to wrap");
  expect(reduces_to(1, 1 << rank, count, MPI_INT, MPI_LAND), "any bit to mean true");
  using Complex = std::complex<double>;
  expect(reduces_to(Complex(size_of(), -2 * size_of()), Complex(1, -2), count,
                    MPI_CXX_DOUBLE_COMPLEX, MPI_SUM),
         "a complex sum");
  expect(reduces_to(std::pair(0.0, 0), std::pair(rank % 2 == 0 ? 0.0 : -0.0, last - rank), count,
                    MPI_DOUBLE_INT, MPI_MAXLOC),
         "a tie to go to the lowest index");
}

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
    check_known_answers(count);
  }
});

// On each rank: one for the operation and two for the datatype, and then one that Tutti runs.
const Scenario kHostReductions("host_reductions", [] {
  // The standard forbids this, so whether it works is the host MPI's decision.
  expect(reduces_to(static_cast<char>(size_of()), char{1}, 1, MPI_CHAR, MPI_SUM),
         "a sum of characters");

  MPI_Op sum = MPI_OP_NULL;
  MPI_Op_create(
      [](void* in, void* inout, int* count, MPI_Datatype* datatype) {
        int bytes = 0;
        MPI_Type_size(*datatype, &bytes);
        auto* sums = static_cast<char*>(inout);
        std::transform(sums, sums + std::ptrdiff_t{*count} * bytes, static_cast<char*>(in), sums,
                       std::plus());
      },
      /*commute=*/1, &sum);
  std::vector<char> values((size_t{1} << 20U) + 1, 1);
  MPI_Datatype too_long = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(values.size()), MPI_CHAR, &too_long);
  MPI_Type_commit(&too_long);
  MPI_Allreduce(MPI_IN_PLACE, values.data(), 1, too_long, sum, MPI_COMM_WORLD);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), 1, MPI_CHAR, sum, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect(values.back() == size_of() && values.front() == size_of() * size_of(), "both sums");
  MPI_Type_free(&too_long);
  MPI_Op_free(&sum);
  check_allreduce(MPI_COMM_WORLD, {});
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
  if (!kIsOpenMpi) {
    MPI_Bcast(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
    return;
  }
  // Open MPI allows this, even on some ranks alone.
  int value = 1;
  const int other = 1;
  MPI_Allreduce(is_root ? &value : &other, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  expect(value == size_of(), "one element to be its own destination");
});

}  // namespace
}  // namespace tutti::test
