// A call counts as erroneous only if the host MPI is sure to refuse it. Were one member to hand a
// call over that the host then ran, it would wait for the others for ever.
#include "runtime/mpi/offloader.hpp"

#include <memory>
#include <vector>

#include "runtime/mpi/datatypes.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

using core::Routine;

// Also false for an intercommunicator's MPI_ROOT and MPI_PROC_NULL, whose other arguments may then
// mean nothing.
bool is_member(int rank, const Communicator& communicator) {
  return rank >= 0 && rank < communicator.size;
}

const void* source_of(const ReductionArguments& arguments) {
  return arguments.send == MPI_IN_PLACE ? arguments.receive : arguments.send;
}

}  // namespace

bool Offloader::barrier(MPI_Comm handle) {
  if (is_null(handle, MPI_COMM_NULL)) return refuse(Routine::kBarrier);
  Communicator& communicator = communicators_.find(handle);
  const core::Call call{.routine = Routine::kBarrier};
  const std::optional<core::Path> path = route(call, communicator, handle);
  if (path) run(call, communicator, *path, {});
  return path.has_value();
}

bool Offloader::broadcast(const TypedBuffer& buffer, int root, MPI_Comm handle) {
  if (is_null(handle, MPI_COMM_NULL)) return refuse(Routine::kBcast);
  Communicator& communicator = communicators_.find(handle);
  core::Call call{.routine = Routine::kBcast, .root = static_cast<uint32_t>(root)};
  call.erroneous = !is_member(root, communicator) || buffer.start == MPI_IN_PLACE ||
                   buffer.count < 0 || is_null(buffer.datatype, MPI_DATATYPE_NULL) ||
                   (combiner_of(buffer.datatype) != MPI_COMBINER_NAMED &&
                    !packer_.is_committed(buffer.datatype));
  if (!call.erroneous) call.bytes = static_cast<size_t>(buffer.count) * type_bytes(buffer.datatype);
  const std::optional<core::Path> path = route(call, communicator, handle);
  if (!path) return false;

  if (call.bytes == 0 || is_dense(buffer.datatype)) {
    run(call, communicator, *path, {buffer.start, buffer.start});
    return true;
  }
  const auto packed = std::make_unique_for_overwrite<std::byte[]>(call.bytes);
  if (communicator.rank == root) packer_.pack(buffer, {packed.get(), call.bytes});
  run(call, communicator, *path, {packed.get(), packed.get()});
  if (communicator.rank != root) packer_.unpack({packed.get(), call.bytes}, buffer);
  return true;
}

bool Offloader::reduce(const ReductionArguments& arguments, int root, MPI_Comm handle) {
  if (is_null(handle, MPI_COMM_NULL)) return refuse(Routine::kReduce);
  Communicator& communicator = communicators_.find(handle);
  const bool is_root = communicator.rank == root;
  const bool bad_buffers = is_root
                               ? arguments.receive == MPI_IN_PLACE ||
                                     (arguments.send == arguments.receive && arguments.count > 0)
                               : arguments.send == MPI_IN_PLACE;
  core::Call call{.routine = Routine::kReduce, .erroneous = true};
  if (is_member(root, communicator) && !bad_buffers) {
    call = describe(Routine::kReduce, arguments);
    call.root = static_cast<uint32_t>(root);
  }
  const std::optional<core::Path> path = route(call, communicator, handle);
  if (!path) return false;
  run(call, communicator, *path, {source_of(arguments), is_root ? arguments.receive : nullptr});
  return true;
}

bool Offloader::allreduce(const ReductionArguments& arguments, MPI_Comm handle) {
  if (is_null(handle, MPI_COMM_NULL)) return refuse(Routine::kAllreduce);
  Communicator& communicator = communicators_.find(handle);
  core::Call call = describe(Routine::kAllreduce, arguments);
  // Open MPI lets one element be its own destination.
  call.erroneous |= arguments.receive == MPI_IN_PLACE ||
                    (arguments.send == arguments.receive && arguments.count > 1);
  const std::optional<core::Path> path = route(call, communicator, handle);
  if (path) run(call, communicator, *path, {source_of(arguments), arguments.receive});
  return path.has_value();
}

bool Offloader::refuse(Routine routine) {
  runtime_.count_host_call({.routine = routine, .erroneous = true});
  return false;
}

core::Call Offloader::describe(Routine routine, const ReductionArguments& arguments) const {
  core::Call call{.routine = routine,
                  .erroneous = arguments.count < 0 || is_null(arguments.operation, MPI_OP_NULL) ||
                               is_null(arguments.datatype, MPI_DATATYPE_NULL)};
  if (call.erroneous) return call;
  call.reduction = reductions_.find(arguments.operation, arguments.datatype);
  if (call.reduction->type) {
    // The card folds a pair type with its padding.
    call.bytes = static_cast<size_t>(arguments.count * type_extent(arguments.datatype));
  }
  return call;
}

std::optional<core::Path> Offloader::route(const core::Call& call, Communicator& communicator,
                                           MPI_Comm handle) {
  core::Choice choice = runtime_.select(communicator.group, call);
  if (communicator.group.needs_forming(choice.path)) {
    const core::GroupOffer own = runtime_.offer();
    std::vector<core::GroupOffer> offers(static_cast<size_t>(communicator.size));
    require_success(
        PMPI_Allgather(&own, sizeof(own), MPI_BYTE, offers.data(), sizeof(own), MPI_BYTE, handle));
    runtime_.form(communicator.group, offers, static_cast<uint32_t>(communicator.rank));
    choice = runtime_.select(communicator.group, call);
  }
  runtime_.count(call, choice);
  if (choice.path == core::Path::kMpi) return std::nullopt;
  return choice.path;
}

void Offloader::run(const core::Call& call, Communicator& communicator, core::Path path,
                    const core::Buffers& buffers) {
  runtime_.wait(*runtime_.start(communicator.group, path, call, buffers));
}

}  // namespace tutti::mpi
