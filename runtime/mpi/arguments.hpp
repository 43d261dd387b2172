// A collective call as the program made it, in one form for every routine. Making one reads nothing
// that its pointers and handles refer to, since the standard ignores many of them.
#pragma once

#include <mpi.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/core/call.hpp"

namespace tutti::mpi {

// An array of int, MPI_Count or MPI_Aint, to which a pointer to any of them converts.
class IntegerList {
 public:
  // Not constexpr, or GCC would clear a new Arguments with a slow string instruction.
  IntegerList(std::nullptr_t /*null*/ = nullptr) {}
  template <std::signed_integral Integer>
    requires(sizeof(Integer) == sizeof(int) || sizeof(Integer) == sizeof(int64_t))
  IntegerList(const Integer* start) : start_(start), is_wide_(sizeof(Integer) != sizeof(int)) {}

  bool is_null() const { return start_ == nullptr; }
  MPI_Count operator[](int index) const {
    if (!is_wide_) return static_cast<const int*>(start_)[index];
    // MPI_Count and MPI_Aint may be different types of one width.
    int64_t value = 0;
    std::memcpy(&value, static_cast<const int64_t*>(start_) + index, sizeof value);
    return value;
  }

 private:
  const void* start_ = nullptr;
  bool is_wide_ = false;
};

// A buffer, and the arguments that say where its blocks lie.
struct BufferArgument {
  enum class Form : uint8_t {
    kSingle,
    // These have a block for each member.
    kRegular,
    kV,
    kW,
  };

  static BufferArgument single(const void* start, MPI_Count count, MPI_Datatype datatype) {
    return {Form::kSingle, const_cast<void*>(start), count, datatype};
  }
  static BufferArgument regular(const void* start, MPI_Count count, MPI_Datatype datatype) {
    return {Form::kRegular, const_cast<void*>(start), count, datatype};
  }
  static BufferArgument v(const void* start, IntegerList counts, IntegerList displacements,
                          MPI_Datatype datatype) {
    return {Form::kV, const_cast<void*>(start), 0, datatype, counts, displacements};
  }
  static BufferArgument w(const void* start, IntegerList counts, IntegerList displacements,
                          const MPI_Datatype* datatypes) {
    return {Form::kW, const_cast<void*>(start), 0, {}, counts, displacements, datatypes};
  }

  bool in_place() const { return start == MPI_IN_PLACE; }
  bool is_listed() const { return form == Form::kV || form == Form::kW; }
  bool lacks_a_list() const {
    return (is_listed() && (counts.is_null() || displacements.is_null())) ||
           (form == Form::kW && datatypes == nullptr);
  }

  int block_count(int members) const { return form == Form::kSingle ? 1 : members; }
  MPI_Count count_for(int member) const { return is_listed() ? counts[member] : count; }
  MPI_Datatype datatype_for(int member) const {
    return form == Form::kW ? datatypes[member] : datatype;
  }

  Form form = Form::kSingle;
  void* start = nullptr;  // May be MPI_BOTTOM or MPI_IN_PLACE.
  MPI_Count count = 0;
  MPI_Datatype datatype = {};
  IntegerList counts = {};
  IntegerList displacements = {};  // In extents, but in bytes in a w form.
  const MPI_Datatype* datatypes = nullptr;
};

// A broadcast's buffer is `receive`. A reduction's counts and datatype are those of `send`.
struct Arguments {
  core::Routine routine = core::Routine::kBarrier;
  MPI_Comm communicator = {};
  BufferArgument send = {};
  BufferArgument receive = {};
  int root = 0;
  MPI_Op operation = {};
};

}  // namespace tutti::mpi
