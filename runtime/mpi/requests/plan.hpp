// A persistent collective. The program's handle is the host MPI's own request for it, which stays
// inactive while Tutti runs the collective: a ticket then stands in for it.
#pragma once

#include <mpi.h>

#include <memory>
#include <utility>

#include "runtime/core/call.hpp"
#include "runtime/core/group.hpp"
#include "runtime/core/request.hpp"
#include "runtime/mpi/requests/error_target.hpp"
#include "runtime/mpi/requests/request_table.hpp"
#include "runtime/mpi/requests/ticket.hpp"

namespace tutti::mpi {

struct Ledger;

// MPICH 4.0 takes a persistent collective that it has never started for an active one.
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 50000000
constexpr bool kHostWaitsForIdlePlans = true;
#else
constexpr bool kHostWaitsForIdlePlans = false;
#endif

class Plan : public ErrorTarget {
 public:
  Plan(MPI_Comm communicator, const core::Call& call) : ErrorTarget(communicator), call_(call) {}

  // Members may start their plans in different orders, so each has a group of its own.
  void run_in(std::shared_ptr<core::Group> group, std::shared_ptr<core::Request> work) {
    group_ = std::move(group);
    work_ = std::move(work);
  }
  void check_in(std::shared_ptr<Ledger> ledger) { ledger_ = std::move(ledger); }

  // Returns MPI's status.
  int start(MPI_Request* handle);
  // Null unless Tutti runs it, from its start until the program learns that it is done.
  const std::shared_ptr<Ticket>& ticket() const { return ticket_; }
  void deactivate() { ticket_.reset(); }
  // Whether the host MPI must not see its handle in a Wait or Test call.
  bool needs_stand_in() const { return ticket_ || (kHostWaitsForIdlePlans && last_ran_in_tutti_); }

 private:
  core::Call call_;
  std::shared_ptr<core::Group> group_;
  std::shared_ptr<core::Request> work_;
  std::shared_ptr<Ledger> ledger_;
  std::shared_ptr<Ticket> ticket_;
  bool last_ran_in_tutti_ = false;
};

using Plans = RequestTable<Plan>;

}  // namespace tutti::mpi
