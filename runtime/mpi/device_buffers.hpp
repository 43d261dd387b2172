// Finds buffers in a GPU's memory. A member can see only its own, so sending a call to the host MPI
// takes a vote, which only a job that had a GPU runtime by the end of MPI_Init pays for. In any
// other job, a member that meets such a buffer copies through its runtime, and tells nobody.
#pragma once

#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/description.hpp"
#include "runtime/mpi/plain_memory.hpp"

namespace tutti::mpi {

class DeviceBuffers {
 public:
  // Collective.
  DeviceBuffers();

  // The same on every rank.
  bool are_expected() const { return are_expected_; }

  const PlainMemory& plain_memory() const { return plain_; }

  // For an offloadable call.
  bool are_in(const Arguments& arguments, const Description& description) const {
    return (description.sends && holds(arguments.send, description.send_type, description)) ||
           (description.receives &&
            holds(arguments.receive, description.receive_type, description));
  }

 private:
  bool holds(const BufferArgument& buffer, const Datatype* type,
             const Description& description) const {
    return !plain_.holds(buffer.start) && ask_runtimes(buffer, type, description);
  }
  static bool ask_runtimes(const BufferArgument& buffer, const Datatype* type,
                           const Description& description);

  PlainMemory plain_;
  bool are_expected_ = false;
};

}  // namespace tutti::mpi
