// A random datatype made of one basic type, and the oracle's own account of where its elements lie.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/end_to_end/random/elements.hpp"
#include "tests/end_to_end/random/random.hpp"

namespace tutti::tester {

struct Shape {
  Shape() = default;
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  ~Shape() { free_type(); }

  // The rest stays valid.
  void free_type();
  // Of the element with this index, in a run of items.
  MPI_Aint offset(size_t index) const {
    return static_cast<MPI_Aint>(index / offsets.size()) * extent + offsets[index % offsets.size()];
  }

  MPI_Datatype type = MPI_DATATYPE_NULL;
  bool is_derived = false;
  std::string name;
  std::vector<MPI_Aint> offsets;  // Of one item's elements, in order.
  // All of them lie between these bounds, so items never overlap.
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
};

using ShapePointer = std::shared_ptr<Shape>;

ShapePointer basic_shape(const Element& element);
// Committed. An item has `count` elements.
ShapePointer random_shape(const Element& element, int count, Random& random);
// The same at an absolute address, for MPI_BOTTOM. Only its type is of use.
ShapePointer placed_at(const Shape& shape, const void* address);

}  // namespace tutti::tester
