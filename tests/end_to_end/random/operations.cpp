#include "tests/end_to_end/random/operations.hpp"

#include <algorithm>
#include <array>

#include "tests/end_to_end/random/failure.hpp"

namespace tutti::tester {
namespace {

// A user's function is given only a handle, from which it must tell where the elements lie.
std::vector<const Shape*> shapes_in_use;
thread_local bool is_programs_thread = false;

template <Operation Which>
void apply(void* left, void* right, int* items, MPI_Datatype* type) {
  if (!is_programs_thread) fail("a user's operation ran on another thread");
  const auto found = std::ranges::find(shapes_in_use, *type, &Shape::type);
  if (found == shapes_in_use.end()) fail("a user's operation got a type that is not the call's");
  const Shape& shape = **found;
  const Element& element = element_of_users(Which);
  for (size_t index = 0; index < *items * shape.offsets.size(); ++index) {
    element.fold(Which, static_cast<std::byte*>(left) + shape.offset(index),
                 static_cast<std::byte*>(right) + shape.offset(index));
  }
}

}  // namespace

OperationHandle::OperationHandle(Operation operation, ShapePointer shape) {
  using enum Operation;
  if (!is_users(operation)) {
    const auto handles = std::to_array<MPI_Op>({MPI_OP_NULL, MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX,
                                                MPI_LAND, MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR,
                                                MPI_BXOR, MPI_MINLOC, MPI_MAXLOC, MPI_SUM});
    handle_ = handles.at(static_cast<size_t>(operation));
    return;
  }
  is_programs_thread = true;
  users_shape_ = std::move(shape);
  shapes_in_use.push_back(users_shape_.get());
  const bool commutes = operation == kUserSum;
  MPI_Op_create(commutes ? apply<kUserSum> : apply<kUserCompose>, commutes ? 1 : 0, &handle_);
}

OperationHandle::~OperationHandle() {
  if (!users_shape_) return;
  MPI_Op_free(&handle_);
  std::erase(shapes_in_use, users_shape_.get());
}

const Element& element_of_users(Operation operation) {
  return elements()[operation == Operation::kUserSum ? 0 : 1];
}

const char* name_of(Operation operation) {
  constexpr std::array kNames = {
      "none", "sum", "prod", "min",    "max",    "land",        "lor",        "lxor",
      "band", "bor", "bxor", "minloc", "maxloc", "rounded sum", "user's sum", "user's composition"};
  return kNames.at(static_cast<size_t>(operation));
}

}  // namespace tutti::tester
