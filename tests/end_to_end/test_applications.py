"""Debian's own builds of hpcc, LAMMPS, FFTW-MPI and mpi4py, unmodified, on every path."""

import re
import shutil
from pathlib import Path

from job import BUILD, TUTTI, JobTest, calls, fallbacks, mpirun

HERE = Path(__file__).parent
INPUTS = HERE / "inputs"
DEVICES = {"card": "sim", "shm": "none", "fabric": "none"}


class ApplicationTest(JobTest):
    def run_on(self, path, ranks, command, *options):
        """Returns the output and the report. Only what the card cannot fold may miss the path."""
        line = [TUTTI, "run", "-n", ranks, "--device", DEVICES[path], "--path", path, *options]
        result = self.execute([*line, "--report", self.report, "--", *command], timeout=600)
        report = self.read_report()
        missed = fallbacks(report)
        self.assertLessEqual(set(missed), {"operation", "datatype"} if path == "card" else set())
        others = sum(calls(report, other) for other in DEVICES if other != path)
        self.assertEqual(others, sum(missed.values()))
        self.assertEqual(calls(report, "mpi"), 0)
        self.assertGreater(calls(report, path), 4 * others)
        return result.stdout, report

    def expect_on(self, path, report, *collectives):
        for name in collectives:
            self.assertGreater(report["collectives"][name][path], 0, name)

    def thermodynamic_output(self, text):
        table = re.search(r"^ *Step .*?(?=^Loop time)", text, re.MULTILINE | re.DOTALL)
        self.assertIsNotNone(table, text)
        return table.group().splitlines()

    def compare_melt(self, paths, ranks, steps, *options):
        command = ["lmp", "-in", INPUTS / "melt.lammps", "-var", "steps", steps, "-log", "none"]
        expected = self.thermodynamic_output(self.execute(mpirun(ranks, *command)).stdout)
        self.assertEqual(len(expected), 2 + steps // 20)
        reports = {}
        for path in paths:
            with self.subTest(path):
                output, reports[path] = self.run_on(path, ranks, command, *options)
                self.assertEqual(self.thermodynamic_output(output), expected)
                self.assertEqual(fallbacks(reports[path]), {})
                self.expect_on(path, reports[path], "allreduce", "bcast", "scan")
        return reports


class Hpcc(ApplicationTest):
    def test_succeeds(self):
        shutil.copy(INPUTS / "hpccinf.txt", self.folder)
        results = self.folder / "hpccoutf.txt"
        for path in DEVICES:
            with self.subTest(path):
                results.unlink(missing_ok=True)
                _, report = self.run_on(path, 4, ["hpcc"])
                output = results.read_text()
                self.assertIn("\nHPL_N=200\n", output)
                self.assertIn("\nSuccess=1\n", output)
                self.assertNotIn("FAILED", output)
                self.expect_on(path, report, "allreduce", "alltoall", "bcast", "gather")
                card_time = report["collectives"]["alltoall"]["card_time_us"]
                self.assertEqual(card_time > 0, path == "card")


class Lammps(ApplicationTest):
    def test_prints_the_same_as_without_tutti(self):
        self.compare_melt(DEVICES, 4, 200)


class LammpsOnRtl(ApplicationTest):
    def test_prints_the_same_as_without_tutti(self):
        report = self.compare_melt(["card"], 2, 20, "--engine", "rtl")["card"]
        self.assertIn("rtl engine", report["cards"]["description"])


class Fftw(ApplicationTest):
    def test_transforms_as_the_definition_says(self):
        for path in DEVICES:
            with self.subTest(path):
                output, report = self.run_on(path, 4, [BUILD / "test-bin" / "fftw-transform"])
                errors = [
                    float(error) for error in re.findall(r"largest error ([-+.e\d]+)", output)
                ]
                self.assertEqual(len(errors), 4)
                self.assertLess(max(errors), 1e-9)
                self.expect_on(path, report, "allreduce", "alltoall", "alltoallv")


class Mpi4py(ApplicationTest):
    def test_gets_right_answers(self):
        # Debian's interpreter has Debian's mpi4py. Its module ends the job if one rank fails.
        command = ["/usr/bin/python3", "-m", "mpi4py", HERE / "applications" / "mpi4py_script.py"]
        for path in DEVICES:
            with self.subTest(path):
                output, report = self.run_on(path, 4, command)
                self.assertEqual(output, "all right\n")
                self.expect_on(path, report, "allreduce", "allgatherv", "alltoallv", "scatterv")
