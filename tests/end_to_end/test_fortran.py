"""MPI's three Fortran bindings, under both MPIs and on every path."""

import itertools

from job import BUILD, TUTTI, JobTest

RANKS = 3
PATHS = ("card", "shm", "fabric")
COLLECTIVES = (
    *("barrier", "bcast", "reduce", "allreduce", "scan", "exscan"),
    *("reduce_scatter", "reduce_scatter_block", "gather", "gatherv", "scatter", "scatterv"),
    *("allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"),
)
FORMS = 3  # Blocking, nonblocking and persistent.


class Fortran(JobTest):
    def counts(self, program, part, path):
        """The calls of one rank, by collective and path."""
        device = "sim" if path == "card" else "none"
        options = ["--device", device, "--path", path, "--report", self.report]
        self.execute([TUTTI, "run", "-n", RANKS, *options, "--", program, part], timeout=30)
        return {
            (name, used): entry[used] / RANKS
            for name, entry in self.read_report()["collectives"].items()
            for used in (*PATHS, "mpi")
            if entry[used] != 0
        }

    def check(self, binding):
        for suffix, path in itertools.product(("", "-mpich"), PATHS):
            program = BUILD / "test-bin" / f"fortran-{binding}{suffix}"
            with self.subTest(program=program.name, path=path):
                expected = {(name, path): FORMS for name in COLLECTIVES}
                expected["neighbor_alltoallw", "mpi"] = FORMS
                self.assertEqual(self.counts(program, "collectives", path), expected)

                counts = self.counts(program, "others", path)
                # The card has neither a user's operation nor every type.
                allreduces = {used: counts.pop(("allreduce", used), 0) for used in (*PATHS, "mpi")}
                self.assertEqual(sum(allreduces.values()), 6)
                self.assertGreaterEqual(allreduces[path], 3 if path == "card" else 6)
                expected = {"barrier": 1, "bcast": 3, "allgather": 12, "scan": 9}
                expected = {(name, path): count for name, count in expected.items()}
                self.assertEqual(counts, expected | {("bcast", "mpi"): 1})

    def test_mpif_h(self):
        self.check("header")

    def test_use_mpi(self):
        self.check("module")

    def test_use_mpi_f08(self):
        self.check("f08")
