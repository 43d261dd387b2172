#include "runtime/mpi/card_faults.hpp"

#include <algorithm>
#include <string>

#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/or_abort.hpp"

namespace tutti::mpi {
namespace {

int add_error(std::string text) {
  text.resize(std::min<size_t>(text.size(), MPI_MAX_ERROR_STRING - 1));
  int error_class = 0;
  int code = 0;
  require_success(PMPI_Add_error_class(&error_class));
  require_success(PMPI_Add_error_code(error_class, &code));
  require_success(PMPI_Add_error_string(error_class, text.c_str()));
  require_success(PMPI_Add_error_string(code, text.c_str()));
  return code;
}

}  // namespace

bool errors_are_fatal(MPI_Comm handle) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  require_success(PMPI_Comm_get_errhandler(handle, &handler));
  bool is_fatal = handler == MPI_ERRORS_ARE_FATAL;
#ifdef MPI_ERRORS_ABORT
  is_fatal = is_fatal || handler == MPI_ERRORS_ABORT;
#endif
  require_success(PMPI_Errhandler_free(&handler));
  return is_fatal;
}

int error_code(const card::CardFault& fault) {
  static const int own_code = add_error(std::string("tutti: ") + fault.what());
  return own_code;
}

int raise_fault(MPI_Comm handle, const card::CardFault& fault) {
  const int code = or_abort([&] {
    // The host MPI's own handler would exit with the code, of which the low byte may be zero.
    if (errors_are_fatal(handle)) abort_job(fault);
    return error_code(fault);
  });
  PMPI_Comm_call_errhandler(handle, code);
  return code;
}

}  // namespace tutti::mpi
