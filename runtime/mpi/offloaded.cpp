#include "runtime/mpi/offloaded.hpp"

#include "runtime/mpi/layer.hpp"

namespace tutti::mpi {

std::optional<int> offloaded(const Arguments& arguments) {
  Layer* layer = Layer::current();
  if (layer == nullptr) return std::nullopt;
  Offloader* offloader = layer->offloader();
  if (offloader == nullptr) {
    layer->runtime().count_host_call({.routine = arguments.routine});
    return std::nullopt;
  }
  try {
    return offloader->run(arguments) ? std::optional(MPI_SUCCESS) : std::nullopt;
  } catch (const std::exception& error) {
    abort_job(error);
  }
}

}  // namespace tutti::mpi
