// A collective call as the program made it, in one form for every routine. Making one reads nothing
// that its pointers and handles refer to, since the standard ignores many of them.
#pragma once

#include <mpi.h>

#include <cstdint>

#include "runtime/core/call.hpp"

namespace tutti::mpi {

// A buffer, and the arguments that say where its blocks lie.
struct BufferArgument {
  enum class Form : uint8_t {
    kSingle,
    // These have a block for each member.
    kRegular,
    kV,
    kW,
  };

  static BufferArgument single(const void* start, int count, MPI_Datatype datatype) {
    return {Form::kSingle, const_cast<void*>(start), count, datatype};
  }
  static BufferArgument regular(const void* start, int count, MPI_Datatype datatype) {
    return {Form::kRegular, const_cast<void*>(start), count, datatype};
  }
  static BufferArgument v(const void* start, const int* counts, const int* displacements,
                          MPI_Datatype datatype) {
    return {Form::kV, const_cast<void*>(start), 0, datatype, counts, displacements};
  }
  static BufferArgument w(const void* start, const int* counts, const int* displacements,
                          const MPI_Datatype* datatypes) {
    return {Form::kW, const_cast<void*>(start), 0, {}, counts, displacements, datatypes};
  }

  bool in_place() const { return start == MPI_IN_PLACE; }
  bool is_listed() const { return form == Form::kV || form == Form::kW; }
  bool lacks_a_list() const {
    return (is_listed() && (counts == nullptr || displacements == nullptr)) ||
           (form == Form::kW && datatypes == nullptr);
  }

  int block_count(int members) const { return form == Form::kSingle ? 1 : members; }
  int count_for(int member) const { return is_listed() ? counts[member] : count; }
  MPI_Datatype datatype_for(int member) const {
    return form == Form::kW ? datatypes[member] : datatype;
  }

  Form form = Form::kSingle;
  void* start = nullptr;  // May be MPI_BOTTOM or MPI_IN_PLACE.
  int count = 0;
  MPI_Datatype datatype = {};
  const int* counts = nullptr;
  const int* displacements = nullptr;  // In extents, but in bytes in a w form.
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
