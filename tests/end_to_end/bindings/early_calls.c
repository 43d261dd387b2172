/* One allreduce, after the calls that MPI allows before MPI_Init. They would go wrong if another
 * MPI answered them. It is a program, and also a module for Python to load. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
static const char* const kOwnName = "Open MPI";
#else
static const char* const kOwnName = "MPICH";
#endif

__attribute__((visibility("default"))) int sum_ones(void) {
  int has_started = 1;
  MPI_Initialized(&has_started);
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int length = 0;
  MPI_Get_library_version(version, &length);
  if (has_started || strstr(version, kOwnName) != version) return EXIT_FAILURE;

  int provided = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int total = 1;
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return total == ranks ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(void) {
  return sum_ones();
}
