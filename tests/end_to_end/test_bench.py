"""`tutti bench`. Its times are checked only against each other."""

import json
import math
import os
import pty
import subprocess
from statistics import geometric_mean

from job import BUILD, TIMEOUT, TUTTI, JobTest, calls, mpirun

PROGRAM = BUILD / "lib" / "tutti-bench-openmpi"
QUICK = ["--time", "2", "--quiet"]


class Bench(JobTest):
    def bench(self, *words, **keywords):
        result = self.execute([TUTTI, "bench", *words, *QUICK, "--json"], **keywords)
        return json.loads(result.stdout), result.stderr

    def test_the_default_run_compares_six_collectives(self):
        result, stderr = self.bench("--report", self.report)
        self.assertEqual(stderr, "")
        self.assertEqual((result["ranks"], result["correct"]), (2, True))
        names = ["bcast", "reduce", "allreduce", "allgather", "alltoall"]
        expected = [(name, size) for name in names for size in (8, 1 << 10, 1 << 16, 1 << 20)]
        points = result["points"]
        self.assertEqual(
            [(p["collective"], p["bytes"]) for p in points], [("barrier", 0), *expected]
        )
        ratios = [point["host"]["mean_us"] / point["tutti"]["mean_us"] for point in points]
        self.assertTrue(
            math.isclose(result["geometric_mean"], geometric_mean(ratios), rel_tol=1e-3)
        )
        for point in points:
            self.assertGreaterEqual(point["tutti"]["max_us"], point["tutti"]["mean_us"])
        report = self.read_report()
        self.assertGreater(calls(report, "shm"), 0)
        self.assertEqual(calls(report, "card") + calls(report, "mpi"), 0)

    def test_the_host_side_never_reaches_tutti(self):
        result, _ = self.bench("all", "--bytes", "8", "--only", "host", "--report", self.report)
        self.assertIsNone(result["points"][0]["tutti"])
        self.assertEqual(calls(self.read_report(), "shm"), 0)

    def test_every_collective_is_checked_under_both_mpis(self):
        for mpi, name, words in (
            ("openmpi", "Open MPI", ["--bytes", "0,1003"]),
            ("mpich", "MPICH", ["--bytes", "0,1003", "--strided", "--touch"]),
        ):
            with self.subTest(mpi):
                result, _ = self.bench("all", "-n", 3, "--mpi", mpi, *words)
                self.assertTrue(result["correct"])
                self.assertRegex(result["host_mpi"], rf"^{name} \d[\w.]*$")
                self.assertEqual(len(result["points"]), 1 + 16 * 2)

    def test_wrong_data_fails_the_run(self):
        spoiler = {"LD_PRELOAD": str(BUILD / "test-bin" / "libspoil_alltoall.so")}
        result, stderr = self.bench("alltoall", "--bytes", "1K", variables=spoiler, status=1)
        (point,) = result["points"]
        verdicts = result["correct"], point["tutti"]["correct"], point["host"]["correct"]
        self.assertEqual(verdicts, (False, False, True))
        self.assertIn("Tutti gave wrong data in alltoall of 1024 bytes", stderr)

    def test_it_says_when_tutti_is_not_loaded(self):
        result = self.execute(mpirun(2, PROGRAM, "bcast", "--bytes", "4:8", "--time", 2))
        self.assertIn("Tutti is not loaded", result.stderr)
        self.assertRegex(result.stdout, r"\n4 +[\d.]+ +[\d.]+ +Pass\n8 ")
        self.assertNotIn("Speed-up", result.stdout)

    def test_only_a_terminal_gets_progress(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        table = subprocess.check_output(
            [TUTTI, "bench", "barrier", "scan", "--bytes", "4K", *QUICK],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stderr=terminal,
            timeout=TIMEOUT,
        )
        os.set_blocking(screen, False)
        self.assertIn(b"2/2 scan 4 KiB", os.read(screen, 4096))
        self.assertIn(b"# Geometric mean", table)
        self.assertNotIn(b"\r", table)

    def test_bad_input_is_refused_before_anything_starts(self):
        for words, cause in (
            ("allreduse", "unknown collective 'allreduse'"),
            ("--bytes 8,", "is not a size"),
            ("--bytes 2G", "the largest size is 1 GiB"),
            ("gatherv --bytes 1G", "under 2 GiB"),
            ("alltoall -n 1000 --bytes 1G", "this host's memory"),
            ("--time 0", "--time"),
            ("--only both", "--only"),
            ("-n 0", "-n"),
            ("--mpi lam", "--mpi"),
        ):
            with self.subTest(words):
                result = self.execute([TUTTI, "bench", *words.split()], status=2)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stderr.count("\n"), 1)
