// Ends a Wait or Test call some of whose collectives have met a fault of the cards. The host MPI
// would tell the wrong communicator's handler, and might first wait for other requests for ever.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>

#include "runtime/card/card_error.hpp"
#include "runtime/mpi/requests/ticket.hpp"

namespace tutti::mpi {

// Where a routine puts its results. What it does not have is null.
struct Answers {
  enum class Form : uint8_t { kOne, kAll, kSome };

  Form form = Form::kOne;
  MPI_Status* statuses = MPI_STATUS_IGNORE;
  int* flag = nullptr;
  int* indices = nullptr;
  int* count = nullptr;
  bool frees = true;
};

struct Casualty {
  // Calls the error handler, and gives the routine's status.
  int raise() const;

  MPI_Comm communicator;
  card::CardFault fault;
  bool is_in_status;
};

// `failed` is not empty, and in the order of the handles.
Casualty answer_with_fault(std::span<MPI_Request> handles, const Tickets::Found& failed,
                           const Answers& answers);

}  // namespace tutti::mpi
