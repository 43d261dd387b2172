#include "runtime/mpi/datatypes.hpp"

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

bool is_predefined(int combiner) {
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
         combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

}  // namespace

size_t type_bytes(MPI_Datatype datatype) {
  MPI_Count bytes = 0;
  require_success(PMPI_Type_size_x(datatype, &bytes));
  return static_cast<size_t>(bytes);
}

std::ptrdiff_t type_extent(MPI_Datatype datatype) {
  MPI_Count lower_bound = 0;
  MPI_Count extent = 0;
  require_success(PMPI_Type_get_extent_x(datatype, &lower_bound, &extent));
  return static_cast<std::ptrdiff_t>(extent);
}

int combiner_of(MPI_Datatype datatype) {
  int integers = 0;
  int addresses = 0;
  int datatypes = 0;
  int combiner = 0;
  require_success(PMPI_Type_get_envelope(datatype, &integers, &addresses, &datatypes, &combiner));
  return combiner;
}

bool is_dense(MPI_Datatype datatype) {
  MPI_Count lower_bound = 0;
  MPI_Count extent = 0;
  require_success(PMPI_Type_get_extent_x(datatype, &lower_bound, &extent));
  if (lower_bound != 0 || static_cast<size_t>(extent) != type_bytes(datatype)) return false;

  const int combiner = combiner_of(datatype);
  if (is_predefined(combiner)) return true;
  // The others can fill their extent in any order.
  if (combiner != MPI_COMBINER_CONTIGUOUS && combiner != MPI_COMBINER_DUP) return false;

  int count = 0;
  MPI_Aint unused = 0;
  MPI_Datatype element = MPI_DATATYPE_NULL;
  require_success(PMPI_Type_get_contents(datatype, 1, 0, 1, &count, &unused, &element));
  const bool dense = is_dense(element);
  if (!is_predefined(combiner_of(element))) require_success(PMPI_Type_free(&element));
  return dense;
}

}  // namespace tutti::mpi
