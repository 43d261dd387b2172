// Carries the checker's notices between ranks, on a communicator of its own. Nothing here blocks.
// Thread-safe.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <list>
#include <mutex>
#include <optional>

#include "runtime/mpi/check/declaration.hpp"

namespace tutti::mpi {

struct Notice {
  enum class Kind : uint8_t {
    kCall,
    // The sender is in MPI_Finalize, and has sent the receiver `number` calls.
    kFarewell,
    // The sender has found a dispute, and offers to report it.
    kClaim,
  };

  Kind kind = Kind::kCall;
  int sender = 0;  // In MPI_COMM_WORLD.
  uint64_t key = 0;
  uint64_t number = 0;
  uint64_t member = 0;
  Terms terms = {};
  Traffic traffic = {};
};

class Post {
 public:
  // Collective.
  Post();

  int rank() const { return rank_; }
  int size() const { return size_; }

  void send(int rank, Notice notice);
  std::optional<Notice> receive();
  // Whether all that was sent has left.
  bool flush();
  // Collective, once nothing is under way.
  void close();

 private:
  struct Parcel {
    Notice notice;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void keep_unfinished(std::list<Parcel>& parcels);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  // MPI is never called with it held, since a callback that holds the host's lock may want it.
  std::mutex mutex_;
  std::list<Parcel> under_way_;
};

}  // namespace tutti::mpi
