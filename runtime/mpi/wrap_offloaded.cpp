// The MPI collectives that Tutti can run.
#include "runtime/mpi/layer.hpp"

namespace {

using tutti::core::Routine;
using tutti::mpi::Layer;
using tutti::mpi::Offloader;

template <class Attempt>
bool offloaded(Routine routine, const Attempt& attempt) {
  Layer* layer = Layer::current();
  if (layer == nullptr) return false;
  if (layer->offloader() == nullptr) {
    layer->runtime().count_host_call({.routine = routine});
    return false;
  }
  try {
    return attempt(*layer->offloader());
  } catch (const std::exception& error) {
    tutti::mpi::abort_job(error);
  }
}

}  // namespace

extern "C" {

int MPI_Barrier(MPI_Comm comm) {
  const auto attempt = [&](Offloader& tutti) { return tutti.barrier(comm); };
  return offloaded(Routine::kBarrier, attempt) ? MPI_SUCCESS : PMPI_Barrier(comm);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  const auto attempt = [&](Offloader& tutti) {
    return tutti.broadcast({buffer, count, datatype}, root, comm);
  };
  if (offloaded(Routine::kBcast, attempt)) return MPI_SUCCESS;
  return PMPI_Bcast(buffer, count, datatype, root, comm);
}

int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm) {
  const auto attempt = [&](Offloader& tutti) {
    return tutti.reduce({sendbuf, recvbuf, count, datatype, op}, root, comm);
  };
  if (offloaded(Routine::kReduce, attempt)) return MPI_SUCCESS;
  return PMPI_Reduce(sendbuf, recvbuf, count, datatype, op, root, comm);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  const auto attempt = [&](Offloader& tutti) {
    return tutti.allreduce({sendbuf, recvbuf, count, datatype, op}, comm);
  };
  if (offloaded(Routine::kAllreduce, attempt)) return MPI_SUCCESS;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

}  // extern "C"
