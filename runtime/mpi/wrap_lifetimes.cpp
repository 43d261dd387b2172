// The MPI routines that start the layer and that end a communicator.
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/layer.hpp"
#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/or_abort.hpp"

namespace tutti::mpi {
namespace {

template <class Init>
int initialise(const Init& host_init) {
  Layer::before_init();
  const int status = host_init();
  if (status == MPI_SUCCESS) Layer::after_init();
  if (Layer::current() != nullptr) or_abort(lineages::start);
  return status;
}

int free_communicator(int (*host_free)(MPI_Comm*), MPI_Comm* handle) {
  Layer* layer = Layer::current();
  std::optional<Communicators::Farewell> farewell;
  std::optional<lineages::Farewell> lineage_farewell;
  if (layer != nullptr && layer->offloader() != nullptr && handle != nullptr &&
      !is_null(*handle, MPI_COMM_NULL) && *handle != MPI_COMM_WORLD) {
    try {
      farewell.emplace(layer->offloader()->communicators(), *handle);
      lineage_farewell.emplace(*handle);
    } catch (const std::exception& error) {
      abort_job(error);
    }
  }
  return host_free(handle);
}

}  // namespace
}  // namespace tutti::mpi

extern "C" {

int MPI_Init(int* argc, char*** argv) {
  return tutti::mpi::initialise([&] { return PMPI_Init(argc, argv); });
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return tutti::mpi::initialise([&] { return PMPI_Init_thread(argc, argv, required, provided); });
}

int MPI_Comm_free(MPI_Comm* comm) {
  return tutti::mpi::free_communicator(PMPI_Comm_free, comm);
}

int MPI_Comm_disconnect(MPI_Comm* comm) {
  return tutti::mpi::free_communicator(PMPI_Comm_disconnect, comm);
}

}  // extern "C"
