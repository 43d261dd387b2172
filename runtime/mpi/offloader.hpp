// Takes a collective through its steps: describe it, choose its path, prepare its data, start it,
// and deliver the result.
#pragma once

#include <memory>
#include <optional>

#include "runtime/core/runtime.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/communicators.hpp"
#include "runtime/mpi/describer.hpp"
#include "runtime/mpi/packer.hpp"
#include "runtime/mpi/payload.hpp"

namespace tutti::mpi {

// A started collective. Once the request is done, the payload is to be delivered.
struct Operation {
  Payload payload;
  std::unique_ptr<core::Request> request;
};

class Offloader {
 public:
  explicit Offloader(core::Runtime& runtime) : runtime_(runtime) {}

  // Counts the call. Nothing if the host MPI is to run it. Blocks only to form a group.
  std::optional<Operation> start(const Arguments& arguments);
  void finish(const Operation& operation);

  const Communicators& communicators() const { return communicators_; }

 private:
  core::Path route(const core::Call& call, Communicator& communicator, MPI_Comm handle);

  core::Runtime& runtime_;
  Communicators communicators_;
  Packer packer_;
  Describer describer_{packer_};
};

}  // namespace tutti::mpi
