// The host MPI, as this layer calls it for its own purposes.
#pragma once

#include <mpi.h>

#include <stdexcept>
#include <string>

namespace tutti::mpi {

// The program may have asked for errors to be returned.
inline void require_success(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  PMPI_Error_string(status, text, &length);
  throw std::runtime_error(std::string("the host MPI failed: ") + text);
}

// The host MPI has rejected one of the program's handles, and has called an error handler.
struct RaisedByHost : std::runtime_error {
  explicit RaisedByHost(int host_status)
      : std::runtime_error("a handle is invalid"), status(host_status) {}

  int status;
};

#ifdef OPEN_MPI
constexpr bool kHostIsOpenMpi = true;
#else
constexpr bool kHostIsOpenMpi = false;
#endif

// Whether a handle is the named null or was never set. Querying one would raise an error under the
// wrong routine's name.
template <class Handle>
bool is_null(Handle handle, Handle named_null) {
  return handle == named_null || handle == Handle{};
}

}  // namespace tutti::mpi
