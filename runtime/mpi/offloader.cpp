#include "runtime/mpi/offloader.hpp"

#include <fmt/core.h>

#include <array>

#include "runtime/core/message.hpp"
#include "runtime/mpi/card_faults.hpp"
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/mpi/offloaded.hpp"
#include "runtime/mpi/payload.hpp"
#include "runtime/mpi/plain_call.hpp"

namespace tutti::mpi {
namespace {

constexpr host::Collective kNoData = {};

// By routine, for those that have one. The compiler makes a jump of kind_of().
constexpr auto kKinds = [] {
  std::array<CollectiveKind, static_cast<size_t>(core::Routine::kNeighborAllgather)> kinds = {};
  for (size_t index = 0; index < kinds.size(); ++index) {
    kinds[index] = core::kind_of(static_cast<core::Routine>(index)).value();
  }
  return kinds;
}();

bool is_tuttis(core::Routine routine) {
  return static_cast<size_t>(routine) < kKinds.size();
}

}  // namespace

int Offloader::run(const Arguments& arguments) {
  MPI_Comm handle = arguments.communicator;
  if (is_null(handle, MPI_COMM_NULL) || !is_tuttis(arguments.routine)) {
    runtime_.count_host_call(
        {.routine = arguments.routine, .left_to_host = core::Reason::kErroneous});
    return kLeftToHost;
  }
  const Communicator& communicator = communicators_.find(handle);
  core::Group& group = *communicator.group;
  if (group.membership() == core::Membership::kTwoSided) {
    runtime_.count_host_call(
        {.routine = arguments.routine, .left_to_host = core::Reason::kIntercommunicator});
    return kLeftToHost;
  }
  if (group.is_introduced() && !device_buffers_.are_expected()) {
    PlainCall plain(arguments, kKinds[static_cast<size_t>(arguments.routine)]);
    if (plain.complete(
            arguments, communicator,
            {describer_.datatypes(), describer_.operations(), device_buffers_.plain_memory()})) {
      return runtime_.run(group, plain.call, plain.collective) ? MPI_SUCCESS : kLeftToHost;
    }
  }
  Description description = describe(arguments, communicator, /*nonblocking=*/false);
  if (description.fault != nullptr) return refuse(arguments, description);

  if (description.is_offloadable()) {
    if (!group.is_introduced()) {
      runtime_.introduce(group, roster_of(handle, lineages::find_or_agree(handle)->name));
    }
    if (!device_buffers_.are_expected() || description.kind == CollectiveKind::kBarrier ||
        !any_member_has_device_memory(group, description.is_staged)) {
      const Payload payload(arguments, description);
      return runtime_.run(group, description.call, payload.collective()) ? MPI_SUCCESS
                                                                         : kLeftToHost;
    }
    description.call.left_to_host = core::Reason::kDeviceMemory;
  }
  runtime_.run(group, description.call, kNoData);
  return kLeftToHost;
}

Description Offloader::describe(const Arguments& arguments, const Communicator& communicator,
                                bool nonblocking) {
  Description description(arguments.routine, nonblocking, communicator.rank, communicator.size);
  // An intercommunicator's arguments follow other rules, and its lists have other lengths.
  if (!is_tuttis(arguments.routine) ||
      communicator.group->membership() != core::Membership::kThisJob)
    return description;
  description.kind = kKinds[static_cast<size_t>(arguments.routine)];
  describer_.describe(arguments, description);
  if (description.kind == CollectiveKind::kBarrier || !description.is_offloadable())
    return description;
  if (nonblocking && device_buffers_.are_expected()) {
    // Its members cannot wait to agree.
    description.call.left_to_host = core::Reason::kDeviceMemory;
  } else {
    description.is_staged = device_buffers_.are_in(arguments, description);
  }
  return description;
}

int Offloader::refuse(const Arguments& arguments, const Description& description) {
  runtime_.count_host_call(description.call);
  const Fault& fault = *description.fault;
  // The host MPI's own message will name neither the collective nor the cause.
  if (errors_are_fatal(arguments.communicator)) {
    core::say(fmt::format("erroneous {} on rank {} of its communicator: {}",
                          core::kRoutineNames[static_cast<size_t>(arguments.routine)],
                          description.rank, fault.text));
  }
  PMPI_Comm_call_errhandler(arguments.communicator, fault.error_class);
  return fault.error_class;
}

bool Offloader::any_member_has_device_memory(core::Group& group, bool own) {
  uint8_t any = own ? 1 : 0;
  const host::Operand flag = host::Operand::single(&any, sizeof any);
  const host::Collective vote{
      .kind = CollectiveKind::kAllreduce,
      .bytes = sizeof any,
      .in_place = true,
      .source = flag,
      .destination = flag,
      .fold = host::folder_for(hls::ElementType::kU8, hls::Operation::kBor)};
  // A group that no path takes leaves the call itself to the host MPI too.
  const core::Call call{
      .routine = core::Routine::kAllreduce, .bytes = sizeof any, .counted = false};
  return runtime_.run(group, call, vote) && any != 0;
}

}  // namespace tutti::mpi
