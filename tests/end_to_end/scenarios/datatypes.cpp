// Broadcasts in which the ranks describe the same integers in different ways.
#include <algorithm>
#include <functional>
#include <numeric>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

constexpr int kGap = -1;

// Where the integers lie in an array.
struct Layout {
  int count = 1;
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  std::function<size_t(size_t)> place = std::identity();
  bool from_bottom = false;
};

enum class Shape : uint8_t {
  kPlain,
  kContiguous,
  kStrided,
  kResized,
  kReversed,  // No gaps, and yet not in order.
  kWrappedReversed,
  kShifted,
  kAbsolute,
};
constexpr int kShapes = static_cast<int>(Shape::kAbsolute) + 1;

Layout make_layout(Shape shape, int integers, const int* array) {
  Layout layout;
  MPI_Datatype* datatype = &layout.datatype;
  const auto doubled = [](size_t index) { return 2 * index; };
  switch (shape) {
    case Shape::kPlain: return {.count = integers, .datatype = MPI_INT};
    case Shape::kContiguous: MPI_Type_contiguous(integers, MPI_INT, datatype); break;
    case Shape::kStrided:
      MPI_Type_vector(integers, 1, 2, MPI_INT, datatype);
      layout.place = doubled;
      break;
    case Shape::kResized:
      MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), datatype);
      layout.count = integers;
      layout.place = doubled;
      break;
    case Shape::kReversed: {
      std::vector<int> places(integers);
      std::iota(places.rbegin(), places.rend(), 0);
      MPI_Type_create_indexed_block(integers, 1, places.data(), MPI_INT, datatype);
      layout.place = [integers](size_t index) { return integers - 1 - index; };
      break;
    }
    case Shape::kWrappedReversed: {
      Layout inner = make_layout(Shape::kReversed, integers, array);
      MPI_Type_contiguous(1, inner.datatype, datatype);
      MPI_Type_free(&inner.datatype);
      layout.place = inner.place;
      break;
    }
    case Shape::kShifted:
    case Shape::kAbsolute: {
      layout.from_bottom = shape == Shape::kAbsolute;
      MPI_Aint offset = sizeof(int);
      if (layout.from_bottom) MPI_Get_address(array + 1, &offset);
      MPI_Type_create_hindexed(1, &integers, &offset, MPI_INT, datatype);
      layout.place = [](size_t index) { return index + 1; };
      break;
    }
  }
  MPI_Type_commit(datatype);
  return layout;
}

void check_shape(Shape shape, int integers, int root) {
  const size_t count = integers;
  std::vector<int> array(
      shape == Shape::kStrided || shape == Shape::kResized ? 2 * count : count + 1, kGap);
  Layout layout = make_layout(shape, integers, array.data());
  if (rank_in() == root) {
    for (size_t index = 0; index < count; ++index) {
      array[layout.place(index)] = static_cast<int>(index);
    }
  }
  MPI_Bcast(layout.from_bottom ? MPI_BOTTOM : array.data(), layout.count, layout.datatype, root,
            MPI_COMM_WORLD);
  for (size_t index = 0; index < count; ++index) {
    expect(array[layout.place(index)] == static_cast<int>(index), "each integer in its place");
  }
  expect(static_cast<size_t>(std::ranges::count(array, kGap)) == array.size() - count,
         "the gaps to be left alone");
  if (shape != Shape::kPlain) MPI_Type_free(&layout.datatype);
}

void check_empty_types() {
  MPI_Datatype empty = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  for (const int root : {0, 1}) {
    const bool odd = rank_in() % 2 == 1;
    MPI_Bcast(nullptr, odd ? 5 : 0, odd ? empty : MPI_INT, root, MPI_COMM_WORLD);
    check_broadcast(MPI_COMM_WORLD, 4, root);
  }
  MPI_Type_free(&empty);
}

void check_predefined_type_with_gap() {
  struct Pair {
    short value;
    int index;
  };
  Pair pairs[2] = {};
  if (rank_in() == 0) pairs[1] = {3, 4};
  MPI_Bcast(pairs, 2, MPI_SHORT_INT, 0, MPI_COMM_WORLD);
  expect(pairs[1].value == 3 && pairs[1].index == 4, "the last pair");
}

const Scenario kDatatypes("datatypes", [] {
  check_empty_types();
  check_predefined_type_with_gap();
  for (const int integers : {5, 3000}) {
    for (int sent = 0; sent < kShapes; ++sent) {
      for (int received = 0; received < kShapes; ++received) {
        const int root = (sent + received) % size_of();
        const int shape = rank_in() == root ? sent : (received + rank_in()) % kShapes;
        check_shape(static_cast<Shape>(shape), integers, root);
      }
    }
  }
  // Longer than any path packs at once.
  check_shape(rank_in() == 0 ? Shape::kAbsolute : Shape::kStrided, (1 << 18) + 3, 0);
});

// The receivers' one element has more bytes than an int can count.
const Scenario kHugeBroadcast("huge_broadcast", [] {
  check_shape(rank_in() == 0 ? Shape::kPlain : Shape::kAbsolute, (1 << 29) + 3, 0);
});

}  // namespace
}  // namespace tutti::test
