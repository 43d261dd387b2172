#pragma once

#include <mpi.h>

#include <optional>
#include <utility>
#include <vector>

#include "runtime/core/call.hpp"

namespace tutti::mpi {

// Translates MPI's operations and datatypes. Needs MPI to be initialised.
class Reductions {
 public:
  Reductions();

  // Neither handle is null.
  core::Reduction find(MPI_Op operation, MPI_Datatype datatype) const;

 private:
  std::optional<hls::ElementType> element_type(MPI_Datatype datatype) const;

  std::vector<std::pair<MPI_Datatype, hls::ElementType>> named_types_;
};

}  // namespace tutti::mpi
