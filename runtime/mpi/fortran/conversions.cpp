#include "runtime/mpi/fortran/conversions.hpp"

#include <cstring>
#include <string_view>

#include "runtime/mpi/fortran/sentinels.hpp"

namespace tutti::mpi::fortran {

void* buffer_of(void* address) {
  const Sentinel sentinel = sentinel_at(address);
  if (sentinel == Sentinel::kInPlace) return MPI_IN_PLACE;
  return sentinel == Sentinel::kBottom ? MPI_BOTTOM : address;
}

const int* weights_of(const MPI_Fint* address) {
  const Sentinel sentinel = sentinel_at(address);
  if (sentinel == Sentinel::kUnweighted) return MPI_UNWEIGHTED;
  return sentinel == Sentinel::kNoWeights ? MPI_WEIGHTS_EMPTY : address;
}

std::string trimmed(const char* text, size_t length) {
  // Older compilers pass an int, and leave the rest of the word undefined.
  std::string_view rest(text, static_cast<unsigned>(length));
  while (rest.starts_with(' ')) rest.remove_prefix(1);
  while (rest.ends_with(' ')) rest.remove_suffix(1);
  return std::string(rest);
}

Requests::Requests(MPI_Fint* handles, int count) : handles_(handles), values_(count) {
  for (size_t index = 0; index < values_.size(); ++index) {
    values_.data()[index] = RequestHandle::to_c(handles[index]);
  }
}

// No call changes a request to anything but null.
Requests::~Requests() {
  const MPI_Fint null = RequestHandle::to_fortran(MPI_REQUEST_NULL);
  for (size_t index = 0; index < values_.size(); ++index) {
    if (values_.data()[index] == MPI_REQUEST_NULL && handles_[index] != null) {
      handles_[index] = null;
    }
  }
}

// Under both MPIs, a status has C's bytes in every binding, but not always C's alignment. It is
// copied in too, since a call leaves some of it alone.
Statuses::Statuses(MPI_Fint* statuses, int count)
    : statuses_(sentinel_at(statuses) == Sentinel::kIgnoredStatus ? nullptr : statuses),
      values_(statuses_ == nullptr ? 0 : count) {
  if (statuses_ != nullptr) {
    std::memcpy(values_.data(), statuses_, values_.size() * sizeof(MPI_Status));
  }
}

Statuses::~Statuses() {
  if (statuses_ != nullptr) {
    std::memcpy(statuses_, values_.data(), values_.size() * sizeof(MPI_Status));
  }
}

}  // namespace tutti::mpi::fortran
