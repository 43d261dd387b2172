#include "tests/end_to_end/random/shape.hpp"

#include <array>

namespace tutti::tester {
namespace {

ShapePointer derived(const std::string& constructor, const std::string& inside) {
  auto shape = std::make_shared<Shape>();
  shape->is_derived = true;
  shape->name = constructor + '(' + inside + ')';
  return shape;
}

void append(Shape& shape, const Shape& item, MPI_Aint at) {
  for (const MPI_Aint offset : item.offsets) shape.offsets.push_back(at + offset);
}

ShapePointer resized(const Shape& inner, MPI_Aint lower, MPI_Aint extent) {
  auto shape = derived("resized", inner.name);
  MPI_Type_create_resized(inner.type, lower, extent, &shape->type);
  shape->offsets = inner.offsets;
  shape->lower = lower;
  shape->extent = extent;
  return shape;
}

// `count` items, at multiples of their extent.
ShapePointer repeated(const Shape& item, int count, Random& random) {
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), 0);
  int slots = count;
  ShapePointer shape;
  switch (random.below(5)) {
    case 0:
      shape = derived("contiguous", item.name);
      MPI_Type_contiguous(count, item.type, &shape->type);
      break;
    case 1: {
      shape = derived("vector", item.name);
      const int stride = 1 + random.below(3);
      MPI_Type_vector(count, 1, stride, item.type, &shape->type);
      for (int& place : places) place *= stride;
      slots = places.back() + 1;
      break;
    }
    case 2:
      shape = derived("indexed_block", item.name);
      places = random.permutation(count);
      MPI_Type_create_indexed_block(count, 1, places.data(), item.type, &shape->type);
      break;
    case 3:
      shape = derived("backward_hvector", item.name);
      MPI_Type_create_hvector(count, 1, -2 * item.extent, item.type, &shape->type);
      for (int& place : places) place *= -2;
      slots = 2 * count - 1;
      shape->lower = places.back() * item.extent;
      break;
    default: {
      // Its lower bound is 0, whatever the item's is.
      if (item.lower != 0) return repeated(item, count, random);
      shape = derived("subarray", item.name);
      const std::array sizes = {count, 2};
      const std::array column = {count, 1};
      const std::array starts = {0, 1};
      MPI_Type_create_subarray(2, sizes.data(), column.data(), starts.data(), MPI_ORDER_C,
                               item.type, &shape->type);
      for (int& place : places) place = 2 * place + 1;
      slots = 2 * count;
    }
  }
  for (const int place : places) append(*shape, item, place * item.extent);
  shape->lower += item.lower;
  shape->extent = slots * item.extent;
  return shape;
}

ShapePointer joined(const Shape& first, const Shape& second, MPI_Aint gap) {
  const auto shape = derived("struct", first.name + ", " + second.name);
  const std::array lengths = {1, 1};
  const std::array places = {-first.lower, first.extent + gap - second.lower};
  const std::array types = {first.type, second.type};
  MPI_Type_create_struct(2, lengths.data(), places.data(), types.data(), &shape->type);
  append(*shape, first, places[0]);
  append(*shape, second, places[1]);
  return resized(*shape, 0, first.extent + gap + second.extent);
}

ShapePointer build(const Element& element, int count, Random& random) {
  const auto gap = [&] { return static_cast<MPI_Aint>(element.alignment) * random.below(3); };
  if (random.one_in(8)) {
    const auto inner = build(element, count, random);
    const MPI_Aint before = gap();
    return resized(*inner, inner->lower - before, inner->extent + before + gap());
  }
  if (random.one_in(12)) {
    const auto inner = build(element, count, random);
    auto shape = derived("dup", inner->name);
    MPI_Type_dup(inner->type, &shape->type);
    append(*shape, *inner, 0);
    shape->lower = inner->lower;
    shape->extent = inner->extent;
    return shape;
  }
  if (count == 1) return basic_shape(element);
  if (random.one_in(5)) {
    const int some = 1 + random.below(count - 1);
    const auto first = build(element, some, random);
    const auto second = build(element, count - some, random);
    return joined(*first, *second, gap());
  }
  int items = 2 + random.below(count - 1);
  while (count % items != 0) ++items;
  return repeated(*build(element, count / items, random), items, random);
}

}  // namespace

void Shape::free_type() {
  if (is_derived && type != MPI_DATATYPE_NULL) MPI_Type_free(&type);
}

ShapePointer basic_shape(const Element& element) {
  auto shape = std::make_shared<Shape>();
  shape->type = element.type;
  shape->name = element.name;
  shape->offsets = {0};
  shape->extent = static_cast<MPI_Aint>(element.extent);
  return shape;
}

ShapePointer random_shape(const Element& element, int count, Random& random) {
  ShapePointer shape = build(element, count, random);
  if (shape->is_derived) MPI_Type_commit(&shape->type);
  return shape;
}

ShapePointer placed_at(const Shape& shape, const void* address) {
  auto placed = derived("absolute", shape.name);
  MPI_Aint place = 0;
  MPI_Get_address(address, &place);
  MPI_Type_create_hindexed_block(1, 1, &place, shape.type, &placed->type);
  MPI_Type_commit(&placed->type);
  return placed;
}

}  // namespace tutti::tester
