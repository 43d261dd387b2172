"""What mpi4py programs do: pickled objects, NumPy buffers, v forms, requests and operations."""

import numpy as np
from mpi4py import MPI


def objects(comm):
    rank, size = comm.rank, comm.size
    assert comm.bcast({"size": size} if rank == 0 else None) == {"size": size}
    assert comm.allgather("x" * rank) == ["x" * other for other in range(size)]
    squares = [[other] * other for other in range(size)]
    assert comm.gather([rank] * rank, root=size - 1) == (squares if rank == size - 1 else None)
    assert comm.scatter(squares if rank == 0 else None) == squares[rank]
    pairs = comm.alltoall([(rank, other) for other in range(size)])
    assert pairs == [(other, rank) for other in range(size)]


def reductions(comm):
    base = np.arange(3000) % 5
    for dtype, operation, function in [
        (np.int64, MPI.MIN, np.minimum),
        (np.uint64, MPI.MAX, np.maximum),
        (np.int8, MPI.SUM, np.add),
        (np.float32, MPI.SUM, np.add),
        (np.float64, MPI.PROD, np.multiply),
        (np.complex128, MPI.SUM, np.add),
        (np.bool_, MPI.LAND, np.logical_and),
    ]:
        vectors = np.array([(base - other) * 30 for other in range(comm.size)]).astype(dtype)
        sums = function.accumulate(vectors, dtype=dtype)
        result = np.empty_like(sums[0])
        comm.Allreduce(vectors[comm.rank], result, operation)
        assert np.array_equal(result, sums[-1]), dtype
        result = vectors[comm.rank].copy()
        comm.Scan(MPI.IN_PLACE, result, operation)
        assert np.array_equal(result, sums[comm.rank]), dtype


def matrix_product(comm):
    def multiply(left, right, _datatype):
        left, right = (np.frombuffer(side, np.int64).reshape(-1, 2, 2) for side in (left, right))
        right[:] = left @ right

    matrices = [np.array([[other, 1], [2, 3]], np.int64) for other in range(comm.size)]
    matrix = MPI.INT64_T.Create_contiguous(4).Commit()
    operation = MPI.Op.Create(multiply, commute=False)
    result = np.empty((2, 2), np.int64)
    comm.Allreduce([matrices[comm.rank], matrix], [result, matrix], operation)
    assert np.array_equal(result, np.linalg.multi_dot([np.eye(2), *matrices]))
    operation.Free()
    matrix.Free()


def requests(comm):
    counts = 100 * np.arange(comm.size)
    everything = np.repeat(np.arange(comm.size, dtype=np.float64), counts)
    gathered = np.empty_like(everything)
    own = everything[everything == comm.rank]
    ones, total, neighbour = np.ones(50_000), np.empty(50_000), np.empty(1, np.int64)
    MPI.Request.Waitall(
        [
            comm.Irecv(neighbour, (comm.rank + 1) % comm.size),
            comm.Iallgatherv(own, [gathered, counts]),
            comm.Iallreduce(ones, total),
            comm.Isend(np.array([comm.rank], np.int64), (comm.rank - 1) % comm.size),
        ]
    )
    assert np.array_equal(gathered, everything)
    assert (total == comm.size).all()
    assert neighbour[0] == (comm.rank + 1) % comm.size


world = MPI.COMM_WORLD
assert MPI.Query_thread() == MPI.THREAD_MULTIPLE
half = world.Split(world.rank % 2, -world.rank)
for communicator in (world, half):
    for check in (objects, reductions, matrix_product, requests):
        check(communicator)
half.Free()
world.Barrier()
if world.rank == 0:
    print("all right")
