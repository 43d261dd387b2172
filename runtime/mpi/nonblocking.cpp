#include "runtime/mpi/nonblocking.hpp"

#include <memory>
#include <utility>

#include "runtime/mpi/births.hpp"
#include "runtime/mpi/card_faults.hpp"
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/mpi/or_abort.hpp"
#include "runtime/mpi/payload.hpp"
#include "runtime/mpi/requests/shortcut.hpp"

namespace tutti::mpi {
namespace {

class Work final : public core::Request {
 public:
  Work(const Arguments& arguments, const Description& description)
      : payload_(arguments, description) {
    call = description.call;
    collective = payload_.collective();
  }

 private:
  Payload payload_;
};

std::optional<int> start(Layer& layer, const Arguments& arguments, MPI_Request* request) {
  core::Runtime& runtime = layer.runtime();
  Offloader* offloader = layer.offloader();
  MPI_Comm handle = arguments.communicator;
  core::Call call{.routine = arguments.routine, .nonblocking = true};
  if (request == nullptr || is_null(handle, MPI_COMM_NULL)) {
    call.left_to_host = core::Reason::kErroneous;
  } else if (Checker* checker = Checker::current()) {
    checker->check(arguments, Mode::kNonblocking);
  }
  if (offloader == nullptr || call.left_to_host) {
    runtime.count_host_call(call);
    return std::nullopt;
  }

  Communicator& communicator = offloader->communicators().find(handle);
  Description description = offloader->describe(arguments, communicator, /*nonblocking=*/true);
  if (description.fault != nullptr) return offloader->refuse(arguments, description);
  if (description.is_offloadable() && !introduce_if_named(*communicator.group, handle)) {
    description.call.left_to_host = core::Reason::kNotFormed;
  }
  if (!runtime.accepts(*communicator.group, description.call)) return std::nullopt;

  std::shared_ptr<core::Request> work = std::make_shared<Work>(arguments, description);
  runtime.start(communicator.group, work);
  *request = Shortcut::issue(std::move(work), handle, nullptr, MPI_REQUEST_NULL)->handle();
  return MPI_SUCCESS;
}

// The standard lets this block, so the plan's group is formed here, where it can still fall back.
int plan(Layer& layer, const Arguments& arguments, MPI_Request* request) {
  core::Runtime& runtime = layer.runtime();
  Offloader* offloader = layer.offloader();
  Checker* checker = Checker::current();
  MPI_Comm handle = arguments.communicator;

  Description description;
  description.call = {.routine = arguments.routine, .nonblocking = true};
  if (offloader != nullptr) {
    description = offloader->describe(arguments, offloader->communicators().find(handle), true);
  }
  if (checker != nullptr) checker->check(arguments, Mode::kPersistent);
  if (description.fault != nullptr) {
    require_success(PMPI_Request_free(request));
    return offloader->refuse(arguments, description);
  }

  auto made = std::make_shared<Plan>(handle, description.call);
  if (Lineage* lineage = names_matter() ? lineages::find_or_agree(handle) : nullptr) {
    const uint64_t name = lineage->name_next_child();
    if (checker != nullptr) made->check_in(Checker::open_ledger_of_starts(handle, name));
    if (offloader != nullptr && description.is_offloadable()) {
      auto group = std::make_shared<core::Group>(core::Membership::kThisJob);
      runtime.introduce(*group, roster_of(handle, name));
      runtime.prepare(*group, description.call);
      made->run_in(std::move(group), std::make_shared<Work>(arguments, description));
    }
  }
  Plans::add(*request, std::move(made));
  return MPI_SUCCESS;
}

}  // namespace

std::optional<int> started(const Arguments& arguments, MPI_Request* request) {
  Layer* layer = Layer::current();
  if (layer == nullptr) return std::nullopt;
  return or_abort([&]() -> std::optional<int> {
    try {
      return start(*layer, arguments, request);
    } catch (const RaisedByHost& error) {
      return error.status;
    }
  });
}

int planned(const Arguments& arguments, int host_status, MPI_Request* request) {
  Layer* layer = Layer::current();
  if (layer == nullptr || host_status != MPI_SUCCESS) return host_status;
  return or_abort([&] {
    try {
      return plan(*layer, arguments, request);
    } catch (const card::CardFault& fault) {
      require_success(PMPI_Request_free(request));
      return raise_fault(arguments.communicator, fault);
    }
  });
}

}  // namespace tutti::mpi
