  ! Makes 3 broadcasts and 4 allreduces, and one erroneous broadcast.
  subroutine run_arguments()
    integer, volatile :: far
    integer :: row(10), i, code, class
    integer(MPI_ADDRESS_KIND) :: address(1)
    logical :: truths(2)
    complex(kind(1d0)) :: z
    DATATYPE_T :: absolute
    COMM_T :: lenient
    OP_T :: digits

    far = rank
    call MPI_Get_address(far, address(1) IERROR)
    call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute IERROR)
    call MPI_Type_commit(absolute IERROR)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, last, world IERROR)
    EXPECT(far == last)
    call MPI_Type_free(absolute IERROR)

    ! A section is copied by the compiler, or described by MPICH as a datatype.
    row = [(100 * rank + i, i = 1, 10)]
    call MPI_Bcast(row(1:10:3), 4, MPI_INTEGER, 1, world IERROR)
    EXPECT(all(row == [(merge(100, 100 * rank, mod(i, 3) == 1) + i, i = 1, 10)]))
    if (rank == 0) then
      row(1:3) = [7, 8, 9]
      call MPI_Bcast(row, 3, MPI_INTEGER, 0, world IERROR)
    else
      call MPI_Bcast(row(2:6:2), 3, MPI_INTEGER, 0, world IERROR)
      EXPECT(all(row(2:6:2) == [7, 8, 9]))
    end if

    truths = [.true., rank /= 1]
    call MPI_Allreduce(MPI_IN_PLACE, truths, 2, MPI_LOGICAL, MPI_LAND, world IERROR)
    EXPECT(all(truths .eqv. [.true., .false.]))
    z = cmplx(1, rank, kind(z))
    call MPI_Allreduce(MPI_IN_PLACE, z, 1, MPI_DOUBLE_COMPLEX, MPI_SUM, world IERROR)
    EXPECT(z == cmplx(ranks, ranks * last / 2, kind(z)))
    row(1:2) = [abs(rank - 1), rank]
    call MPI_Allreduce(MPI_IN_PLACE, row, 1, MPI_2INTEGER, MPI_MINLOC, world IERROR)
    EXPECT(all(row(1:2) == [0, 1]))

    call MPI_Op_create(append_digits, .false., digits IERROR)
    call MPI_Allreduce(rank + 1, i, 1, MPI_INTEGER, digits, world IERROR)
    EXPECT(i == 12345678 / 10**(8 - ranks))
    call MPI_Op_free(digits IERROR)

    call MPI_Comm_dup(world, lenient IERROR)
    call MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN IERROR)
    call MPI_Bcast(i, 1, MPI_INTEGER, ranks, lenient, code)
    call MPI_Error_class(code, class IERROR)
    EXPECT(class == MPI_ERR_ROOT)
    call MPI_Comm_free(lenient IERROR)
  end subroutine

#ifdef BINDING_f08
  subroutine append_digits(left_address, right_address, count, datatype)
    use iso_c_binding, only: c_ptr, c_f_pointer
    type(c_ptr), value :: left_address, right_address
    integer, pointer :: left, right
#else
  subroutine append_digits(left, right, count, datatype)
    integer :: left, right
#endif
    integer :: count
    DATATYPE_T :: datatype
#ifdef BINDING_f08
    call c_f_pointer(left_address, left)
    call c_f_pointer(right_address, right)
#endif
    if (count /= 1 .or. datatype /= MPI_INTEGER) error stop "the operation got wrong arguments"
    right = left * 10**(1 + int(log10(right + 0.5))) + right
  end subroutine

  ! Odd ranks make each call from C, and each language waits for the other's request. Makes 1
  ! barrier and 2 allreduces.
  subroutine run_with_c()
    integer, asynchronous :: value
    COMM_T :: copy
    REQUEST_T :: request

    value = rank + 1
    if (mod(rank, 2) == 1) then
      call dup_in_c(VALUE_OF(world), VALUE_OF(copy))
      call barrier_and_sum_in_c(value, VALUE_OF(copy))
      call start_sum_in_c(value, VALUE_OF(copy), VALUE_OF(request))
      call MPI_Wait(request, MPI_STATUS_IGNORE IERROR)
    else
      call MPI_Comm_dup(world, copy IERROR)
      call MPI_Barrier(copy IERROR)
      call MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, copy IERROR)
      call MPI_Iallreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, copy, request IERROR)
      call wait_in_c(VALUE_OF(request))
    end if
    EXPECT(value == ranks * ranks * (ranks + 1) / 2)
    call MPI_Comm_free(copy IERROR)
  end subroutine
