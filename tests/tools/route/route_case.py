import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TUTTI = os.environ["TUTTI_COMMAND"]


class RouteCase(unittest.TestCase):
    """Runs `tutti route` in a folder of its own, on the files `topology` and `hosts`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.folder / name).read_text()

    def given(self, cabling, job):
        self.write("topology", cabling.text())
        self.write("hosts", "\n".join(job) + "\n")

    def route(self, *words):
        command = [TUTTI, "route", "--topology", "topology", "--hosts", "hosts", *words]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=120, check=False
        )

    def report(self, *words):
        done = self.route("--json", *(words or ("--output", "tables")))
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def refused(self, pattern, *words):
        """With one line, and without touching a file."""
        before = self.contents()
        done = self.route(*(words or ("--output", "tables")))
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertRegex(done.stderr, rf"\Atutti: .*{pattern}.*\n\Z")
        self.assertEqual(self.contents(), before)

    def check_complete(self, cabling, tables):
        for source in cabling.nodes:
            for destination in cabling.nodes:
                cabling.trace(tables, source, destination)
