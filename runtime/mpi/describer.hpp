#pragma once

#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/description.hpp"
#include "runtime/mpi/types/datatypes.hpp"
#include "runtime/mpi/types/reductions.hpp"

namespace tutti::mpi {

// Checks a call's arguments, and finds what of them is equal on every member. It reads nothing that
// the standard ignores, and for predefined types and operations calls no MPI routine. Thread-safe.
class Describer {
 public:
  Describer();

  // For a collective of Tutti's on an intracommunicator. `description` comes with the routine, the
  // kind, the rank and the size.
  void describe(const Arguments& arguments, Description& description);

  Datatypes& datatypes() { return datatypes_; }
  const Operations& operations() const { return operations_; }

 private:
  // Open MPI takes uncommitted types for some buffers, and programs have come to rely on that.
  enum class Commit : bool { kOptional, kRequired };

  const Fault* check_type(MPI_Datatype handle, Commit commit, const Datatype*& type);
  const Fault* check_buffer(const BufferArgument& buffer, int members, Commit commit,
                            const Datatype*& type);
  const Fault* check_blocks(const BufferArgument& buffer, int members, Commit commit,
                            const Datatype*& type);
  size_t block_bytes(const BufferArgument& buffer, const Datatype* type, int block);

  const Fault* describe_broadcast(const Arguments& arguments, Description& description);
  const Fault* describe_exchange(const Arguments& arguments, Description& description);
  const Fault* compare_own_blocks(const Arguments& arguments, Description& description);
  const Fault* describe_reduction(const Arguments& arguments, Description& description);
  const Fault* place_vectors(const Arguments& arguments, Description& description) const;

  Datatypes datatypes_;
  Operations operations_;
  // The host MPI takes equal buffers for MPI_IN_PLACE in most routines.
  bool tolerates_aliases_;
};

}  // namespace tutti::mpi
