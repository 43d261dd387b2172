! What differs between mpif.h, `use mpi` and `use mpi_f08`. The last leaves ierror out.
#ifdef BINDING_f08
#define COMM_T type(MPI_Comm)
#define DATATYPE_T type(MPI_Datatype)
#define GROUP_T type(MPI_Group)
#define OP_T type(MPI_Op)
#define REQUEST_T type(MPI_Request)
#define STATUS_T type(MPI_Status)
#define STATUSES_T(n) type(MPI_Status), dimension(n)
#define TAG_OF(status) status%MPI_TAG
#define TAG_AT(statuses, i) statuses(i)%MPI_TAG
#define VALUE_OF(handle) handle%MPI_VAL
#define IERROR
#define ONLY_IERROR
#else
#define COMM_T integer
#define DATATYPE_T integer
#define GROUP_T integer
#define OP_T integer
#define REQUEST_T integer
#define STATUS_T integer, dimension(MPI_STATUS_SIZE)
#define STATUSES_T(n) integer, dimension(MPI_STATUS_SIZE, n)
#define TAG_OF(status) status(MPI_TAG)
#define TAG_AT(statuses, i) statuses(MPI_TAG, i)
#define VALUE_OF(handle) handle
#define IERROR , ierror
#define ONLY_IERROR ierror
#endif
#if defined(HOST_mpich) && !defined(BINDING_f08)
#define OFFSET_OF_UNDEFINED 1
#else
#define OFFSET_OF_UNDEFINED 0
#endif
#define EXPECT(holds) call expect(holds, __FILE__, __LINE__)
