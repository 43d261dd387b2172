// The handle of an operation: a predefined one, or a user's that lives as long as this does.
#pragma once

#include "tests/end_to_end/random/shape.hpp"

namespace tutti::tester {

class OperationHandle {
 public:
  OperationHandle(Operation operation, ShapePointer shape);
  OperationHandle(const OperationHandle&) = delete;
  OperationHandle& operator=(const OperationHandle&) = delete;
  ~OperationHandle();

  MPI_Op get() const { return handle_; }

 private:
  MPI_Op handle_ = MPI_OP_NULL;
  ShapePointer users_shape_;
};

constexpr bool is_users(Operation operation) {
  return operation == Operation::kUserSum || operation == Operation::kUserCompose;
}
const Element& element_of_users(Operation operation);
const char* name_of(Operation operation);

}  // namespace tutti::tester
