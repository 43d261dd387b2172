// What happens to a new communicator, so that a nonblocking collective can be its first call.
#pragma once

#include <mpi.h>

#include "runtime/mpi/check/checker.hpp"
#include "runtime/mpi/layer.hpp"

namespace tutti::mpi {

// Whether anything has a use for communicators' names.
inline bool names_matter() {
  Layer* layer = Layer::current();
  return layer != nullptr && (layer->offloader() != nullptr || Checker::current() != nullptr);
}

// After a blocking call that was collective over all of `parent`, or over the child's members alone
// if `parent` is null. `child` may be null on some members.
void record_birth(MPI_Comm parent, MPI_Comm child);

// Does not communicate. Whether the group is now introduced, which is the same on all members.
bool introduce_if_named(core::Group& group, MPI_Comm handle);

// Collective, for a communicator that has a name. Forms its group now, if the runtime wants that.
void prepare_group(MPI_Comm handle);

}  // namespace tutti::mpi
