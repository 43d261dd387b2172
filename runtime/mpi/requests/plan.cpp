#include "runtime/mpi/requests/plan.hpp"

#include "runtime/mpi/check/checker.hpp"
#include "runtime/mpi/layer.hpp"
#include "runtime/mpi/requests/shortcut.hpp"

namespace tutti::mpi {

int Plan::start(MPI_Request* handle) {
  if (ticket_) return refuse_request();
  Layer* layer = Layer::current();
  if (layer == nullptr) return PMPI_Start(handle);
  if (Checker* checker = Checker::current(); checker != nullptr && ledger_)
    checker->check_start(ledger_);

  core::Runtime& runtime = layer->runtime();
  if (!group_) runtime.count_host_call(call_);
  last_ran_in_tutti_ = group_ && runtime.accepts(*group_, call_);
  if (!last_ran_in_tutti_) return PMPI_Start(handle);
  runtime.start(group_, work_);
  ticket_ = Shortcut::issue(work_, communicator(), this, *handle);
  return MPI_SUCCESS;
}

}  // namespace tutti::mpi
