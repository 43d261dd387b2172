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

class Offloader {
 public:
  explicit Offloader(core::Runtime& runtime) : runtime_(runtime) {}

  // Counts the call. False if the host MPI is to run it.
  bool run(const Arguments& arguments);

  const Communicators& communicators() const { return communicators_; }

 private:
  core::Runtime& runtime_;
  Communicators communicators_;
  Packer packer_;
  Describer describer_{packer_};
};

}  // namespace tutti::mpi
