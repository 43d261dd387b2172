// The MPI collectives that Tutti can run.
#include "runtime/mpi/offloaded.hpp"

namespace {

using tutti::core::Routine;
using tutti::mpi::Arguments;
using tutti::mpi::offloaded;
using Buffer = tutti::mpi::BufferArgument;

}  // namespace

extern "C" {

int MPI_Barrier(MPI_Comm comm) {
  if (const auto status = offloaded({Routine::kBarrier, comm})) return *status;
  return PMPI_Barrier(comm);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kBcast,
                       .communicator = comm,
                       .receive = Buffer::single(buffer, count, datatype),
                       .root = root};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Bcast(buffer, count, datatype, root, comm);
}

int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kReduce,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, count, datatype),
                       .receive = {.start = recvbuf},
                       .root = root,
                       .operation = op};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Reduce(sendbuf, recvbuf, count, datatype, op, root, comm);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  const Arguments call{.routine = Routine::kAllreduce,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, count, datatype),
                       .receive = {.start = recvbuf},
                       .operation = op};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kAllgather,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, sendcount, sendtype),
                       .receive = Buffer::regular(recvbuf, recvcount, recvtype)};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                   MPI_Comm comm) {
  const Arguments call{.routine = Routine::kAllgatherv,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, sendcount, sendtype),
                       .receive = Buffer::v(recvbuf, recvcounts, displs, recvtype)};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm);
}

int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kAlltoall,
                       .communicator = comm,
                       .send = Buffer::regular(sendbuf, sendcount, sendtype),
                       .receive = Buffer::regular(recvbuf, recvcount, recvtype)};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[],
                  MPI_Datatype sendtype, void* recvbuf, const int recvcounts[], const int rdispls[],
                  MPI_Datatype recvtype, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kAlltoallv,
                       .communicator = comm,
                       .send = Buffer::v(sendbuf, sendcounts, sdispls, sendtype),
                       .receive = Buffer::v(recvbuf, recvcounts, rdispls, recvtype)};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                        recvtype, comm);
}

int MPI_Alltoallw(const void* sendbuf, const int sendcounts[], const int sdispls[],
                  const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                  const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm) {
  const Arguments call{.routine = Routine::kAlltoallw,
                       .communicator = comm,
                       .send = Buffer::w(sendbuf, sendcounts, sdispls, sendtypes),
                       .receive = Buffer::w(recvbuf, recvcounts, rdispls, recvtypes)};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Alltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls,
                        recvtypes, comm);
}

int MPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
               int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kGather,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, sendcount, sendtype),
                       .receive = Buffer::regular(recvbuf, recvcount, recvtype),
                       .root = root};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm);
}

int MPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                MPI_Comm comm) {
  const Arguments call{.routine = Routine::kGatherv,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, sendcount, sendtype),
                       .receive = Buffer::v(recvbuf, recvcounts, displs, recvtype),
                       .root = root};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root,
                      comm);
}

int MPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kScatter,
                       .communicator = comm,
                       .send = Buffer::regular(sendbuf, sendcount, sendtype),
                       .receive = Buffer::single(recvbuf, recvcount, recvtype),
                       .root = root};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm);
}

int MPI_Scatterv(const void* sendbuf, const int sendcounts[], const int displs[],
                 MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                 int root, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kScatterv,
                       .communicator = comm,
                       .send = Buffer::v(sendbuf, sendcounts, displs, sendtype),
                       .receive = Buffer::single(recvbuf, recvcount, recvtype),
                       .root = root};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Scatterv(sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root,
                       comm);
}

int MPI_Reduce_scatter(const void* sendbuf, void* recvbuf, const int recvcounts[],
                       MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kReduceScatter,
                       .communicator = comm,
                       .send = Buffer::v(sendbuf, recvcounts, nullptr, datatype),
                       .receive = {.start = recvbuf},
                       .operation = op};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Reduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm);
}

int MPI_Reduce_scatter_block(const void* sendbuf, void* recvbuf, int recvcount,
                             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  const Arguments call{.routine = Routine::kReduceScatterBlock,
                       .communicator = comm,
                       .send = Buffer::regular(sendbuf, recvcount, datatype),
                       .receive = {.start = recvbuf},
                       .operation = op};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Reduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm);
}

int MPI_Scan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm) {
  const Arguments call{.routine = Routine::kScan,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, count, datatype),
                       .receive = {.start = recvbuf},
                       .operation = op};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Scan(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Exscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm) {
  const Arguments call{.routine = Routine::kExscan,
                       .communicator = comm,
                       .send = Buffer::single(sendbuf, count, datatype),
                       .receive = {.start = recvbuf},
                       .operation = op};
  if (const auto status = offloaded(call)) return *status;
  return PMPI_Exscan(sendbuf, recvbuf, count, datatype, op, comm);
}

}  // extern "C"
