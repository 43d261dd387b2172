#include "runtime/mpi/offloaded.hpp"

#include "runtime/mpi/card_faults.hpp"
#include "runtime/mpi/check/checker.hpp"
#include "runtime/mpi/layer.hpp"
#include "runtime/mpi/or_abort.hpp"

namespace tutti::mpi {

int offloaded_status(const Arguments& arguments) {
  Layer* layer = Layer::current();
  if (layer == nullptr) return kLeftToHost;
  if (Checker* checker = Checker::current()) [[unlikely]] {
    or_abort([&] { checker->check(arguments, Mode::kBlocking); });
  }
  Offloader* offloader = layer->offloader();
  if (offloader == nullptr) {
    layer->runtime().count_host_call({.routine = arguments.routine});
    return kLeftToHost;
  }
  try {
    return offloader->run(arguments);
  } catch (const RaisedByHost& error) {
    return error.status;
  } catch (const card::CardFault& fault) {
    return raise_fault(arguments.communicator, fault);
  } catch (const std::exception& error) {
    abort_job(error);
  }
}

}  // namespace tutti::mpi
