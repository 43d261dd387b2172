// A program that opens a session, and calls MPI_Init only if it is given an argument.
#include <mpi.h>

#include <cstdlib>

int main(int argc, char** /*argv*/) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
  if (argc > 1) MPI_Init(nullptr, nullptr);
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm comms[2] = {};
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "tutti", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comms[0]);
  MPI_Comm_dup(comms[0], &comms[1]);

  int size = 0;
  int values[3] = {1, 1, 1};
  MPI_Request requests[2] = {};
  MPI_Comm_size(comms[0], &size);
  MPI_Iallreduce(MPI_IN_PLACE, &values[0], 1, MPI_INT, MPI_SUM, comms[0], &requests[0]);
  MPI_Allreduce(MPI_IN_PLACE, &values[1], 1, MPI_INT, MPI_SUM, comms[1]);
  MPI_Allreduce_init(MPI_IN_PLACE, &values[2], 1, MPI_INT, MPI_SUM, comms[1], MPI_INFO_NULL,
                     &requests[1]);
  MPI_Start(&requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Request_free(&requests[1]);
  for (MPI_Comm& comm : comms) MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  MPI_Session_finalize(&session);
  if (argc > 1) MPI_Finalize();
  return values[0] == size && values[1] == size && values[2] == size ? EXIT_SUCCESS : EXIT_FAILURE;
#else
  // This MPI has no sessions.
  return argc + 1;
#endif
}
