#include "runtime/mpi/nonblocking.hpp"

#include "runtime/mpi/layer.hpp"

namespace tutti::mpi {

std::optional<int> started(const Arguments& arguments, MPI_Request* /*request*/) {
  if (Layer* layer = Layer::current()) {
    layer->runtime().count_host_call({.routine = arguments.routine});
  }
  return std::nullopt;
}

int planned(const Arguments& /*arguments*/, int host_status, const MPI_Request* /*request*/) {
  return host_status;
}

}  // namespace tutti::mpi
