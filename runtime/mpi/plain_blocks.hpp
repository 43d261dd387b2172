#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "runtime/host/collective.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/packer.hpp"

namespace tutti::mpi {

// A buffer's blocks as runs of bytes: in the program's memory where their datatypes allow, and
// otherwise in a packed copy. Those of a regular buffer lie end to end.
class PlainBlocks {
 public:
  PlainBlocks() = default;
  // The buffer is valid, and not MPI_IN_PLACE. Copies nothing yet.
  PlainBlocks(const BufferArgument& buffer, int members);

  // Of the first block that is not empty, so that two buffers have the same start only if they
  // overlap, whatever their displacements. Null if all are empty.
  std::byte* start() const;
  // Relative to start().
  std::vector<host::Block> list() const;
  std::span<std::byte> block(int index) const { return entries_[static_cast<size_t>(index)].plain; }

  void pack(Packer& packer) const;
  void pack(Packer& packer, int index) const;
  void unpack(Packer& packer) const;

 private:
  struct Entry {
    TypedBuffer typed;
    std::span<std::byte> plain;
    bool packed;
  };

  std::vector<Entry> entries_;
  std::unique_ptr<std::byte[]> copy_;
};

}  // namespace tutti::mpi
