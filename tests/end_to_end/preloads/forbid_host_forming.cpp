// Preloaded, it ends a job in which Tutti broadcasts a group's key on the host MPI.
#include <dlfcn.h>
#include <mpi.h>

extern "C" int PMPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  constexpr int kExitBroadcast = 9;
  // The settings go round as text.
  if (datatype != MPI_CHAR) return PMPI_Abort(MPI_COMM_WORLD, kExitBroadcast);
  const auto host = reinterpret_cast<decltype(&PMPI_Bcast)>(dlsym(RTLD_NEXT, "PMPI_Bcast"));
  return host(buffer, count, datatype, root, comm);
}
