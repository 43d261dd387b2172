// A shortcut past Description and Payload, for the calls that programs make most and that are
// shortest: those of the plainest collectives, with one datatype that has no gaps.
#pragma once

#include "runtime/core/call.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/communicators.hpp"
#include "runtime/mpi/plain_memory.hpp"
#include "runtime/mpi/types/datatypes.hpp"
#include "runtime/mpi/types/reductions.hpp"

namespace tutti::mpi {

struct PlainCall {
  struct Surroundings {
    Datatypes& datatypes;
    const Operations& operations;
    const PlainMemory& memory;
  };

  PlainCall(const Arguments& arguments, CollectiveKind kind)
      : call{.routine = arguments.routine},
        collective{.kind = kind, .root = static_cast<uint32_t>(arguments.root)} {}

  // Gives what the long way would. False for any other call, and for any that may be erroneous.
  bool complete(const Arguments& arguments, const Communicator& communicator, Surroundings known);

  core::Call call;
  host::Collective collective;
};

inline bool PlainCall::complete(const Arguments& arguments, const Communicator& communicator,
                                Surroundings known) {
  using enum core::Routine;
  using host::Operand;
  // Longer calls gain nothing, and these cannot overflow.
  constexpr MPI_Count kMostElements = 1 << 16;
  const core::Routine routine = arguments.routine;
  if (routine == kBarrier) return true;
  const bool reduces = routine == kReduce || routine == kAllreduce;
  const bool exchanges = routine == kAllgather || routine == kAlltoall;
  if (!reduces && !exchanges && routine != kBcast) return false;

  const BufferArgument& send = routine == kBcast ? arguments.receive : arguments.send;
  const BufferArgument& receive = arguments.receive;
  if (arguments.root < 0 || arguments.root >= communicator.size || send.count <= 0 ||
      send.count > kMostElements ||
      (exchanges && (receive.count != send.count || receive.datatype != send.datatype))) {
    return false;
  }
  const Datatype* type = known.datatypes.find_known(send.datatype);
  if (type == nullptr || !type->is_dense || type->elements.offset != 0 || type->bytes == 0 ||
      !type->is_committed.load(std::memory_order_relaxed)) {
    return false;
  }
  const size_t bytes = call.bytes = collective.bytes =
      static_cast<size_t>(send.count) * type->bytes;

  const bool gets = routine != kReduce || communicator.rank == arguments.root;
  collective.in_place = routine == kAllreduce && send.in_place();
  const void* source = collective.in_place ? receive.start : send.start;
  const auto own_block =
      static_cast<std::ptrdiff_t>(routine == kAllgather ? bytes * communicator.rank : 0);
  const bool is_aliased =
      routine != kBcast && send.start == host::displaced(receive.start, own_block);
  if (is_aliased || !known.memory.holds(source) || (gets && !known.memory.holds(receive.start))) {
    return false;
  }
  collective.source =
      routine == kAlltoall ? Operand::end_to_end(source, bytes) : Operand::single(source, bytes);
  if (gets) {
    collective.destination = exchanges ? Operand::end_to_end(receive.start, bytes)
                                       : Operand::single(receive.start, bytes);
  }
  if (!reduces) return true;

  const size_t operation =
      known.operations.index_of(arguments.operation).value_or(type->reductions.size());
  if (operation >= type->reductions.size()) return false;
  const Reduction& reduction = type->reductions[operation];
  call.folding = reduction.folding;
  call.element_bytes = reduction.folder.element_bytes;
  collective.fold = reduction.folder;
  return call.folding < core::Folding::kOperationInHostMpi;
}

}  // namespace tutti::mpi
