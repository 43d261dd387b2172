"""However a job ends, it ends soon and leaves no process or file."""

import os
import select
import signal
import stat
import time
from pathlib import Path

from job import HEAT, LIBRARY, SCENARIOS, TIMEOUT, TUTTI, JobTest, mpirun, wait_until

RANKS = 3
PROMPTLY = 15


def shared_files(process):
    """What a process has mapped for sharing, and the job's folder if it has one."""
    lines = Path(f"/proc/{process}/maps").read_text().splitlines()
    fields = (line.split(maxsplit=5) for line in lines)
    files = {Path(field[5]) for field in fields if field[1] == "rw-s"}
    return files | {file.parent for file in files if file.parent.name.startswith("tutti-")}


class Endings(JobTest):
    def begin(self, scenario="busy", command=None):
        """Returns once every rank is running."""
        command = command or [TUTTI, "run", "-n", RANKS, "--"]
        self.job = self.start([*command, SCENARIOS, scenario])
        output = b""
        deadline = time.monotonic() + TIMEOUT
        while output.count(b"\n") < RANKS:
            wait = max(0, deadline - time.monotonic())
            self.assertTrue(select.select([self.job.stdout], [], [], wait)[0], "no rank started")
            more = os.read(self.job.stdout.fileno(), 4096)
            self.assertTrue(more, "the job ended by itself")
            output += more
        self.ranks = dict(map(int, line.split()) for line in output.splitlines())
        self.files = set().union(*map(shared_files, self.ranks.values()))
        self.assertTrue(any(file.exists() for file in self.files), "Open MPI has files to leave")

    def expect_end(self, status, cleanup_seconds=0):
        result = self.finish(self.job, timeout=PROMPTLY)
        self.assertEqual(result.returncode, status, result.stderr)

        def left():
            return [*self.processes().values(), *(file for file in self.files if file.exists())]

        wait_until(lambda: not left(), cleanup_seconds)
        self.assertEqual(left(), [])
        return result.stderr

    def test_killed_rank(self):
        for rank in (0, RANKS - 1):
            self.begin()
            os.kill(self.ranks[rank], signal.SIGKILL)
            self.assertNotIn("simulator has died", self.expect_end(128 + signal.SIGKILL))

    def test_killed_simulator(self):
        for scenario in ("busy", "asleep"):
            self.begin(scenario)
            os.kill(self.process_named("tutti-simulator"), signal.SIGKILL)
            self.assertIn("the simulator has died", self.expect_end(1))

    def test_killed_simulator_under_the_users_mpirun(self):
        self.begin(command=mpirun(RANKS, "-x", f"LD_PRELOAD={LIBRARY}", "-x", "TUTTI_DEVICE=sim"))
        os.kill(self.process_named("tutti-simulator"), signal.SIGKILL)
        self.assertIn("the simulator has died", self.expect_end(1, PROMPTLY))

    def test_control_c(self):
        self.begin()
        os.killpg(self.job.pid, signal.SIGINT)
        self.expect_end(-signal.SIGINT)

    def test_the_terminals_signals_let_the_ranks_save_their_work(self):
        rank = "trap 'touch saved; exit' TERM; touch ready; sleep 60 & wait"
        ready, saved = self.folder / "ready", self.folder / "saved"
        for number in (signal.SIGINT, signal.SIGHUP):
            job = self.start([TUTTI, "run", "-n", 1, "--", "sh", "-c", rank])
            self.assertTrue(wait_until(ready.exists, TIMEOUT))
            os.killpg(job.pid, number)
            self.assertEqual(self.finish(job, timeout=PROMPTLY).returncode, -number)
            self.assertTrue(saved.exists())
            ready.unlink()
            saved.unlink()

    def test_ranks_have_no_signal_blocked(self):
        result = self.execute([TUTTI, "run", "-n", 1, "--", "grep", "SigBlk", "/proc/self/status"])
        self.assertRegex(result.stdout, r"SigBlk:\s0+\n")

    def test_terminated_command(self):
        self.begin()
        self.job.terminate()
        self.expect_end(-signal.SIGTERM)

    def test_killed_command(self):
        for kill in (os.kill, os.killpg):
            self.begin()
            kill(self.job.pid, signal.SIGKILL)
            self.expect_end(-signal.SIGKILL, PROMPTLY)

    def test_killed_guard_or_mpirun(self):
        for name in ("tutti-guard", "mpirun.openmpi"):
            self.begin("asleep")
            os.kill(self.process_named(name), signal.SIGKILL)
            self.expect_end(128 + signal.SIGKILL)

    def test_a_second_job_runs_beside_a_private_first(self):
        self.begin()
        descriptors = Path(f"/proc/{self.ranks[0]}/fd").iterdir()
        memories = [link for link in descriptors if "memfd:tutti" in link.readlink().name]
        self.assertEqual([stat.S_IMODE(link.stat().st_mode) for link in memories], [0o600] * 3)
        result, _ = self.simulate(2, [HEAT])
        self.assertIn("the answer is correct", result.stdout)
        self.assertIsNone(self.job.poll())
        self.job.terminate()
        self.expect_end(-signal.SIGTERM)
