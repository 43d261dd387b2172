  ! Makes an allgather on each of 12 communicators.
  subroutine run_communicators()
    COMM_T :: made, grid, half, bridge
    GROUP_T :: everyone, reversed
    REQUEST_T :: request
    integer :: r, in, out, sizes(2), place(2), weights(1), peers(1), none(1)
    logical :: periods(2), weighted

    call MPI_Comm_dup_with_info(world, MPI_INFO_NULL, made IERROR)
    call expect_members(made, [(r, r = 0, last)])
    call MPI_Comm_idup(world, made, request IERROR)
    call MPI_Wait(request, MPI_STATUS_IGNORE IERROR)
    call expect_members(made, [(r, r = 0, last)])
    call MPI_Comm_split(world, MPI_UNDEFINED, 0, made IERROR)
    EXPECT(made == MPI_COMM_NULL)
    call MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, made IERROR)
    call expect_members(made, [(r, r = last, 0, -1)])

    call MPI_Comm_group(world, everyone IERROR)
    call MPI_Group_incl(everyone, ranks, [(r, r = last, 0, -1)], reversed IERROR)
    call MPI_Comm_create(world, reversed, made IERROR)
    call expect_members(made, [(r, r = last, 0, -1)])
    call MPI_Comm_create_group(world, reversed, 5, made IERROR)
    call expect_members(made, [(r, r = last, 0, -1)])
#ifdef HAS_COMM_FROM_GROUP
    ! Blanks after a Fortran string do not count.
    call MPI_Comm_create_from_group(reversed, "tag" // repeat(" ", rank), MPI_INFO_NULL, &
      MPI_ERRORS_ARE_FATAL, made IERROR)
#else
    call MPI_Comm_split(world, 0, -rank, made IERROR)
#endif
    call expect_members(made, [(r, r = last, 0, -1)])

    call MPI_Comm_split(world, min(rank, 1), 0, half IERROR)
    call MPI_Intercomm_create(half, 0, world, 1 - min(rank, 1), 9, bridge IERROR)
    call MPI_Intercomm_merge(bridge, rank == 0, made IERROR)
    call expect_members(made, [[(r, r = 1, last)], 0])
    call MPI_Comm_free(bridge IERROR)
    call MPI_Comm_free(half IERROR)

    call MPI_Cart_create(world, 2, [ranks, 1], [.true., .false.], .false., grid IERROR)
    call MPI_Cart_get(grid, 2, sizes, periods, place IERROR)
    EXPECT(all(periods .eqv. [.true., .false.]) .and. all(place == [rank, 0]))
    call MPI_Cart_sub(grid, [.true., .false.], made IERROR)
    call expect_members(made, [(r, r = 0, last)])
    call expect_members(grid, [(r, r = 0, last)])

    call MPI_Graph_create(world, ranks, [(r, r = 1, ranks)], [(last - r, r = 0, last)], .false., &
      made IERROR)
    call MPI_Graph_neighbors(made, rank, 1, peers IERROR)
    EXPECT(peers(1) == last - rank)
    call expect_members(made, [(r, r = 0, last)])

    call MPI_Dist_graph_create(world, 1, [rank], [1], [last - rank], MPI_UNWEIGHTED, MPI_INFO_NULL, &
      .false., made IERROR)
    call MPI_Dist_graph_neighbors_count(made, in, out, weighted IERROR)
    EXPECT(in == 1 .and. out == 1 .and. .not. weighted)
    call expect_members(made, [(r, r = 0, last)])

    ! One edge, from rank 0 to itself.
    if (rank == 0) then
      call MPI_Dist_graph_create_adjacent(world, 1, [0], [7], 1, [0], [7], MPI_INFO_NULL, .false., &
        made IERROR)
      call MPI_Dist_graph_neighbors(made, 1, peers, weights, 1, place, sizes IERROR)
      EXPECT(weights(1) == 7)
    else
      call MPI_Dist_graph_create_adjacent(world, 0, none, MPI_WEIGHTS_EMPTY, 0, none, &
        MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, .false., made IERROR)
    end if
    call expect_members(made, [(r, r = 0, last)])

    call MPI_Comm_dup(world, made IERROR)
    call MPI_Comm_disconnect(made IERROR)
    EXPECT(made == MPI_COMM_NULL)
  end subroutine

  ! And frees it.
  subroutine expect_members(communicator, members)
    COMM_T, intent(inout) :: communicator
    integer, intent(in) :: members(:)
    integer :: found(size(members))
    call MPI_Allgather(rank, 1, MPI_INTEGER, found, 1, MPI_INTEGER, communicator IERROR)
    EXPECT(all(found == members))
    call MPI_Comm_free(communicator IERROR)
    EXPECT(communicator == MPI_COMM_NULL)
  end subroutine
