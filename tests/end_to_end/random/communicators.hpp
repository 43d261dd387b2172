// Makes communicators in every way that MPI has.
#pragma once

#include <mpi.h>

#include <string>

#include "tests/end_to_end/random/random.hpp"

namespace tutti::tester {

struct Communicator {
  Communicator() = default;
  Communicator(MPI_Comm made, std::string how);

  // It may have been made behind Tutti's back.
  bool may_be_unseen() const { return origin.find("PMPI") != std::string::npos; }
  explicit operator bool() const { return handle != MPI_COMM_NULL; }

  MPI_Comm handle = MPI_COMM_NULL;
  std::string origin;
  int rank = 0;
  int size = 0;
  int first_world_rank = 0;  // Tells the parts of a split apart.
};

// Collective over the parent, whose members give the same seed. Some may get none.
Communicator random_child(const Communicator& parent, uint64_t seed, const std::string& label);

}  // namespace tutti::tester
