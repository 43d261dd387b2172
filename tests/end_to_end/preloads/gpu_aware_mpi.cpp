// Preloaded, it lets four of the host MPI's collectives take the memory of a mock GPU runtime.
#include <dlfcn.h>
#include <mpi.h>

namespace {

void* contents(const void* address) {
  static const auto find =
      reinterpret_cast<void* (*)(const void*)>(dlsym(RTLD_DEFAULT, "mock_gpu_contents"));
  return find != nullptr ? find(address) : const_cast<void*>(address);
}

template <class Routine>
Routine* next(Routine* /*own*/, const char* name) {
  return reinterpret_cast<Routine*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

int PMPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  return next(PMPI_Bcast, "PMPI_Bcast")(contents(buffer), count, datatype, root, comm);
}

int PMPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm) {
  return next(PMPI_Allreduce, "PMPI_Allreduce")(contents(sendbuf), contents(recvbuf), count,
                                                datatype, op, comm);
}

int PMPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    MPI_Comm comm, MPI_Request* request) {
  return next(PMPI_Iallreduce, "PMPI_Iallreduce")(contents(sendbuf), contents(recvbuf), count,
                                                  datatype, op, comm, request);
}

int PMPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                    MPI_Comm comm) {
  return next(PMPI_Allgatherv, "PMPI_Allgatherv")(contents(sendbuf), sendcount, sendtype,
                                                  contents(recvbuf), recvcounts, displs, recvtype,
                                                  comm);
}

}  // extern "C"
