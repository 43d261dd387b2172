// Keeps the runtime's group for each communicator, in an attribute, so that it goes when the
// communicator does and is not copied to duplicates.
#pragma once

#include <mpi.h>

#include <memory>

#include "runtime/core/group.hpp"

namespace tutti::mpi {

struct Communicator {
  int rank;
  int size;
  std::shared_ptr<core::Group> group;
};

class Communicators {
 public:
  // Covers the call that frees a communicator. The program's attribute callbacks may still use it,
  // and whether our attribute is deleted before theirs can differ from member to member.
  class Farewell {
   public:
    Farewell(const Communicators& owner, MPI_Comm handle);
    Farewell(const Farewell&) = delete;
    Farewell& operator=(const Farewell&) = delete;
    ~Farewell();

   private:
    friend class Communicators;

    MPI_Comm handle_;
    std::shared_ptr<Communicator> communicator_;
    Farewell* outer_;
  };

  Communicators();

  // The handle is not null. Does not communicate.
  Communicator& find(MPI_Comm handle);
  // Collective, for an intracommunicator of this job. Communicates only if its lineage is unknown.
  host::Roster roster_of(MPI_Comm handle);

 private:
  std::shared_ptr<Communicator>* attribute_of(MPI_Comm handle) const;

  int key_ = MPI_KEYVAL_INVALID;
  // These two are in use for as long as any callback of MPI_Finalize runs.
  Communicator world_;
  Communicator self_;
};

}  // namespace tutti::mpi
