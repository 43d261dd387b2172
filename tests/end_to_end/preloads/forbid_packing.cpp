// Preloaded, it ends a job in which Tutti packs a datatype, which it does with this routine.
#include <mpi.h>

extern "C" int PMPI_Sendrecv(const void* /*sendbuf*/, int /*sendcount*/, MPI_Datatype /*sendtype*/,
                             int /*dest*/, int /*sendtag*/, void* /*recvbuf*/, int /*recvcount*/,
                             MPI_Datatype /*recvtype*/, int /*source*/, int /*recvtag*/,
                             MPI_Comm /*comm*/, MPI_Status* /*status*/) {
  constexpr int kExitPacked = 9;
  return PMPI_Abort(MPI_COMM_WORLD, kExitPacked);
}
