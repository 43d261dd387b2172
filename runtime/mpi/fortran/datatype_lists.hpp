// The arrays of datatypes of the w forms, whose lengths follow from the communicator.
#pragma once

#include <mpi.h>

#include <utility>
#include <vector>

namespace tutti::mpi::fortran {

// Never empty, since C's routines refuse a null array.
using DatatypeList = std::vector<MPI_Datatype>;

// One for each member, or for each of the remote group. They are not read for MPI_IN_PLACE.
DatatypeList peer_types(const MPI_Fint* handles, const void* buffer, MPI_Fint communicator);
// One for each neighbour.
DatatypeList outgoing_types(const MPI_Fint* handles, MPI_Fint communicator);
DatatypeList incoming_types(const MPI_Fint* handles, MPI_Fint communicator);

// The host MPI may read the arrays for as long as the request lives. They go when its handle, of
// which there are few, is next used for such a call. Thread-safe.
void keep_for_request(MPI_Fint request, DatatypeList sent, DatatypeList received);

}  // namespace tutti::mpi::fortran
