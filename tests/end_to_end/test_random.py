"""The random tester in random/, on every path and under both MPIs.

Brief runs fixed seeds. Soak goes on from TEST_SEED, or from the time, for TEST_SECONDS.
"""

import os
import time

from job import BUILD, TUTTI, JobTest, calls, fallbacks

TESTERS = {
    "openmpi": BUILD / "test-bin" / "random-tester",
    "mpich": BUILD / "test-bin" / "random-tester-mpich",
}
# A path, and the ranks that share each card or simulated host.
SET_UPS = [("card", 1), ("shm", 1), ("fabric", 1)] + [
    (path, sharing) for path in ("card", "fabric") for sharing in (2, 3)
]
# Nonblocking calls with a user's operation, or before their communicator's first blocking call.
HOST_REASONS = {"operation", "not_formed"}


class RandomTest(JobTest):
    def run_tester(self, mpi, set_up, ranks, seed, steps, most_bytes):
        path, sharing = set_up
        line = [TUTTI, "run", "-n", ranks, "--device", "sim" if path == "card" else "none"]
        line += ["--path", path, "--ranks-per-card", sharing, "--report", self.report]
        line += ["--", TESTERS[mpi], seed, steps, most_bytes]
        with self.subTest(" ".join(map(str, line))):
            self.assertEqual(self.execute(line, timeout=600).stdout, f"passed {steps} steps\n")
            report = self.read_report()
            missed = fallbacks(report)
            self.assertLessEqual(calls(report, "mpi"), sum(missed.get(r, 0) for r in HOST_REASONS))
            everything = sum(calls(report, other) for other in ("card", "shm", "fabric", "mpi"))
            # The card lacks many operations, and a group on one host needs no network.
            share = 0.2 if path == "card" or sharing > 1 else 0.7
            self.assertGreater(calls(report, path), share * everything)


class Brief(RandomTest):
    def test_every_path_under_both_mpis(self):
        ranks = {
            "openmpi": [(1, 3, 5), (1, 2, 4, 9), (1, 3, 7), (5,), (8,), (6,), (7,)],
            "mpich": [(4,), (2, 6), (2, 4), (4,), (5,), (3,), (9,)],
        }
        seed = 0
        for mpi, counts in ranks.items():
            for set_up, some in zip(SET_UPS, counts):
                for count in some:
                    seed += 1
                    most_bytes = 30_000 if set_up[0] == "card" else 300_000
                    self.run_tester(mpi, set_up, count, seed, 250, most_bytes)


class Soak(RandomTest):
    def test_until_the_time_is_up(self):
        deadline = time.monotonic() + float(os.environ.get("TEST_SECONDS", "1800"))
        seed = int(os.environ.get("TEST_SEED", time.time()))
        while time.monotonic() < deadline:
            path, sharing = set_up = SET_UPS[seed % len(SET_UPS)]
            mpi = list(TESTERS)[seed // 14 % 2]
            # A job on one simulated host would not use the path.
            counts = range(1 if sharing == 1 else sharing + 1, 10)
            ranks = counts[seed // 3 % len(counts)]
            is_long = seed % 5 == 0
            most_bytes = (6_000_000 if is_long else 300_000) // (8 if path == "card" else 1)
            print(f"seed {seed}: {ranks} ranks of {mpi} on {path}, {sharing} a host", flush=True)
            self.run_tester(mpi, set_up, ranks, seed, 400 if is_long else 2000, most_bytes)
            seed += 1
