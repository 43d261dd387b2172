#pragma once

#include <exception>

#include "runtime/mpi/layer.hpp"

namespace tutti::mpi {

// No exception may reach the program, or the host MPI.
template <class Action>
decltype(auto) or_abort(const Action& action) {
  try {
    return action();
  } catch (const std::exception& error) {
    abort_job(error);
  }
}

}  // namespace tutti::mpi
