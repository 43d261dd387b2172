// Turns MPI's arguments into the runtime's calls.
#pragma once

#include <mpi.h>

#include <optional>

#include "runtime/core/runtime.hpp"
#include "runtime/mpi/communicators.hpp"
#include "runtime/mpi/packer.hpp"
#include "runtime/mpi/reductions.hpp"

namespace tutti::mpi {

struct ReductionArguments {
  const void* send;  // May be MPI_IN_PLACE.
  void* receive;
  int count;
  MPI_Datatype datatype;
  MPI_Op operation;
};

// Each collective counts the call, and returns false if the host MPI is to run it.
class Offloader {
 public:
  explicit Offloader(core::Runtime& runtime) : runtime_(runtime) {}

  bool barrier(MPI_Comm handle);
  bool broadcast(const TypedBuffer& buffer, int root, MPI_Comm handle);
  bool reduce(const ReductionArguments& arguments, int root, MPI_Comm handle);
  bool allreduce(const ReductionArguments& arguments, MPI_Comm handle);

  const Communicators& communicators() const { return communicators_; }

 private:
  bool refuse(core::Routine routine);
  core::Call describe(core::Routine routine, const ReductionArguments& arguments) const;
  std::optional<core::Path> route(const core::Call& call, Communicator& communicator,
                                  MPI_Comm handle);
  void run(const core::Call& call, Communicator& communicator, core::Path path,
           const core::Buffers& buffers);

  core::Runtime& runtime_;
  Communicators communicators_;
  Reductions reductions_;
  Packer packer_;
};

}  // namespace tutti::mpi
