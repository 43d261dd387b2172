#include "runtime/mpi/offloader.hpp"

#include <utility>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

std::optional<Operation> Offloader::start(const Arguments& arguments) {
  if (is_null(arguments.communicator, MPI_COMM_NULL)) {
    runtime_.count_host_call({.routine = arguments.routine, .erroneous = true});
    return std::nullopt;
  }
  Communicator& communicator = communicators_.find(arguments.communicator);
  // An intercommunicator's arguments follow other rules, and its lists have other lengths.
  const core::Call call = communicator.group.membership() == core::Membership::kThisJob
                              ? describer_.describe(arguments, communicator)
                              : core::Call{.routine = arguments.routine};
  const core::Path path = route(call, communicator, arguments.communicator);
  if (path == core::Path::kMpi) return std::nullopt;

  Payload payload(arguments, communicator, packer_);
  auto request = runtime_.start(communicator.group, path, call, payload.buffers());
  return Operation{std::move(payload), std::move(request)};
}

void Offloader::finish(const Operation& operation) {
  runtime_.wait(*operation.request);
  operation.payload.deliver();
}

core::Path Offloader::route(const core::Call& call, Communicator& communicator, MPI_Comm handle) {
  core::Choice choice = runtime_.select(communicator.group, call);
  if (communicator.group.needs_forming(choice.path)) {
    runtime_.form(communicator.group, communicators_.roster_of(handle));
    choice = runtime_.select(communicator.group, call);
  }
  runtime_.count(call, choice);
  return choice.path;
}

}  // namespace tutti::mpi
