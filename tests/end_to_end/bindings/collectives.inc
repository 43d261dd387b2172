! Each of the 17 collectives once, and one among neighbours, in the form that FORM, TAIL and FINISH
! give. Member r contributes 100 r + 1, 100 r + 2 and so on; in the v and w forms, r + 1 of them.
  mine = [(100 * rank + i, i = 1, size(mine))]
  counts = [(i, i = 1, ranks)]
  starts = [(i * (i - 1) / 2, i = 1, ranks)]
  total = sum(counts)
  own_counts = rank + 1
  own_starts = [(i * (rank + 1), i = 0, last)]

  call FORM(barrier)(world TAIL)
  FINISH

  got = mine
  call FORM(bcast)(got, 3, MPI_INTEGER, last, world TAIL)
  FINISH
  EXPECT(all(got(1:4) == [100 * last + 1, 100 * last + 2, 100 * last + 3, mine(4)]))

  call FORM(reduce)(mine, got, 2, MPI_INTEGER, MPI_MAX, 0, world TAIL)
  FINISH
  if (rank == 0) EXPECT(all(got(1:2) == 100 * last + [1, 2]))

  reals = rank + 0.5d0
  call FORM(allreduce)(MPI_IN_PLACE, reals, size(reals), MPI_DOUBLE_PRECISION, MPI_SUM, world TAIL)
  FINISH
  EXPECT(all(reals == ranks * ranks / 2d0))

  call FORM(scan)(mine, got, 1, MPI_INTEGER, MPI_SUM, world TAIL)
  FINISH
  EXPECT(got(1) == sum([(100 * r + 1, r = 0, rank)]))

  call FORM(exscan)(mine, got, 1, MPI_INTEGER, MPI_SUM, world TAIL)
  FINISH
  if (rank > 0) EXPECT(got(1) == sum([(100 * r + 1, r = 0, rank - 1)]))

  call FORM(reduce_scatter)(mine, got, counts, MPI_INTEGER, MPI_MAX, world TAIL)
  FINISH
  EXPECT(all(got(1:rank + 1) == [(100 * last + starts(rank + 1) + i, i = 1, rank + 1)]))

  call FORM(reduce_scatter_block)(mine, got, 2, MPI_INTEGER, MPI_MIN, world TAIL)
  FINISH
  EXPECT(all(got(1:2) == 2 * rank + [1, 2]))

  call FORM(gather)(mine, 2, MPI_INTEGER, got, 1, MPI_2INTEGER, last, world TAIL)
  FINISH
  if (rank == last) EXPECT(all(got(1:2 * ranks) == [((100 * r + i, i = 1, 2), r = 0, last)]))

  call FORM(gatherv)(mine, rank + 1, MPI_INTEGER, got, counts, starts, MPI_INTEGER, 0, world TAIL)
  FINISH
  if (rank == 0) EXPECT(all(got(1:total) == [((100 * r + i, i = 1, r + 1), r = 0, last)]))

  if (rank == last) then
    call FORM(scatter)(mine, 2, MPI_INTEGER, MPI_IN_PLACE, 2, MPI_INTEGER, last, world TAIL)
  else
    call FORM(scatter)(mine, 2, MPI_INTEGER, got, 2, MPI_INTEGER, last, world TAIL)
  end if
  FINISH
  if (rank /= last) EXPECT(all(got(1:2) == 100 * last + 2 * rank + [1, 2]))

  call FORM(scatterv)(mine, counts, starts, MPI_INTEGER, got, rank + 1, MPI_INTEGER, 0, world TAIL)
  FINISH
  EXPECT(all(got(1:rank + 1) == [(starts(rank + 1) + i, i = 1, rank + 1)]))

  got(rank + 1) = -rank
  call FORM(allgather)(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, got, 1, MPI_INTEGER, world TAIL)
  FINISH
  EXPECT(all(got(1:ranks) == [(-r, r = 0, last)]))

  call FORM(allgatherv)(mine, rank + 1, MPI_INTEGER, got, counts, starts, MPI_INTEGER, world TAIL)
  FINISH
  EXPECT(all(got(1:total) == [((100 * r + i, i = 1, r + 1), r = 0, last)]))

  call FORM(alltoall)(mine, 1, MPI_INTEGER, got, 1, MPI_INTEGER, world TAIL)
  FINISH
  EXPECT(all(got(1:ranks) == [(100 * r + rank + 1, r = 0, last)]))

  call FORM(alltoallv)(mine, own_counts, own_starts, MPI_INTEGER, got, counts, starts, MPI_INTEGER, world TAIL)
  FINISH
  EXPECT(all(got(1:total) == [((100 * r + rank * (r + 1) + i, i = 1, r + 1), r = 0, last)]))

  ! The last member's block is received as one element of a longer type.
  got = 0
  own_starts = 4 * own_starts
  starts = 4 * starts
  integers = MPI_INTEGER
  datatypes = MPI_INTEGER
  datatypes(ranks) = one_each
  counts(ranks) = 1
  call FORM(alltoallw)(mine, own_counts, own_starts, integers, got, counts, starts, datatypes, world TAIL)
  FINISH
  EXPECT(all(got(1:total) == [((100 * r + rank * (r + 1) + i, i = 1, r + 1), r = 0, last)]))

  ! A member's sources are the two before it, where they exist.
  got = 0
  counts = 1
  call FORM(neighbor_alltoallw)(mine, counts, offsets, integers, got, counts, offsets, integers, chain TAIL)
  FINISH
  if (rank > 0) EXPECT(got(1) == 100 * (rank - 1) + 1)
  if (rank > 1) EXPECT(got(2) == 100 * (rank - 2) + 2)
#undef FORM
#undef TAIL
#undef FINISH
