"""Starts jobs, bounds every wait, and checks that each leaves nothing behind."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

BUILD = Path(os.environ["TEST_BUILD_FOLDER"])
TUTTI = BUILD / "bin" / "tutti"
HEAT = BUILD / "bin" / "heat"
LIBRARY = BUILD / "lib" / "libtutti-openmpi.so"
SCENARIOS = BUILD / "test-bin" / "scenarios"
TIMEOUT = 120


def mpirun(ranks, *words):
    """A user's own launch line."""
    return ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-n", ranks, *words]


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def calls(report, path):
    return sum(entry[path] for entry in report["collectives"].values())


def fallbacks(report):
    totals = {}
    for entry in report["collectives"].values():
        for reason, count in entry["fallbacks"].items():
            totals[reason] = totals.get(reason, 0) + count
    return totals


class JobTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="tutti-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.report = self.folder / "report.json"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("TUTTI_")
        } | {
            # Marks this test's processes, and no others.
            "TEST_JOB": str(self.folder),
            "OMPI_MCA_oob_tcp_if_include": "lo",
            "OMPI_MCA_btl_tcp_if_include": "lo",
            # Probing for network adapters takes most of a short job's time.
            "OMPI_MCA_pml": "ob1",
            "OMPI_MCA_btl": "self,vader,tcp",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }

    def tearDown(self):
        wait_until(lambda: not self.processes(), 10)
        left = self.processes()
        for process in left:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        self.assertEqual(left, {}, "processes were left behind")

    def processes(self):
        """The names of this test's live processes, by number."""
        mark = f"TEST_JOB={self.folder}".encode()
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (entry / "environ").read_bytes().split(b"\0"):
                    found[int(entry.name)] = (entry / "comm").read_text().strip()
        return found

    def process_named(self, name):
        (process,) = (number for number, found in self.processes().items() if found == name)
        return process

    def start(self, command, variables=None):
        return subprocess.Popen(
            [str(word) for word in command],
            cwd=self.folder,
            env=self.environment | (variables or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def finish(self, process, stdin="", timeout=TIMEOUT):
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            process.terminate()
            self.fail(f"{process.args} hangs: {process.communicate(timeout=10)}")
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def execute(self, command, variables=None, stdin="", status=0, timeout=TIMEOUT):
        result = self.finish(self.start(command, variables), stdin, timeout)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def simulate(self, ranks, command, *options, **keywords):
        """Runs a command on simulated cards, and returns its result and its report."""
        line = [TUTTI, "run", "-n", ranks, "--device", "sim", "--report", self.report, *options]
        return self.execute([*line, "--", *command], **keywords), self.read_report()

    def read_report(self):
        report = json.loads(self.report.read_text())
        self.report.unlink()
        return report

    def scenario(self, name, ranks, *options, falls_back=None, **keywords):
        """Only the calls in `falls_back`, counted for one rank, may miss the card."""
        _, report = self.simulate(ranks, [SCENARIOS, name], *options, **keywords)
        expected = {reason: count * ranks for reason, count in (falls_back or {}).items()}
        self.assertEqual(fallbacks(report), expected)
        entries = report["collectives"].values()
        self.assertEqual(calls(report, "shm") + calls(report, "mpi"), sum(expected.values()))
        self.assertGreater(calls(report, "card"), 0)
        self.assertGreater(sum(entry["card_time_us"] for entry in entries), 0)
        return report
