"""Runs scenarios on each path under each MPI, and checks from the report where their calls ran."""

from job import BUILD, TUTTI, JobTest, calls, fallbacks

MPIS = ("openmpi", "mpich")
PATHS = {
    "card": ("--device", "sim", "--profile", "ideal"),
    "shm": ("--device", "none"),
    "fabric": ("--device", "none", "--path", "fabric"),
}


def built_for(mpi, name, ending=""):
    return BUILD / "test-bin" / (name + ("" if mpi == "openmpi" else f"-{mpi}") + ending)


class PathTest(JobTest):
    def on_every_path(self, check):
        for mpi in MPIS:
            for path in PATHS:
                with self.subTest(mpi=mpi, path=path):
                    check(mpi, path)

    def line(self, mpi, path, ranks, names, program="scenarios"):
        options = ["-n", ranks, "--report", self.report, *PATHS[path]]
        return [TUTTI, "run", *options, "--", built_for(mpi, program), *names.split()]

    def scenarios(self, mpi, path, ranks, names, *, on_host=None, in_shm=None, **keywords):
        """Every call takes `path`, except those counted, for one rank, by their reasons."""
        self.execute(self.line(mpi, path, ranks, names), **keywords)
        report = self.read_report()
        expected = {}
        for other, reasons in (("mpi", on_host or {}), ("shm", in_shm or {})):
            if other != path:
                self.assertEqual(calls(report, other), ranks * sum(reasons.values()), other)
            for reason, count in reasons.items():
                expected[reason] = expected.get(reason, 0) + ranks * count
        self.assertEqual(fallbacks(report), expected)
        for other in {"card", "fabric"} - {path}:
            self.assertEqual(calls(report, other), 0, other)
        self.assertGreater(calls(report, path), 0)
        return report
