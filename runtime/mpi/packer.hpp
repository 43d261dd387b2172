#pragma once

#include <mpi.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tutti::mpi {

struct TypedBuffer {
  void* start;  // May be MPI_BOTTOM.
  MPI_Count count;
  MPI_Datatype datatype;
};

// Copies between any datatype and plain bytes, by a message from this process to itself: MPI_Pack
// stops at 2 GiB, which one element can exceed. Thread-safe.
class Packer {
 public:
  Packer();
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;
  ~Packer();

  bool is_committed(MPI_Datatype datatype) const;

  void pack(const TypedBuffer& from, std::span<std::byte> to);
  void unpack(std::span<std::byte> from, const TypedBuffer& to);

 private:
  void copy(const TypedBuffer& from, const TypedBuffer& to);

  MPI_Comm self_ =
      MPI_COMM_NULL;  // Returns its errors, and carries none of the program's messages.
  std::atomic<uint32_t> copies_ = 0;
};

}  // namespace tutti::mpi
