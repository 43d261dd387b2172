"""The random tester in random/, on every path and under both MPIs.

Brief runs fixed seeds. Soak goes on from TEST_SEED, or from the time, for TEST_SECONDS.
"""

import itertools
import os
import random
import time

from job import TUTTI, JobTest, calls, fallbacks
from path_test import MPIS, built_for

PATHS = ("card", "shm", "fabric", "mpi")
# A path, and the ranks that share each card or simulated host.
SET_UPS = [(path, None) for path in PATHS] + list(itertools.product(("card", "fabric"), (2, 3)))
# Nonblocking calls with a user's operation, or before their communicator's first blocking call.
HOST_REASONS = ("operation", "not_formed")


class RandomTest(JobTest):
    def run_tester(self, mpi, set_up, ranks, seed, steps, most_bytes):
        path, sharing = set_up
        line = [TUTTI, "run", "-n", ranks, "--device", "sim" if path == "card" else "none"]
        line += ["--path", path, *(["--ranks-per-card", sharing] if sharing else [])]
        line += ["--report", self.report, "--", built_for(mpi, "random-tester"), seed, steps]
        line += [most_bytes // 8 if path == "card" else most_bytes]
        line += ["host"] if path == "mpi" else []
        with self.subTest(" ".join(map(str, line))):
            self.assertEqual(self.execute(line, timeout=600).stdout, f"passed {steps} steps\n")
            report = self.read_report()
            everything = sum(calls(report, other) for other in PATHS)
            # The card lacks many operations, and a group on one host needs no network.
            share = 0.2 if path == "card" or sharing else 0.7
            self.assertGreater(calls(report, path), share * everything)
            if path != "mpi":
                excused = sum(fallbacks(report).get(reason, 0) for reason in HOST_REASONS)
                self.assertLessEqual(calls(report, "mpi"), excused)


class Brief(RandomTest):
    def test_every_path_under_both_mpis(self):
        ranks = {
            "openmpi": [(1, 3, 5), (1, 2, 4, 9), (1, 3, 7), (3,), (5,), (8,), (6,), (7,)],
            "mpich": [(4,), (2, 6), (2, 4), (3,), (4,), (5,), (3,), (5,)],
        }
        seeds = itertools.count(1)
        for mpi, counts in ranks.items():
            for set_up, some in zip(SET_UPS, counts, strict=True):
                for count in some:
                    self.run_tester(mpi, set_up, count, next(seeds), 250, 300_000)


class Soak(RandomTest):
    def test_until_the_time_is_up(self):
        deadline = time.monotonic() + float(os.environ.get("TEST_SECONDS", "1800"))
        seed = int(os.environ.get("TEST_SEED", time.time()))
        jobs = list(itertools.product(MPIS, SET_UPS))
        while time.monotonic() < deadline:
            # Each round starts one further on, since the seed's parity is the thread level.
            mpi, set_up = jobs[(seed + seed // len(jobs)) % len(jobs)]
            path, sharing = set_up
            chance = random.Random(seed)
            # A job on one simulated host would not use the path.
            ranks = chance.randint((sharing or 0) + 1, 9)
            steps, most_bytes = chance.choices([(1000, 300_000), (300, 6_000_000)], [4, 1])[0]
            print(f"seed {seed}: {ranks} ranks of {mpi} on {path}, sharing {sharing}", flush=True)
            self.run_tester(mpi, set_up, ranks, seed, steps, most_bytes)
            seed += 1
