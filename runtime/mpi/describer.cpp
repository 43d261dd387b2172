#include "runtime/mpi/describer.hpp"

#include <algorithm>
#include <cstdlib>

#include "runtime/host/collective.hpp"
#include "runtime/mpi/types/user_operation.hpp"

namespace tutti::mpi {
namespace {

using enum CollectiveKind;

// MPICH does not look at an empty buffer's address, nor at its type in a broadcast or a w form.
constexpr bool kIgnoresEmpty = !kHostIsOpenMpi;

bool mpich_checks_aliases() {
  for (const char* name : {"MPIR_CVAR_COLL_ALIAS_CHECK", "MPICH_COLL_ALIAS_CHECK"}) {
    if (const char* value = std::getenv(name)) return std::strtol(value, nullptr, 0) != 0;
  }
  return true;
}

bool is_valid(MPI_Count count, const Datatype& type) {
  std::ptrdiff_t bytes = 0;
  return count >= 0 && !__builtin_mul_overflow(count, type.bytes, &bytes);
}

// With MPI_BOTTOM, the type or the displacement gives the address.
bool is_null_buffer(const void* start, const Datatype& type) {
  return start == nullptr && type.true_bounds.lower == 0 && type.bytes != 0;
}

// Negative if a count is, or if they are too many.
MPI_Count total_count(const BufferArgument& buffer, int members) {
  if (buffer.form == BufferArgument::Form::kSingle) return buffer.count;
  MPI_Count total = 0;
  if (!buffer.is_listed())
    return __builtin_mul_overflow(buffer.count, members, &total) ? -1 : total;
  for (int block = 0; block < members; ++block) {
    const MPI_Count count = buffer.counts[block];
    if (count < 0 || __builtin_add_overflow(total, count, &total)) return -1;
  }
  return total;
}

void describe_predefined(size_t operation, MPI_Count count, Description& description) {
  const Datatype& type = *description.send_type;
  core::Call& call = description.call;
  if (operation >= type.reductions.size()) {
    call.folding = core::Folding::kDatatypeInHostMpi;
    return;
  }
  const Reduction& reduction = type.reductions[operation];
  description.folder = &reduction.folder;
  call.folding = reduction.folding;
  call.element_bytes = reduction.folder.element_bytes;
  // A pair is folded with its padding.
  call.bytes = static_cast<size_t>(count * type.bounds.extent);
}

[[gnu::noinline]] void describe_users(MPI_Op operation, MPI_Count count, Description& description) {
  const Datatype& type = *description.send_type;
  core::Call& call = description.call;
  int commutes = 0;
  if (const int status = PMPI_Op_commutative(operation, &commutes); status != MPI_SUCCESS) {
    throw RaisedByHost(status);
  }
  call.commutes = commutes != 0;
  call.element_bytes = std::max<size_t>(1, type.bytes);
  call.bytes = static_cast<size_t>(count) * type.bytes;
  call.folding = core::Folding::kOperationInSoftware;
  if (type.bytes > UserOperation::kMostElementBytes)
    call.folding = core::Folding::kDatatypeInHostMpi;
  // Another thread might have to run the function.
  if (call.nonblocking) call.folding = core::Folding::kOperationInHostMpi;
}

}  // namespace

Describer::Describer() : tolerates_aliases_(kHostIsOpenMpi || !mpich_checks_aliases()) {}

[[gnu::flatten]] void Describer::describe(const Arguments& arguments, Description& description) {
  description.datatypes = &datatypes_;
  const CollectiveKind kind = description.kind;
  if (arguments.root < 0 || arguments.root >= description.size) {
    description.fault = &faults::kRoot;
  } else if (is_reduction(kind)) {
    description.fault = describe_reduction(arguments, description);
  } else if (kind == kBroadcast) {
    description.fault = describe_broadcast(arguments, description);
  } else if (kind != kBarrier) {
    description.fault = describe_exchange(arguments, description);
  }
  if (description.fault != nullptr) description.call.left_to_host = core::Reason::kErroneous;
  description.is_complete = true;
}

const Fault* Describer::check_type(MPI_Datatype handle, Commit commit, const Datatype*& type) {
  type = datatypes_.find(handle);
  const bool is_usable =
      type != nullptr && (commit == Commit::kOptional || datatypes_.is_committed(*type, handle));
  return is_usable ? nullptr : &faults::kDatatype;
}

const Fault* Describer::check_buffer(const BufferArgument& buffer, int members, Commit commit,
                                     const Datatype*& type) {
  if (buffer.in_place() && (!kIgnoresEmpty || buffer.is_listed() || buffer.count != 0)) {
    return &faults::kInPlace;
  }
  if (buffer.is_listed()) return check_blocks(buffer, members, commit, type);
  if (const Fault* fault = check_type(buffer.datatype, commit, type)) return fault;
  if (!is_valid(buffer.count, *type)) return &faults::kCount;
  return buffer.count != 0 && is_null_buffer(buffer.start, *type) ? &faults::kNullBuffer : nullptr;
}

[[gnu::noinline]] const Fault* Describer::check_blocks(const BufferArgument& buffer, int members,
                                                       Commit commit, const Datatype*& type) {
  if (buffer.lacks_a_list()) return &faults::kNullList;
  const bool has_one_type = buffer.form == BufferArgument::Form::kV;
  if (const Fault* fault = has_one_type ? check_type(buffer.datatype, commit, type) : nullptr) {
    return fault;
  }
  for (int block = 0; block < members; ++block) {
    const MPI_Count count = buffer.counts[block];
    if (count == 0 && kIgnoresEmpty) continue;
    const Datatype* own = type;
    if (const Fault* fault =
            has_one_type ? nullptr : check_type(buffer.datatypes[block], commit, own)) {
      return fault;
    }
    if (!is_valid(count, *own)) return &faults::kCount;
    if (count != 0 && is_null_buffer(buffer.start, *own) && buffer.displacements[block] == 0) {
      return &faults::kNullBuffer;
    }
  }
  return nullptr;
}

size_t Describer::block_bytes(const BufferArgument& buffer, const Datatype* type, int block) {
  const auto count = static_cast<size_t>(buffer.count_for(block));
  return count == 0 ? 0 : count * type_of(buffer, type, block, datatypes_).bytes;
}

const Fault* Describer::describe_broadcast(const Arguments& arguments, Description& description) {
  if (kIgnoresEmpty && arguments.receive.count == 0) {
    description.receive_type = datatypes_.find(MPI_BYTE);
    return nullptr;
  }
  const Fault* fault =
      check_buffer(arguments.receive, 1, Commit::kRequired, description.receive_type);
  if (fault != nullptr) return fault;
  description.receives = true;
  description.call.bytes = block_bytes(arguments.receive, description.receive_type, 0);
  return nullptr;
}

const Fault* Describer::describe_exchange(const Arguments& arguments, Description& it) {
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  const bool gives = host::gives(it.kind, it.rank == arguments.root);
  const bool gets = host::gets(it.kind, it.rank == arguments.root);
  it.in_place = gives && gets && (it.kind == kScatter ? receive : send).in_place();
  it.sends = gives && !(it.in_place && it.kind != kScatter);
  it.receives = gets && !(it.in_place && it.kind == kScatter);

  const bool is_lax_scatter = it.kind == kScatter && !send.is_listed() && !it.in_place;
  const Fault* fault = nullptr;
  if (it.sends) fault = check_buffer(send, it.size, Commit{!is_lax_scatter}, it.send_type);
  if (it.receives && fault == nullptr) {
    fault = check_buffer(receive, it.size, Commit{it.kind == kAlltoall}, it.receive_type);
  }
  if (fault != nullptr) return fault;
  if (!core::is_irregular(arguments.routine)) {
    it.call.bytes =
        it.sends ? block_bytes(send, it.send_type, 0) : block_bytes(receive, it.receive_type, 0);
  }
  return it.sends && it.receives ? compare_own_blocks(arguments, it) : nullptr;
}

const Fault* Describer::compare_own_blocks(const Arguments& arguments, Description& it) {
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  const size_t bytes = block_bytes(send, it.send_type, it.rank);
  if (const size_t room = block_bytes(receive, it.receive_type, it.rank); bytes != room) {
    if (bytes > room) return &faults::kLongOwnBlock;
    it.has_surplus = true;
    return kHostIsOpenMpi && it.kind == kAlltoall ? &faults::kShortOwnBlock : nullptr;
  }
  // The two buffers of a v form may interleave.
  if (bytes == 0 || it.send_type != it.receive_type || (it.kind == kAlltoall && send.is_listed())) {
    return nullptr;
  }
  const auto own_block = [&](const BufferArgument& buffer, bool has_blocks) {
    return host::displaced(buffer.start,
                           has_blocks ? displacement_of(buffer, *it.send_type, it.rank) : 0);
  };
  if (own_block(send, host::gives_blocks(it.kind)) !=
      own_block(receive, host::gets_blocks(it.kind))) {
    return nullptr;
  }
  // The members of an all-to-all must agree on being in place.
  if (!tolerates_aliases_ || (it.kind == kAlltoall && it.size > 1)) return &faults::kAliased;
  it.in_place = true;
  (it.kind == kScatter ? it.receives : it.sends) = false;
  return nullptr;
}

const Fault* Describer::describe_reduction(const Arguments& arguments, Description& description) {
  const BufferArgument& send = arguments.send;
  if (is_null(arguments.operation, MPI_OP_NULL)) return &faults::kOperation;
  if (const Fault* fault = check_type(send.datatype, Commit::kRequired, description.send_type)) {
    return fault;
  }
  description.receive_type = description.send_type;
  if (send.is_listed() && send.counts.is_null()) return &faults::kNullList;
  const MPI_Count count = total_count(send, description.size);
  if (!is_valid(count, *description.send_type)) return &faults::kCount;

  if (const std::optional<size_t> predefined = operations_.index_of(arguments.operation)) {
    describe_predefined(*predefined, count, description);
  } else {
    describe_users(arguments.operation, count, description);
  }
  return place_vectors(arguments, description);
}

const Fault* Describer::place_vectors(const Arguments& arguments, Description& it) const {
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  const bool has_data = it.call.bytes != 0;
  it.in_place = send.in_place();
  if (!host::gets(it.kind, it.rank == arguments.root)) {
    if (it.in_place) return &faults::kInPlace;
  } else if (it.kind != kExscan || it.rank != 0 || it.in_place) {
    const bool is_allreduce = it.kind == kAllreduce;
    if (receive.in_place() && (has_data || !kIgnoresEmpty)) {
      return is_allreduce ? &faults::kAllreduceInPlace : &faults::kInPlace;
    }
    it.receives = it.in_place || send.count_for(it.rank) != 0;
    if (it.receives && has_data && is_null_buffer(receive.start, *it.send_type)) {
      return &faults::kNullBuffer;
    }
    if (has_data && send.start == receive.start && (it.receives || send.start != nullptr)) {
      // Open MPI lets one element be its own destination.
      if (is_allreduce && (!tolerates_aliases_ || (kHostIsOpenMpi && send.count > 1))) {
        return &faults::kAllreduceAliased;
      }
      if (!tolerates_aliases_ || (kHostIsOpenMpi && it.kind == kReduce)) return &faults::kAliased;
      it.in_place = it.receives = true;
    }
  }
  it.sends = !it.in_place;
  return it.sends && has_data && is_null_buffer(send.start, *it.send_type) ? &faults::kNullBuffer
                                                                           : nullptr;
}

}  // namespace tutti::mpi
