// Names each communicator after the way it was made: its parent's name and how many the parent had
// made before it. Members make a parent's children in one order, so they agree without a message,
// whichever they use first. Thread-safe.
#pragma once

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <optional>

namespace tutti::mpi {

// Spreads both over all 64 bits.
uint64_t mix_name(uint64_t name, uint64_t detail);

class Lineages {
 public:
  Lineages();

  // After a call that was collective over all of `parent`. `child` may be null on some members.
  void record_birth(MPI_Comm parent, MPI_Comm child) const;
  // Nothing, on all members, if it or an ancestor was made some other way.
  std::optional<uint64_t> name_of(MPI_Comm handle) const;
  // Leaves it, and its future children, without a name.
  std::optional<uint64_t> take_name(MPI_Comm handle) const;

  // Collective, by a broadcast on the host MPI.
  uint64_t agree_on_name(MPI_Comm handle);

 private:
  struct Lineage;

  static int destroy(MPI_Comm handle, int key, void* attribute, void* state);

  Lineage* find(MPI_Comm handle) const;
  void give_name(MPI_Comm handle, uint64_t name) const;

  int key_ = MPI_KEYVAL_INVALID;
  std::atomic<uint64_t> proposals_ = 0;
};

}  // namespace tutti::mpi
