#include "runtime/mpi/offloader.hpp"

#include <utility>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

bool Offloader::run(const Arguments& arguments) {
  if (is_null(arguments.communicator, MPI_COMM_NULL)) {
    runtime_.count_host_call(
        {.routine = arguments.routine, .left_to_host = core::Reason::kErroneous});
    return false;
  }
  Communicator& communicator = communicators_.find(arguments.communicator);
  core::Group& group = *communicator.group;
  // An intercommunicator's arguments follow other rules, and its lists have other lengths.
  if (group.membership() != core::Membership::kThisJob) {
    return runtime_.run(group, {.routine = arguments.routine}, {});
  }
  const core::Call call = describer_.describe(arguments, communicator);
  if (call.left_to_host || call.folding != core::Folding::kCard)
    return runtime_.run(group, call, {});
  if (!group.is_introduced())
    runtime_.introduce(group, communicators_.roster_of(arguments.communicator));

  const Payload payload(arguments, communicator, packer_);
  const Buffers& buffers = payload.buffers();
  const CollectiveKind kind = core::kind_of(call.routine).value();
  const bool irregular = core::is_irregular(call.routine);
  const size_t single =
      irregular || kind == CollectiveKind::kReduceScatter ? buffers.single_bytes : call.bytes;
  const auto operand = [&](const void* start, const std::vector<host::Block>& blocks) {
    return blocks.empty() ? host::Operand::end_to_end(start, single)
                          : host::Operand::listed(start, blocks.data());
  };
  host::Collective collective{
      .kind = kind,
      .root = static_cast<uint32_t>(arguments.root),
      .bytes = irregular ? 0 : single,
      .irregular = irregular,
      .in_place = arguments.send.in_place() || arguments.receive.in_place()};
  const bool is_root = communicator.rank == arguments.root;
  if (host::gives(kind, is_root) || kind == CollectiveKind::kBroadcast)
    collective.source = operand(buffers.source, buffers.source_blocks);
  if (host::gets(kind, is_root))
    collective.destination = operand(buffers.destination, buffers.destination_blocks);
  if (is_reduction(kind)) {
    const Reduction reduction =
        describer_.reductions().find(arguments.operation, arguments.send.datatype);
    collective.fold = host::folder_for(*reduction.type, *reduction.operation);
    collective.in_place = buffers.source == buffers.destination;
  }
  if (!runtime_.run(group, call, collective)) return false;
  payload.deliver();
  return true;
}

}  // namespace tutti::mpi
