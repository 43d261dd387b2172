#pragma once

#include "runtime/core/call.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/communicators.hpp"
#include "runtime/mpi/packer.hpp"
#include "runtime/mpi/reductions.hpp"

namespace tutti::mpi {

// Checks a call's arguments, and finds what of them is equal on every member. Thread-safe.
class Describer {
 public:
  explicit Describer(const Packer& packer) : packer_(packer) {}

  // For an intracommunicator. Throws if the call is wrong in a way that the host MPI overlooks.
  core::Call describe(const Arguments& arguments, const Communicator& communicator) const;

  const Reductions& reductions() const { return reductions_; }

 private:
  // Whether the host MPI insists on a committed datatype.
  enum class Scrutiny : uint8_t { kLax, kStrict };

  bool is_malformed(const BufferArgument& buffer, int members, Scrutiny scrutiny) const;
  bool is_refused(const Arguments& arguments, const Communicator& communicator) const;

  const Packer& packer_;
  Reductions reductions_;
};

}  // namespace tutti::mpi
