/* What the Fortran program calls to mix the two languages. */
#include <mpi.h>
#include <stdlib.h>

/* NOLINTBEGIN(readability-identifier-naming): Fortran adds the underscore. */

/* On odd ranks. */
int starts_from_c_(void) {
  const char* rank = getenv("PMI_RANK");
  if (rank == NULL) rank = getenv("OMPI_COMM_WORLD_RANK");
  if (rank == NULL || strtol(rank, NULL, 10) % 2 == 0) return 0;
  MPI_Init(NULL, NULL);
  return 1;
}

void dup_in_c_(const MPI_Fint* parent, MPI_Fint* child) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_Comm_f2c(*parent), &copy);
  *child = MPI_Comm_c2f(copy);
}

void barrier_and_sum_in_c_(MPI_Fint* value, const MPI_Fint* communicator) {
  MPI_Barrier(MPI_Comm_f2c(*communicator));
  MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, MPI_Comm_f2c(*communicator));
}

void start_sum_in_c_(MPI_Fint* value, const MPI_Fint* communicator, MPI_Fint* request) {
  MPI_Request started = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, MPI_Comm_f2c(*communicator),
                 &started);
  *request = MPI_Request_c2f(started);
}

void wait_in_c_(MPI_Fint* request) {
  MPI_Request started = MPI_Request_f2c(*request);
  MPI_Wait(&started, MPI_STATUS_IGNORE);
  *request = MPI_Request_c2f(started);
}

/* NOLINTEND(readability-identifier-naming) */
