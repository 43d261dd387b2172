  ! Each way to complete a list in which a collective stands among other requests. Makes 9 scans.
  subroutine run_requests()
    integer, parameter :: n = 11, collective = 2, receive = 10, tag = 77
    integer, asynchronous :: total, message, one
    REQUEST_T :: requests(n)
    STATUS_T :: status
    STATUSES_T(n) :: statuses
    integer :: way, index, count, indices(n), completions(n), i
    logical :: done

    one = 1
    do way = 1, 9
      total = 0
      completions = 0
      requests = MPI_REQUEST_NULL
      call MPI_Irecv(message, 1, MPI_INTEGER, rank, MPI_ANY_TAG, world, requests(receive) IERROR)
      call MPI_Iscan(one, total, 1, MPI_INTEGER, MPI_SUM, world, requests(collective) IERROR)
      call MPI_Send(way, 1, MPI_INTEGER, rank, tag, world IERROR)
      done = .false.

      select case (way)
      case (1)
        call MPI_Waitall(n, requests, statuses IERROR)
        EXPECT(TAG_AT(statuses, receive) == tag)
      case (2)
        call MPI_Waitall(n, requests, MPI_STATUSES_IGNORE IERROR)
      case (3)
        do while (.not. done)
          call MPI_Testall(n, requests, done, statuses IERROR)
        end do
        EXPECT(TAG_AT(statuses, receive) == tag)
      case (4, 5)
        do
          done = .true.
          if (way == 4) call MPI_Waitany(n, requests, index, status IERROR)
          if (way == 5) call MPI_Testany(n, requests, index, done, status IERROR)
          if (.not. done) cycle
          ! MPICH 4.0.2 adds 1 to MPI_UNDEFINED too, in the bindings that Tutti leaves to it.
          if (index == MPI_UNDEFINED .or. index == MPI_UNDEFINED + OFFSET_OF_UNDEFINED) exit
          completions(index) = completions(index) + 1
          if (index == receive) EXPECT(TAG_OF(status) == tag)
        end do
      case (6, 7)
        do
          if (way == 6) call MPI_Waitsome(n, requests, count, indices, statuses IERROR)
          if (way == 7) call MPI_Testsome(n, requests, count, indices, statuses IERROR)
          if (count == MPI_UNDEFINED) exit
          do i = 1, count
            completions(indices(i)) = completions(indices(i)) + 1
            if (indices(i) == receive) EXPECT(TAG_AT(statuses, i) == tag)
          end do
        end do
      case (8, 9)
        do while (.not. done)
          if (way == 8) call MPI_Test(requests(collective), done, MPI_STATUS_IGNORE IERROR)
          if (way == 9) call MPI_Request_get_status(requests(collective), done, status IERROR)
        end do
        EXPECT(total == rank + 1)
        EXPECT((requests(collective) == MPI_REQUEST_NULL) .eqv. (way == 8))
        call MPI_Wait(requests(collective), status IERROR)
        call MPI_Wait(requests(receive), status IERROR)
        call MPI_Get_count(status, MPI_INTEGER, count IERROR)
        EXPECT(TAG_OF(status) == tag .and. count == 1)
      end select

      EXPECT(total == rank + 1 .and. message == way)
      do i = 1, n
        EXPECT(requests(i) == MPI_REQUEST_NULL)
        if (way < 4 .or. way > 7) cycle
        EXPECT(completions(i) == merge(1, 0, i == collective .or. i == receive))
      end do
    end do

    call MPI_Recv_init(message, 1, MPI_INTEGER, rank, tag, world, requests(1) IERROR)
    call MPI_Send_init(one, 1, MPI_INTEGER, rank, tag, world, requests(2) IERROR)
    call MPI_Startall(2, requests IERROR)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE IERROR)
    EXPECT(message == 1)
    do i = 1, 2
      call MPI_Request_free(requests(i) IERROR)
    end do

    call MPI_Irecv(message, 1, MPI_INTEGER, rank, tag, world, requests(1) IERROR)
    call MPI_Cancel(requests(1) IERROR)
    call MPI_Wait(requests(1), status IERROR)
    call MPI_Test_cancelled(status, done IERROR)
    EXPECT(done)
  end subroutine
