"""Real OpenSM loads our tables into simulated switches, and the real diagnostics read them back."""

import itertools
import os
import random
import re
import shutil
import unittest
from pathlib import Path

from route_case import RouteCase

from scripts.support.infiniband.cabling import fat_tree
from scripts.support.infiniband.simulator import simulated

HAS_ADAPTERS = any(Path("/sys/class/infiniband").glob("*"))
HAS_OPENSM = shutil.which("opensm", path=os.environ["PATH"] + ":/usr/sbin") is not None


@unittest.skipIf(HAS_ADAPTERS and not HAS_OPENSM, "the scripts keep OpenSM off real subnets")
class OpenSmTest(RouteCase):
    def load(self, cabling, subnet, *words):
        """Returns the report, and the tables as the switches hold them."""
        report = self.report("--output", "tables", *words)
        lmc = ["--lmc", str(cabling.lmc)]
        self.write("loaded", subnet.route("file", "-U", self.folder / "tables", *lmc))
        tables = cabling.read_tables(self.read("loaded"))
        self.assertEqual(tables, cabling.read_tables(self.read("tables")))
        self.check_complete(cabling, tables)
        loads = cabling.shift_loads(tables, report["hosts"])
        self.assertEqual(report["after"]["loads"], loads)
        return report, loads

    def check_traces(self, cabling, subnet):
        lids = re.findall(r"# lid (\d+) lmc", subnet.run("ibnetdiscover"))
        self.assertEqual(len(lids), len(cabling.hosts))
        pairs = list(itertools.permutations(lids, 2))
        self.write("pairs", "".join(f"{one} {other}\n" for one, other in pairs))
        traces = subnet.run("ibtracert", "--ports-file", self.folder / "pairs")
        self.assertEqual(re.findall(r"(?m)^To ca .* lid (\d+)-", traces), [to for _, to in pairs])

    def test_a_fragmented_job_has_load_1_where_opensms_engines_contend(self):
        for cabling, size in (fat_tree(6, 6), 23), (fat_tree(3, 3, pods=3), 18):
            with self.subTest(hosts=len(cabling.hosts)), simulated(cabling) as subnet:
                job = sorted(random.Random(1).sample(cabling.hosts, size))
                self.given(cabling, job)
                for engine in "minhop", "ftree":
                    theirs = cabling.shift_loads(cabling.read_tables(subnet.route(engine)), job)
                    self.assertGreater(max(theirs), 1)
                    self.write("topology", subnet.run("ibnetdiscover"))
                    report = self.report("--tables", subnet.folder / "opensm-lfts.dump")
                    self.assertEqual(report["before"]["loads"], theirs)

                report, loads = self.load(cabling, subnet)
                self.assertEqual((report["hosts"], loads), (job, [1] * (size - 1)))
                self.check_traces(cabling, subnet)
                again = self.report("--tables", "loaded")["before"]
                self.assertEqual((again["loads"], again["fault"]), (loads, None))

    def test_tables_made_before_any_lid_was_given_load_with_several_lids_a_port(self):
        cabling = fat_tree(4, 4, lmc=1)
        cabling.cut("leaf1", "spine2")
        cabling.add_host("manager", "spine0")
        with simulated(cabling) as subnet:
            self.write("topology", re.sub(r"lid \d+", "lid 0", subnet.run("ibnetdiscover", "-g")))
            self.write("hosts", "node[00,02,05-06,08-09,13,15]\n")
            _, loads = self.load(cabling, subnet)
            self.assertEqual(loads, [1] * 7)
            entries = re.findall(r"(\d+) valid lids dumped", self.read("loaded"))
            self.assertEqual(entries, [str(8 + 2 * 17)] * 8)
            self.check_traces(cabling, subnet)
