"""The script that regenerates docs/performance.md, on its quickest section."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TUTTI = Path(os.environ["TUTTI_COMMAND"])
BEFORE = "Prose.\n\n<!-- figures: ratios -->"
AFTER = "<!-- end -->\n\n<!-- figures: sizes -->\nKept.\n<!-- end -->\n"


class FiguresTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "performance.md"
        self.page.write_text(f"{BEFORE}\nStale.\n{AFTER}")

    def figures(self, section):
        command = [sys.executable, "-B", "-m", "scripts.support.figures", "--section", section]
        command += ["--build", TUTTI.parents[1], "--docs", self.folder, "--cache", self.folder]
        return subprocess.run(
            command, cwd=ROOT, capture_output=True, text=True, timeout=120, check=False
        )

    def test_one_section_is_rewritten_and_its_runs_are_kept(self):
        self.assertIn("8 runs, of which 8 are new", self.figures("ratios").stderr)
        text = self.page.read_text()
        self.assertTrue(text.startswith(BEFORE) and text.endswith(AFTER))
        self.assertNotIn("Stale", text)
        command = [TUTTI, "sim", "barrier", "--fabric", "torus:4x4", "--json"]
        time = json.loads(subprocess.check_output(command, timeout=120))["time_us"]
        self.assertIn(f"| barrier | {time:.2f} |", text)

        again = self.figures("ratios")
        self.assertEqual((again.returncode, again.stderr), (0, "8 runs, of which 0 are new\n"))
        self.assertEqual(self.page.read_text(), text)

    def test_a_missing_marker_is_refused_before_any_run(self):
        done = self.figures("alltoall")
        self.assertEqual(done.returncode, 2)
        self.assertIn("needs the lines <!-- figures: alltoall -->", done.stderr)


if __name__ == "__main__":
    unittest.main()
