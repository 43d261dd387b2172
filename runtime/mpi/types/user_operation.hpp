// An operation of the program's own, on elements in their packed form. The host MPI calls the
// function, since only it knows the language of that. The function sees copies, laid out as its
// datatype says and aligned, so it cannot write to anyone's source.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <memory>

#include "runtime/fold/folder.hpp"
#include "runtime/mpi/types/datatype.hpp"

namespace tutti::mpi {

class UserOperation {
 public:
  // Paths take whole elements, so longer ones would break their bound on memory.
  static constexpr size_t kMostElementBytes = size_t{1} << 20U;

  // No fold is of more than `most_bytes`. The handles and the type last as long as this does.
  UserOperation(MPI_Op operation, MPI_Datatype handle, const Datatype& type, size_t most_bytes);
  UserOperation(const UserOperation&) = delete;
  UserOperation& operator=(const UserOperation&) = delete;
  ~UserOperation() = default;

  host::Folder folder(bool commutes) const;

 private:
  void fold(const std::byte* left, const std::byte* right, std::byte* result, size_t bytes) const;

  MPI_Op operation_;
  MPI_Datatype handle_;
  const Datatype& type_;
  size_t batch_elements_;
  std::unique_ptr<std::byte[]> room_;
  // The origins of the function's two arguments.
  std::byte* in_ = nullptr;
  std::byte* inout_ = nullptr;
};

}  // namespace tutti::mpi
