"""Nonblocking and persistent collectives, and TUTTI_CHECK, on every path and under both MPIs."""

import itertools
import select
import time

from job import BUILD, TIMEOUT, TUTTI, JobTest, calls, fallbacks

PROGRAMS = {"openmpi": "requests", "mpich": "requests-mpich"}
PATHS = {
    "card": ["--device", "sim"],
    "shm": ["--device", "none", "--path", "shm"],
    "fabric": ["--device", "none", "--path", "fabric"],
    "mpi": ["--device", "none", "--path", "mpi"],
}
OFFLOADING = ("card", "shm", "fabric")
CHECK = {"TUTTI_CHECK": "1"}
RANKS = 3


class RequestTest(JobTest):
    def command(self, name, mpi, path):
        options = ["-n", RANKS, "--quiet", "--report", self.report, *PATHS[path]]
        return [TUTTI, "run", *options, "--", BUILD / "test-bin" / PROGRAMS[mpi], name]

    def run_scenario(self, name, mpi, path, variables=None):
        result = self.execute(self.command(name, mpi, path), variables)
        self.assertNotIn("TUTTI_CHECK", result.stderr)
        return self.read_report()

    def expect_offloaded(self, name, left_to_host=None, paths=OFFLOADING, variables=None):
        """Only the calls in `left_to_host`, counted for one rank, may miss the path."""
        expected = {reason: count * RANKS for reason, count in (left_to_host or {}).items()}
        reports = []
        for mpi, path in itertools.product(PROGRAMS, paths):
            with self.subTest(mpi=mpi, path=path):
                report = self.run_scenario(name, mpi, path, variables)
                self.assertEqual(fallbacks(report), expected)
                self.assertEqual(calls(report, "mpi"), sum(expected.values()))
                self.assertGreater(calls(report, path), 0)
                self.assertGreater(calls(report, "nonblocking"), 0)
                reports.append((path, report))
        return reports


class Requests(RequestTest):
    def test_every_collective_nonblocking_and_persistent(self):
        # On each of two communicators: three sizes, and three starts.
        each = 2 * (3 + 3) * RANKS
        for path, report in self.expect_offloaded("every_collective"):
            for name, entry in report["collectives"].items():
                if not name.startswith("neighbor"):
                    blocking = 2 * 3 * RANKS if name == "allreduce" else 0
                    self.assertEqual((entry[path], entry["nonblocking"]), (each + blocking, each))

    def test_the_host_runs_them_when_asked(self):
        # MPICH 4.0's own persistent gathers give wrong results.
        scans = self.run_scenario("every_collective", "openmpi", "mpi")["collectives"]["scan"]
        self.assertEqual((scans["mpi"], scans["nonblocking"]), (2 * (3 + 3) * RANKS,) * 2)

    def test_every_wait_and_test(self):
        self.expect_offloaded("completions")

    def test_progress_in_other_calls_and_in_none(self):
        self.expect_offloaded("progress")

    def test_threads(self):
        self.expect_offloaded("threads")

    def test_errors(self):
        self.expect_offloaded("misuses", {"erroneous": 3}, paths=["shm"])

    def test_first_and_last_calls_of_a_communicator(self):
        self.expect_offloaded("lifetimes")

    def test_unknown_lineages_and_the_users_operation(self):
        self.expect_offloaded("left_to_host", {"not_formed": 2, "operation": 1}, paths=["shm"])

    def test_more_communicators_and_plans_than_a_card_has_slots(self):
        report = self.run_scenario("crowd", "openmpi", "card")
        self.assertEqual(list(fallbacks(report)), ["no_group_slot"])
        self.assertGreater(calls(report, "card"), 0)
        self.assertEqual(calls(report, "card") + calls(report, "shm"), 2 * 80 * RANKS)

    def test_sessions(self):
        line = [TUTTI, "run", "-n", 2, "--report", self.report, *PATHS["shm"], "--"]
        line.append(BUILD / "test-bin" / "sessions-mpich")
        self.execute(line)
        self.assertFalse(self.report.exists())
        self.execute([*line, "and MPI_Init"])
        self.assertEqual(self.read_report()["collectives"]["allreduce"]["shm"], 6)


WORLD = "on MPI_COMM_WORLD"
DISPUTES = {
    "collective": f"the collective in collective call 2 {WORLD}: "
    "ranks 0, 2 called MPI_Allreduce; rank 1 called MPI_Barrier",
    "root": "the root in collective call 1 on solvers: "
    "ranks 0, 2 called MPI_Bcast with root 0; rank 1 called MPI_Bcast with root 1",
    "operation": "the operation in collective call 1 on a communicator of ranks 1-2: "
    "rank 2 called MPI_Allreduce with MPI_SUM; rank 1 called MPI_Allreduce with MPI_MAX",
    "datatype": f"the datatype in collective call 1 {WORLD}: "
    "ranks 0, 2 called MPI_Allreduce on MPI_INT; rank 1 called MPI_Allreduce on MPI_FLOAT",
    "size": f"the size in collective call 1 {WORLD}: "
    "ranks 0, 2 called MPI_Ibcast with 8 bytes; rank 1 called MPI_Ibcast with 12 bytes",
    "pair": f"the size in collective call 1 {WORLD}: "
    "in MPI_Alltoallv, rank 1 sends 4 bytes to rank 2, which expects 8",
    "blocking": f"the collective in collective call 1 {WORLD}: "
    "ranks 0, 2 called MPI_Barrier; rank 1 called MPI_Ibarrier",
    "constructor": f"the collective in collective call 1 {WORLD}: "
    "ranks 0, 2 called MPI_Barrier; rank 1 called MPI_Comm_dup",
    "finalize": "the collective in collective call 1 on a communicator of ranks 0-2: "
    "ranks 0, 2 called MPI_Barrier; rank 1 called MPI_Finalize",
    "start": f"the collective in start 2 of the request from collective call 1 {WORLD}: "
    "ranks 0, 2 called MPI_Start; rank 1 called MPI_Finalize",
    "held_up": f"the collective in collective call 1 {WORLD}: "
    "ranks 0, 2 called MPI_Ibarrier; rank 1 called MPI_Iallreduce",
}


class Check(RequestTest):
    def test_each_dispute_ends_the_job_with_one_message(self):
        # The check comes before the choice of a path, so the disputes take the paths in turn.
        settings = itertools.cycle(itertools.product(PATHS, PROGRAMS))
        for (name, message), (path, mpi) in zip(DISPUTES.items(), settings, strict=False):
            with self.subTest(name, mpi=mpi, path=path):
                result = self.execute(self.command(f"dispute_{name}", mpi, path), CHECK, status=1)
                (line,) = (line for line in result.stderr.splitlines() if "TUTTI_CHECK" in line)
                self.assertIn(f"TUTTI_CHECK: the ranks disagree on {message}; ending", line)

    def test_legal_programs_raise_no_alarm(self):
        for name, mpi, path in [
            ("legal_differences", "openmpi", "shm"),
            ("legal_differences", "mpich", "mpi"),
            ("left_to_host", "mpich", "mpi"),
            ("every_collective", "openmpi", "mpi"),
            ("every_collective", "mpich", "card"),
            ("completions", "openmpi", "card"),
            ("lifetimes", "mpich", "shm"),
            ("misuses", "openmpi", "shm"),
            ("threads", "openmpi", "fabric"),
            ("threads", "mpich", "shm"),
        ]:
            with self.subTest(name, mpi=mpi, path=path):
                self.assertGreater(calls(self.run_scenario(name, mpi, path, CHECK), path), 0)

    def test_a_stall_is_reported_and_the_job_goes_on(self):
        job = self.start(self.command("stall", "openmpi", "shm"), CHECK)
        deadline = time.monotonic() + TIMEOUT
        line = "\n"
        while line and "TUTTI_CHECK" not in line:
            ready, _, _ = select.select([job.stderr], [], [], max(deadline - time.monotonic(), 0))
            line = job.stderr.readline() if ready else ""
        (self.folder / "seen").touch()
        result = self.finish(job)
        self.assertRegex(
            line, rf"rank 0 has waited \d+ s for rank 1 in MPI_Barrier, collective call 1 {WORLD}"
        )
        self.assertEqual(result.returncode, 0)
        self.assertNotIn("TUTTI_CHECK", result.stderr)
