// Turns Fortran's arguments into C's. Each class is a temporary in the call of the C routine: it
// converts to the pointer that C wants, and its destructor writes the result back.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace tutti::mpi::fortran {

static_assert(std::is_same_v<MPI_Fint, int>, "arrays of INTEGER are passed on as they are");

void* buffer_of(void* address);
const int* weights_of(const MPI_Fint* address);
std::string trimmed(const char* text, size_t length);

struct CommHandle {
  using Type = MPI_Comm;
  static Type to_c(MPI_Fint handle) { return PMPI_Comm_f2c(handle); }
  static MPI_Fint to_fortran(Type handle) { return PMPI_Comm_c2f(handle); }
};

struct RequestHandle {
  using Type = MPI_Request;
  static Type to_c(MPI_Fint handle) { return PMPI_Request_f2c(handle); }
  static MPI_Fint to_fortran(Type handle) { return PMPI_Request_c2f(handle); }
};

class Temporary {
 public:
  Temporary() = default;
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
};

// A handle that the call may change.
template <class Handle>
class Updated : Temporary {
 public:
  using Type = typename Handle::Type;

  explicit Updated(MPI_Fint* handle) : Updated(handle, Handle::to_c(*handle)) {}
  ~Updated() {
    if (value_ != before_) *handle_ = Handle::to_fortran(value_);
  }
  operator Type*() { return &value_; }

 protected:
  Updated(MPI_Fint* handle, Type before) : handle_(handle), before_(before), value_(before) {}

 private:
  MPI_Fint* handle_;
  Type before_;
  Type value_;
};

// A handle that the call makes, unless it fails.
template <class Handle>
class New : public Updated<Handle> {
 public:
  explicit New(MPI_Fint* handle) : Updated<Handle>(handle, {}) {}
};

class Flag : Temporary {
 public:
  explicit Flag(MPI_Fint* logical) : logical_(logical) {}
  ~Flag() { *logical_ = value_ != 0 ? 1 : 0; }
  operator int*() { return &value_; }

 private:
  MPI_Fint* logical_;
  int value_ = 0;
};

// Fortran counts from 1.
class Index : Temporary {
 public:
  explicit Index(MPI_Fint* index) : index_(index) {}
  ~Index() { *index_ = value_ == MPI_UNDEFINED ? MPI_UNDEFINED : value_ + 1; }
  operator int*() { return &value_; }

 private:
  MPI_Fint* index_;
  int value_ = MPI_UNDEFINED;
};

class Indices : Temporary {
 public:
  // The call sets the count, unless it fails.
  Indices(MPI_Fint* indices, MPI_Fint* count) : indices_(indices), count_(count) { *count = 0; }
  ~Indices() {
    for (int position = 0; position < *count_; ++position) ++indices_[position];
  }
  operator int*() { return indices_; }

 private:
  MPI_Fint* indices_;
  const MPI_Fint* count_;
};

// An array that is on the stack if it is short, since programs test requests in tight loops.
template <class Element>
class Scratch : Temporary {
 public:
  // A negative count is for the C routine to refuse.
  explicit Scratch(int count) : size_(count < 0 ? 0 : static_cast<size_t>(count)) {
    if (size_ > few_.size()) many_.resize(size_);
  }
  size_t size() const { return size_; }
  Element* data() { return many_.empty() ? few_.data() : many_.data(); }

 private:
  size_t size_;
  std::array<Element, 8> few_ = {};
  std::vector<Element> many_;
};

class Requests {
 public:
  Requests(MPI_Fint* handles, int count);
  ~Requests();
  operator MPI_Request*() { return values_.data(); }

 private:
  MPI_Fint* handles_;
  Scratch<MPI_Request> values_;
};

class Statuses {
 public:
  explicit Statuses(MPI_Fint* statuses, int count = 1);
  ~Statuses();
  operator MPI_Status*() { return statuses_ == nullptr ? MPI_STATUSES_IGNORE : values_.data(); }

 private:
  MPI_Fint* statuses_;  // Null if they are ignored.
  Scratch<MPI_Status> values_;
};

}  // namespace tutti::mpi::fortran
