"""Debian's own builds of hpcc and LAMMPS, unmodified."""

import re
import shutil
from pathlib import Path

from job import JobTest, calls, fallbacks, mpirun

INPUTS = Path(__file__).parent / "inputs"


class ApplicationTest(JobTest):
    def expect_mostly_on_the_card(self, report):
        self.assertGreater(calls(report, "card"), 9 * calls(report, "mpi"))

    def thermodynamic_output(self, text):
        table = re.search(r"^ *Step .*?(?=^Loop time)", text, re.MULTILINE | re.DOTALL)
        self.assertIsNotNone(table, text)
        return table.group().splitlines()

    def compare_melt(self, ranks, steps, *options):
        command = ["lmp", "-in", INPUTS / "melt.lammps", "-var", "steps", steps, "-log", "none"]
        expected = self.thermodynamic_output(self.execute(mpirun(ranks, *command)).stdout)
        self.assertEqual(len(expected), 2 + steps // 20)
        result, report = self.simulate(ranks, command, *options, timeout=600)
        self.assertEqual(self.thermodynamic_output(result.stdout), expected)
        self.expect_mostly_on_the_card(report)
        return report


class Hpcc(ApplicationTest):
    def test_succeeds(self):
        shutil.copy(INPUTS / "hpccinf.txt", self.folder)
        _, report = self.simulate(4, ["hpcc"], timeout=600)
        output = (self.folder / "hpccoutf.txt").read_text()
        self.assertIn("\nHPL_N=200\n", output)
        self.assertIn("\nSuccess=1\n", output)
        self.assertNotIn("FAILED", output)
        self.expect_mostly_on_the_card(report)
        for name in ("alltoall", "gather"):
            entry = report["collectives"][name]
            self.assertGreater(entry["card"], 0)
            self.assertGreater(entry["card_time_us"], 0)
            self.assertEqual(entry["mpi"], 0)


class Lammps(ApplicationTest):
    def test_prints_the_same_as_without_tutti(self):
        report = self.compare_melt(4, 200)
        self.assertEqual(fallbacks(report), {})


class LammpsOnRtl(ApplicationTest):
    def test_prints_the_same_as_without_tutti(self):
        report = self.compare_melt(2, 20, "--engine", "rtl")
        self.assertIn("rtl engine", report["cards"]["description"])
