// A call counts as erroneous only if the host MPI is sure to refuse it. Were one member to hand a
// call over that the host then ran, it would wait for the others for ever. So these checks follow
// Open MPI's, which differ from routine to routine, and not the standard.
#include "runtime/mpi/describer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "runtime/mpi/datatypes.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

using core::Routine;

size_t block_bytes(const BufferArgument& buffer, int member) {
  return static_cast<size_t>(buffer.count_for(member)) * type_bytes(buffer.datatype_for(member));
}

bool own_blocks_differ(const Arguments& arguments, int rank) {
  return !arguments.send.in_place() && !arguments.receive.in_place() &&
         block_bytes(arguments.send, rank) != block_bytes(arguments.receive, rank);
}

bool has_negative_count(const BufferArgument& buffer, int members) {
  for (int block = 0; block < buffer.block_count(members); ++block) {
    if (buffer.count_for(block) < 0) return true;
  }
  return false;
}

int64_t vector_length(const BufferArgument& buffer, int members) {
  int64_t length = 0;
  for (int block = 0; block < buffer.block_count(members); ++block)
    length += buffer.count_for(block);
  return length;
}

bool is_refused_reduction(const Arguments& arguments, const Communicator& communicator) {
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  if (is_null(arguments.operation, MPI_OP_NULL) || is_null(send.datatype, MPI_DATATYPE_NULL) ||
      (send.is_listed() && send.counts.is_null()) || has_negative_count(send, communicator.size)) {
    return true;
  }
  const bool aliased = send.start == receive.start;
  switch (arguments.routine) {
    case Routine::kReduce:
      if (communicator.rank != arguments.root) return send.in_place();
      return receive.in_place() || (aliased && send.count > 0);
    // Open MPI lets one element be its own destination.
    case Routine::kAllreduce: return receive.in_place() || (aliased && send.count > 1);
    case Routine::kExscan: return false;
    default: return receive.in_place();
  }
}

[[noreturn]] void reject(Routine routine, std::string_view fault) {
  throw std::invalid_argument(
      fmt::format("erroneous {}: {}", core::kRoutineNames[static_cast<size_t>(routine)], fault));
}

}  // namespace

core::Call Describer::describe(const Arguments& arguments, const Communicator& communicator) const {
  const Routine routine = arguments.routine;
  if (is_refused(arguments, communicator))
    return {.routine = routine, .left_to_host = core::Reason::kErroneous};
  core::Call call{.routine = routine};
  const CollectiveKind kind = core::kind_of(routine).value();
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  const int rank = communicator.rank;

  if (kind == CollectiveKind::kBroadcast) call.bytes = block_bytes(receive, rank);
  if (is_reduction(kind)) {
    if (kind == CollectiveKind::kExscan && receive.in_place() && (rank != 0 || send.in_place())) {
      reject(routine, "the receive buffer is MPI_IN_PLACE");
    }
    const Reduction reduction = reductions_.find(arguments.operation, send.datatype);
    if (!reduction.type) call.folding = core::Folding::kDatatypeInHostMpi;
    if (!reduction.operation) call.folding = core::Folding::kOperationInHostMpi;
    // The card folds a pair type with its padding.
    if (reduction.type) {
      call.bytes =
          static_cast<size_t>(type_extent(send.datatype) * vector_length(send, communicator.size));
    }
  }
  if (is_exchange(kind)) {
    const bool sends = host::gives(kind, rank == arguments.root) && !send.in_place();
    const bool receives = host::gets(kind, rank == arguments.root) && !receive.in_place();
    if ((sends && is_malformed(send, communicator.size, Scrutiny::kLax)) ||
        (receives && is_malformed(receive, communicator.size, Scrutiny::kLax))) {
      reject(routine, "a count or a datatype is invalid");
    }
    if (sends && receives && own_blocks_differ(arguments, rank)) {
      reject(routine, fmt::format("this rank sends itself {} bytes but expects {}",
                                  block_bytes(send, rank), block_bytes(receive, rank)));
    }
    if (!core::is_irregular(routine)) call.bytes = block_bytes(sends ? send : receive, rank);
  }
  return call;
}

bool Describer::is_malformed(const BufferArgument& buffer, int members, Scrutiny scrutiny) const {
  if (buffer.in_place() || buffer.lacks_a_list()) return true;
  for (int member = 0; member < (buffer.is_listed() ? members : 1); ++member) {
    if (buffer.count_for(member) < 0) return true;
    MPI_Datatype datatype = buffer.datatype_for(member);
    if (member > 0 && datatype == buffer.datatype_for(member - 1)) continue;
    if (is_null(datatype, MPI_DATATYPE_NULL)) return true;
    if (scrutiny == Scrutiny::kStrict && combiner_of(datatype) != MPI_COMBINER_NAMED &&
        !packer_.is_committed(datatype)) {
      return true;
    }
  }
  return false;
}

bool Describer::is_refused(const Arguments& arguments, const Communicator& communicator) const {
  using enum CollectiveKind;
  using enum Scrutiny;
  if (arguments.root < 0 || arguments.root >= communicator.size) return true;
  const bool is_root = communicator.rank == arguments.root;
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  const auto bad = [&](const BufferArgument& buffer, Scrutiny scrutiny) {
    return is_malformed(buffer, communicator.size, scrutiny);
  };
  const auto bad_unless_in_place = [&](const BufferArgument& buffer, Scrutiny scrutiny) {
    return !buffer.in_place() && bad(buffer, scrutiny);
  };

  switch (core::kind_of(arguments.routine).value()) {
    case kBarrier: return false;
    case kBroadcast: return bad(receive, kStrict);
    case kAlltoall:
      return bad_unless_in_place(send, kStrict) || bad(receive, kStrict) ||
             own_blocks_differ(arguments, communicator.rank);
    case kAllgather:
      if (bad_unless_in_place(send, kStrict)) return true;
      if (!receive.is_listed()) return bad(receive, kLax);
      // MPI_Allgatherv does not look at its counts.
      return receive.in_place() || receive.displacements.is_null() ||
             is_null(receive.datatype, MPI_DATATYPE_NULL);
    case kGather:
      if (!is_root) return bad(send, kStrict);
      return bad_unless_in_place(send, kStrict) || bad(receive, kLax);
    case kScatter:
      if (!is_root) return bad(receive, kLax);
      // MPI_Scatter looks at what the root sends only if the call is in place.
      return send.in_place() || bad_unless_in_place(receive, kLax) ||
             ((send.is_listed() || receive.in_place()) && bad(send, kStrict));
    default: return is_refused_reduction(arguments, communicator);
  }
}

}  // namespace tutti::mpi
