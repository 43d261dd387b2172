// A fault of the cards as an MPI error, of a class of its own.
#pragma once

#include <mpi.h>

#include "runtime/card/card_error.hpp"

namespace tutti::mpi {

bool errors_are_fatal(MPI_Comm handle);

// Its MPI_Error_string is the text of this process's first fault.
int error_code(const card::CardFault& fault);

// Calls the communicator's error handler, and gives the code.
int raise_fault(MPI_Comm handle, const card::CardFault& fault);

}  // namespace tutti::mpi
