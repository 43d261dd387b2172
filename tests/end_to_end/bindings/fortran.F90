! Built for each of MPI's three Fortran bindings. `fortran PART` runs one part, on 3 to 8 ranks.
#include "binding.inc"

module checks
#if defined(BINDING_f08)
  use mpi_f08
#ifdef PERSISTENT_IS_EXTENSION
  use mpi_f08_ext
#endif
#elif defined(BINDING_module)
  use mpi
#endif
  implicit none
#ifdef BINDING_header
  include "mpif.h"
#endif
  COMM_T :: world
  integer :: rank, ranks, last, ierror = MPI_SUCCESS

contains

  subroutine expect(holds, file, line)
    logical, intent(in) :: holds
    character(*), intent(in) :: file
    integer, intent(in) :: line
    if (holds .and. ierror == MPI_SUCCESS) return
    write (0, "(a, ':', i0, ': wrong on rank ', i0)") file, line, rank
    call MPI_Abort(world, 1 IERROR)
  end subroutine

  subroutine run_collectives()
    integer, asynchronous :: mine(64), got(64)
    integer, asynchronous, dimension(ranks) :: counts, starts, own_counts, own_starts
    double precision, asynchronous :: reals(3000)
    integer(MPI_ADDRESS_KIND), asynchronous :: offsets(2)
    DATATYPE_T, asynchronous :: integers(ranks), datatypes(ranks)
    DATATYPE_T :: one_each
    COMM_T :: chain
    REQUEST_T :: request
    integer :: i, r, total, degrees(2)

    offsets = [0, 4]
    call MPI_Type_contiguous(ranks, MPI_INTEGER, one_each IERROR)
    call MPI_Type_commit(one_each IERROR)
    degrees = [min(rank, 2), min(last - rank, 2)]
#ifdef HOST_mpich
    ! The MPI_Neighbor_alltoallw of MPICH 4.0.2 loses blocks unless they are equal.
    degrees = 2
#endif
    call MPI_Dist_graph_create_adjacent(world, degrees(1), modulo(rank - [1, 2], ranks), &
      MPI_UNWEIGHTED, degrees(2), modulo(rank + [1, 2], ranks), MPI_UNWEIGHTED, MPI_INFO_NULL, &
      .false., chain IERROR)

#define FORM(name) MPI_/**/name
#define TAIL IERROR
#define FINISH
#include "collectives.inc"

#define FORM(name) MPI_I/**/name
#define TAIL , request IERROR
#define FINISH call MPI_Wait(request, MPI_STATUS_IGNORE IERROR); EXPECT(request == MPI_REQUEST_NULL)
#include "collectives.inc"

#ifdef PERSISTENT_IS_EXTENSION
#define FORM(name) MPIX_/**/name/**/_init
#else
#define FORM(name) MPI_/**/name/**/_init
#endif
#define TAIL , MPI_INFO_NULL, request IERROR
#define FINISH call run_once(request)
#include "collectives.inc"

    call MPI_Type_free(one_each IERROR)
    call MPI_Comm_free(chain IERROR)
  end subroutine

  subroutine run_once(request)
    REQUEST_T, intent(inout) :: request
    call MPI_Start(request IERROR)
    call MPI_Wait(request, MPI_STATUS_IGNORE IERROR)
    EXPECT(request /= MPI_REQUEST_NULL)
    call MPI_Request_free(request IERROR)
    EXPECT(request == MPI_REQUEST_NULL)
  end subroutine

#include "arguments.inc"
#include "communicators.inc"
#include "requests.inc"
end module

program fortran
  use checks
  implicit none
  character(16) :: part
  integer :: provided
  logical, external :: starts_from_c

  call get_command_argument(1, part)
  if (part == "collectives") then
    call MPI_Init(ONLY_IERROR)
  else if (.not. starts_from_c()) then
    call MPI_Init_thread(MPI_THREAD_FUNNELED, provided IERROR)
    if (provided < MPI_THREAD_FUNNELED) error stop "too little support for threads"
  end if
  world = MPI_COMM_WORLD
  call MPI_Comm_rank(world, rank IERROR)
  call MPI_Comm_size(world, ranks IERROR)
  last = ranks - 1

  select case (part)
  case ("collectives")
    call run_collectives()
  case ("others")
    call run_arguments()
    call run_communicators()
    call run_requests()
    call run_with_c()
  case default
    error stop "usage: fortran collectives|others"
  end select
  call MPI_Finalize(ONLY_IERROR)
end program
