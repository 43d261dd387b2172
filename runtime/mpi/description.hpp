// A call's arguments, checked and looked up. It is valid while the call lasts.
#pragma once

#include <cstddef>

#include "runtime/core/call.hpp"
#include "runtime/fold/folder.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/faults.hpp"
#include "runtime/mpi/types/datatypes.hpp"

namespace tutti::mpi {

struct Description {
  // Without a constructor, GCC clears the whole of it with a slow string instruction.
  Description() = default;
  Description(core::Routine routine, bool nonblocking, int own_rank, int members)
      : call{.routine = routine, .nonblocking = nonblocking}, rank(own_rank), size(members) {}

  // Otherwise only `call` and `fault` mean anything.
  bool is_offloadable() const {
    return is_complete && !call.left_to_host && call.folding < core::Folding::kOperationInHostMpi;
  }

  core::Call call;
  const Fault* fault = nullptr;
  bool is_complete = false;

  CollectiveKind kind = CollectiveKind::kBarrier;
  // Whether this member has data in the send buffer, and in the receive buffer. One that is in
  // place, or the same as the other, has none of its own.
  bool sends = false;
  bool receives = false;
  bool in_place = false;
  // The block that this member sends itself is shorter than it expects, which the host MPIs allow.
  bool has_surplus = false;
  // A buffer is in a GPU's memory, which the other members cannot know.
  bool is_staged = false;
  int rank = 0;
  int size = 0;
  // Null if the buffer has no data, and in a w form. A reduction has one type for both.
  const Datatype* send_type = nullptr;
  const Datatype* receive_type = nullptr;
  Datatypes* datatypes = nullptr;
  // Null for an operation of the program's own.
  const host::Folder* folder = nullptr;
};

// A block's datatype. In a w form, the block is not empty.
inline const Datatype& type_of(const BufferArgument& buffer, const Datatype* common, int block,
                               Datatypes& datatypes) {
  return common != nullptr ? *common : *datatypes.find(buffer.datatypes[block]);
}

// From a buffer's start to the origin of one of its blocks.
inline std::ptrdiff_t displacement_of(const BufferArgument& buffer, const Datatype& type,
                                      int block) {
  if (!buffer.is_listed()) return block * buffer.count * type.bounds.extent;
  const bool in_bytes = buffer.form == BufferArgument::Form::kW;
  return buffer.displacements[block] * (in_bytes ? 1 : type.bounds.extent);
}

}  // namespace tutti::mpi
