// Preloaded, it swaps two numbers of an all-to-all's result, to show that a program's check works.
#include <mpi.h>

#include <utility>

extern "C" int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                            void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  const int status =
      PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
  auto* numbers = static_cast<double*>(recvbuf);
  std::swap(numbers[0], numbers[2]);
  return status;
}
