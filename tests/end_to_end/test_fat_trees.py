"""MPI jobs on cards behind switches, and the files that describe fabrics."""

import json

from job import SCENARIOS, TUTTI, JobTest

FRAGMENTED = "fattree:3x4:hosts=0-2,5,8,9"


class Jobs(JobTest):
    def test_collectives_on_reordered_and_partial_communicators(self):
        self.scenario("each_once", 6, "--fabric", "fattree:2x2x2")
        self.scenario("exchange_communicators", 6, "--fabric", FRAGMENTED)
        self.scenario("partial_communicators", 6, "--fabric", f"{FRAGMENTED}:switch=fifo")

    def test_padded_shifts_and_phases(self):
        for method, fabric in (
            ("shift", f"{FRAGMENTED}:routing=padded"),
            ("phased", "fattree:2x3/3"),
        ):
            with self.subTest(method=method):
                report = self.scenario("alltoalls", 6, "--fabric", fabric, "--alltoall", method)
                self.assertEqual(report["collectives"]["alltoall"]["algorithms"], {method: 4 * 6})


class Files(JobTest):
    def fabric(self, text):
        (self.folder / "job.toml").write_bytes(text.encode())
        return ["--fabric", "job.toml"]

    def test_a_file_is_the_fabric_that_it_spells_out(self):
        option = self.fabric(
            '\ufeffformat = 1\r\n\r\nFabric = "FatTree:3x4"\r\nhosts = ["0 - 1", 9]\r\n'
            'routing = "Tables"\r\n'
        )
        name = "fattree:3x4:hosts=0-1,9:routing=tables"
        result = json.loads(self.execute([TUTTI, "sim", "barrier", *option, "--json"]).stdout)
        self.assertEqual((result["fabric"], result["hosts"]), (name, [0, 1, 9]))
        _, report = self.simulate(3, [SCENARIOS, "each_once"], *option)
        self.assertIn(name, json.dumps(report))

    def test_errors_name_the_line(self):
        head = 'format = 1\nfabric = "fattree:2x2"\n'
        for text, reason in {
            head + "hosts = [0, 4]": "job.toml:3: hosts: '4' is not a number from 0 to 3",
            head + "random = 1.5": "job.toml:3: random: must be a string or a whole number",
            head + "spines = 2": "job.toml:3: spines: unknown key",
            'format = 1\nfabric = "ring:4"\nrandom = 2': "job.toml:3: random: only for a fat tree",
            'format = 1\nfabric = "fattree:2"': "job.toml:2: fabric: 'fattree:2' is not a fat tree",
            'format = 2\nfabric = "ring:4"': "job.toml:1: format",
            "format = 1": "job.toml: fabric is missing",
        }.items():
            with self.subTest(reason):
                result = self.execute([TUTTI, "sim", "barrier", *self.fabric(text)], status=2)
                self.assertIn(reason, result.stderr)

    def test_a_fat_tree_has_no_schedule(self):
        result = self.execute([TUTTI, "schedule", "--fabric", "fattree:2x2"], status=2)
        self.assertIn("tutti route", result.stderr)
