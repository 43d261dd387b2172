// Every reduction under operations that only software has: the program's own, products, and those
// on long doubles.
#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <thread>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

// `Case` has Element, value(rank, index), blank(), and fold(left, right). Makes six calls.
template <class Case>
void check_reductions(const Case& it, MPI_Datatype datatype, MPI_Op operation, int count,
                      bool in_place) {
  using Vector = std::vector<typename Case::Element>;
  MPI_Comm world = MPI_COMM_WORLD;
  const int rank = rank_in();
  const int ranks = size_of();
  // The result is the fold of the first `members` ranks' elements, from `first` on.
  const auto check = [&](const char* name, int given, int first, int length, int members,
                         const auto& call) {
    Vector input;
    for (int index = 0; index < given; ++index) input.push_back(it.value(rank, index));
    const Vector before = input;
    Vector output = in_place ? input : Vector(static_cast<size_t>(length), it.blank());
    output.push_back(it.blank());
    Vector expected = output;
    for (int index = 0; index < length && members > 0; ++index) {
      expected[index] = it.value(members - 1, first + index);
      for (int member = members - 2; member >= 0; --member) {
        expected[index] = it.fold(it.value(member, first + index), expected[index]);
      }
    }
    const bool is_ignored = members == 0 && length == 0;
    call(in_place && !is_ignored ? MPI_IN_PLACE : input.data(), output.data());
    // A reduce-scatter in place may use the rest of its buffer.
    expect(input == before && output.back() == expected.back() &&
               std::equal(output.begin(), output.begin() + length, expected.begin()),
           name);
  };
  const auto whole = [&](auto routine) {
    return [=](const void* in, void* out) { routine(in, out, count, datatype, operation, world); };
  };
  check("the allreduce", count, 0, count, ranks, whole(MPI_Allreduce));
  check("the scan", count, 0, count, rank + 1, whole(MPI_Scan));
  check("the exscan", count, 0, count, rank, whole(MPI_Exscan));
  check("the blocks", count * ranks, count * rank, count, ranks, whole(MPI_Reduce_scatter_block));
  const int root = count % ranks;
  const bool is_root = rank == root;
  check("the reduce", count, 0, is_root ? count : 0, is_root ? ranks : 0,
        [&](const void* in, void* out) {
          MPI_Reduce(in, out, count, datatype, operation, root, world);
        });
  // Member m has m * count elements.
  std::vector<int> counts(static_cast<size_t>(ranks));
  for (int member = 0; member < ranks; ++member) counts[member] = member * count;
  check("the uneven blocks", count * ranks * (ranks - 1) / 2, count * rank * (rank - 1) / 2,
        counts[rank], ranks, [&](const void* in, void* out) {
          MPI_Reduce_scatter(in, out, counts.data(), datatype, operation, world);
        });
}

// 24 calls.
template <class Case>
void check_sizes(const Case& it, MPI_Datatype datatype, MPI_Op operation, int longest = 5000) {
  for (const int count : {1, longest}) {
    for (const bool in_place : {false, true})
      check_reductions(it, datatype, operation, count, in_place);
  }
}

// Maps x -> scale * x + shift, whose composition does not commute. The datatype may leave out
// `own`.
template <size_t Maps, bool HasGap>
struct Compositions {
  struct Element {
    bool operator==(const Element&) const = default;

    std::array<uint32_t, Maps> scales;
    uint32_t own;
    std::array<uint32_t, Maps> shifts;
  };

  static Element blank() { return {{}, 77, {}}; }
  static Element value(int rank, int index) {
    Element element = blank();
    for (uint32_t map = 0; map < Maps; ++map) {
      element.scales[map] = 2 * (rank + index + map) + 3;
      element.shifts[map] = 1000 * rank + index;
    }
    return element;
  }
  static Element fold(const Element& left, Element right) {
    for (size_t map = 0; map < Maps; ++map) {
      right.shifts[map] += right.scales[map] * left.shifts[map];
      right.scales[map] *= left.scales[map];
    }
    return right;
  }

  static inline MPI_Datatype datatype = MPI_DATATYPE_NULL;
  static inline const std::thread::id kCaller = std::this_thread::get_id();

  // Spoils what it may not keep: its first argument, and the gaps of its second.
  static void function(void* in, void* inout, int* count, MPI_Datatype* given) {
    expect(*given == datatype && std::this_thread::get_id() == kCaller &&
               reinterpret_cast<uintptr_t>(in) % alignof(Element) == 0,
           "the call's own datatype and thread, and aligned elements");
    auto* left = static_cast<Element*>(in);
    auto* right = static_cast<Element*>(inout);
    for (int index = 0; index < *count; ++index) {
      right[index] = fold(left[index], right[index]);
      left[index] = {};
      if (HasGap) right[index].own = 0;
    }
  }

  static void check(int longest) {
    if (HasGap) {
      // Packed in another order than it lies in memory.
      const int places[] = {Maps + 1, 0};
      MPI_Type_create_indexed_block(2, Maps, places, MPI_UINT32_T, &datatype);
    } else {
      MPI_Type_contiguous(2 * Maps + 1, MPI_UINT32_T, &datatype);
    }
    MPI_Type_commit(&datatype);
    MPI_Op operation = MPI_OP_NULL;
    MPI_Op_create(function, /*commute=*/0, &operation);
    check_sizes(Compositions{}, datatype, operation, longest);
    MPI_Op_free(&operation);
    MPI_Type_free(&datatype);
  }
};

template <class Number>
struct Arithmetic {
  using Element = Number;
  static Number blank() { return Number(77); }
  // Products of these are exact.
  static Number value(int rank, int index) {
    const int small = (rank + index) % 5 + 1;
    if constexpr (std::is_arithmetic_v<Number>) {
      return static_cast<Number>(index % 2 == 0 ? small : -small);
    } else {
      return Number(small, index % 3);
    }
  }

  Number (*fold)(Number, Number) = [](Number left, Number right) -> Number { return left * right; };
};

struct LongPairs {
  struct Element {
    bool operator==(const Element&) const = default;

    long double value;
    int index;
    int own;
  };
  static Element blank() { return {0, -1, 77}; }
  static Element value(int rank, int index) {
    return {1 + 0x1p-60L * ((rank + index) % 2), rank, 77};
  }
  static Element fold(const Element& left, const Element& right) {
    return left.value >= right.value ? left : right;
  }
};

// 72 calls a rank.
const Scenario kUserOperations("user_operations", [] {
  Compositions<1, false>::check(5000);
  Compositions<1, true>::check(5000);
  MPI_Op sum = MPI_OP_NULL;
  MPI_Op_create(
      [](void* in, void* inout, int* count, MPI_Datatype* /*datatype*/) {
        auto* sums = static_cast<int*>(inout);
        std::transform(sums, sums + *count, static_cast<int*>(in), sums, std::plus());
      },
      /*commute=*/1, &sum);
  check_sizes(Arithmetic<int>{[](int left, int right) { return left + right; }}, MPI_INT, sum);
  MPI_Op_free(&sum);
});

// 24 calls a rank, with elements longer than the function's usual batch.
const Scenario kLongElements("long_elements", [] { Compositions<1500, true>::check(7); });

// 72 calls a rank.
const Scenario kProducts("products", [] {
  check_sizes(Arithmetic<uint8_t>{}, MPI_UINT8_T, MPI_PROD);
  check_sizes(Arithmetic<double>{}, MPI_DOUBLE, MPI_PROD);
  check_sizes(Arithmetic<std::complex<float>>{}, MPI_C_FLOAT_COMPLEX, MPI_PROD);
});

// 120 calls a rank.
const Scenario kLongDoubles("long_doubles", [] {
  using Real = long double;
  using Complex = std::complex<Real>;
  check_sizes(Arithmetic<Real>{}, MPI_LONG_DOUBLE, MPI_PROD, 300);
  check_sizes(Arithmetic<Real>{[](Real left, Real right) { return std::min(left, right); }},
              MPI_LONG_DOUBLE, MPI_MIN, 300);
  check_sizes(Arithmetic<Complex>{}, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD, 300);
  check_sizes(Arithmetic<Complex>{[](Complex left, Complex right) { return left + right; }},
              MPI_C_LONG_DOUBLE_COMPLEX, MPI_SUM, 300);
  check_sizes(LongPairs{}, MPI_LONG_DOUBLE_INT, MPI_MAXLOC, 3000);
});

}  // namespace
}  // namespace tutti::test
