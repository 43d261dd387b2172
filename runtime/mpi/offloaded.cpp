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
    return offloader->run(arguments);
  } catch (const RaisedByHost& error) {
    return error.status;
  } catch (const std::exception& error) {
    abort_job(error);
  }
}

}  // namespace tutti::mpi
