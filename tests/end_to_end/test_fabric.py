"""The fabric path: on loopback, and over TCP between network namespaces of the test's own."""

import json
import shlex
import signal
from pathlib import Path

from job import BUILD, LIBRARY, SCENARIOS, TUTTI, JobTest, calls, fallbacks, mpirun, wait_until

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
BENCH = BUILD / "lib" / "tutti-bench-openmpi"
EACH_ONCE = (SCENARIOS, "each_once")
# Gives hosts 1 and 2 addresses in one subnet, on links that lead nowhere.
DEAD_LINKS = """
for host in 1 2; do
  on-host 10.0.0.$host "ip link add dead type veth peer name end; ip link set end up
                        ip address add 10.0.1.$host/24 dev dead; ip link set dead up"
done
"""
# Puts host 2 in another subnet, behind a router.
ROUTER = """
echo 1 >/proc/sys/net/ipv4/ip_forward
ip address add 10.0.2.254/24 dev switch
on-host 10.0.0.1 ip route add default via 10.0.0.254
on-host 10.0.0.2 "ip address flush dev eth0; ip address add 10.0.2.2/24 dev eth0
                  ip route add default via 10.0.2.254"
export OMPI_MCA_oob_tcp_if_include=10.0.0.0/16 OMPI_MCA_btl_tcp_if_include=10.0.0.0/16
"""


class FabricTest(JobTest):
    def expect_fabric(self, report):
        self.assertEqual(fallbacks(report), {})
        self.assertEqual((calls(report, "mpi"), calls(report, "card")), (0, 0))
        self.assertGreater(calls(report, "fabric"), 0)


class OneHost(FabricTest):
    def line(self, ranks, command, *options):
        options = ["--device", "none", "--path", "fabric", "--report", self.report, *options]
        return [TUTTI, "run", "-n", ranks, *options, "--", *command]

    def on_fabric(self, ranks, command, *options):
        result = self.execute(self.line(ranks, command, *options))
        report = self.read_report()
        self.expect_fabric(report)
        self.assertEqual(calls(report, "shm"), 0)
        return result, report

    def test_scenarios(self):
        for name, ranks in (
            ("boundaries", 3),
            ("communicators", 5),
            ("exchange_datatypes", 4),
            ("partial_odd_types", 4),
            ("threads", 3),
        ):
            with self.subTest(name):
                _, report = self.on_fabric(ranks, [SCENARIOS, name])
                self.assertEqual(report["provider"], "shm")

    def test_ranks_that_returned_early_strand_nobody(self):
        for provider in ("tcp;ofi_rxm", "udp;ofi_rxd"):
            with self.subTest(provider):
                _, report = self.on_fabric(5, [SCENARIOS, "early_leavers"], "--provider", provider)
                self.assertEqual(report["provider"], provider)

    def test_algorithms_by_name(self):
        names = "fabric:allreduce=ring,fabric:barrier=board-tree,fabric:bcast=board"
        self.on_fabric(3, [SCENARIOS, "every_pair"], "--algorithms", names)

    def test_memory_does_not_grow_with_the_message(self):
        bench = [BENCH, "allreduce", "alltoall", "--time", 1, "--json"]
        without_tutti = json.loads(self.execute(mpirun(2, *bench, "--bytes", 8)).stdout)
        bench += ["--bytes", "32M"]
        for provider in ("shm", "tcp;ofi_rxm"):
            with self.subTest(provider):
                result, _ = self.on_fabric(2, [*bench, "--only", "tutti"], "--provider", provider)
                results = json.loads(result.stdout)
                buffers = max(point["buffer_bytes"] for point in results["points"])
                growth = results["peak_bytes"] - buffers - without_tutti["peak_bytes"]
                self.assertLess(growth, 32 << 20)

    def test_a_killed_job_leaves_no_file_of_the_shm_provider(self):
        def mapped_files():
            ranks = [number for number, name in self.processes().items() if name == "scenarios"]
            maps = [Path(f"/proc/{rank}/maps").read_text().splitlines() for rank in ranks]
            names = tuple(f"/dev/shm/{rank}:" for rank in ranks)
            return [line for lines in maps for line in lines if any(name in line for name in names)]

        def all_are_removed():
            files = mapped_files()
            return len(files) >= 4 and all(line.endswith("(deleted)") for line in files)

        job = self.start(self.line(2, [SCENARIOS, "busy"]))
        removed = wait_until(all_are_removed, 30)
        job.send_signal(signal.SIGTERM)
        self.finish(job)
        self.assertTrue(removed)


class Hosts(FabricTest):
    def launch(self, hosts, words, set_up=""):
        """Open MPI's launcher, after some commands that change the network."""
        self.environment |= {
            "TUTTI_DEVICE": "none",
            "TUTTI_QUIET": "1",
            "TUTTI_REPORT": str(self.report),
            "OMPI_MCA_mpi_yield_when_idle": "1",
        }
        script = f"{set_up}\nexec {shlex.join(str(word) for word in words)}"
        result = self.execute([SCRIPTS / "on-hosts", hosts, "sh", "-ec", script])
        # The launcher warns when its child wins a harmless race, as it often does under load.
        lines = [line for line in result.stderr.splitlines() if "Warning: setpgid" not in line]
        return lines, self.read_report()

    def ranks(self, count, command, *variables):
        exports = [f"LD_PRELOAD={LIBRARY}", *variables]
        return ["-n", count, *(word for export in exports for word in ("-x", export)), *command]

    def expect_tcp(self, hosts, words, set_up=""):
        lines, report = self.launch(hosts, words, set_up)
        self.assertEqual(lines, [])
        self.expect_fabric(report)
        self.assertIn(report["provider"], ("net", "tcp"))
        self.assertEqual(report["hosts"], hosts)

    def expect_fallback(self, reason, words, set_up=""):
        lines, report = self.launch(2, ["mpirun.openmpi", *words], set_up)
        self.assertEqual(len(lines), 1, lines)
        self.assertRegex(lines[0], f"the fabric path is off: {reason}")
        self.assertEqual((calls(report, "fabric"), calls(report, "mpi")), (0, 14))
        self.assertEqual(fallbacks(report), {"no_fabric": 14})

    def test_scenarios(self):
        for name, hosts, ranks in (
            ("long_messages", 3, 3),
            ("exchange_sizes", 3, 3),
            ("partial_sizes", 3, 3),
            ("early_leavers", 5, 5),
            ("slow_receiver", 4, 4),
            ("communicators", 2, 5),
        ):
            with self.subTest(name):
                self.expect_tcp(hosts, ["mpirun.openmpi", *self.ranks(ranks, [SCENARIOS, name])])

    def test_beside_a_host_mpi_that_uses_libfabric_too(self):
        over_libfabric = ["--mca", "pml", "cm", "--mca", "mtl", "ofi"]
        over_libfabric += ["--mca", "mtl_ofi_provider_include", "tcp;ofi_rxm"]
        words = self.ranks(2, [SCENARIOS, "pending_receive"])
        self.expect_tcp(2, ["mpirun.openmpi", *over_libfabric, *words])

    def test_a_dead_link_is_passed_over(self):
        self.expect_tcp(2, ["mpirun.openmpi", *self.ranks(2, EACH_ONCE)], DEAD_LINKS)

    def test_hosts_that_a_router_joins(self):
        self.expect_tcp(2, ["mpirun.openmpi", *self.ranks(2, EACH_ONCE)], ROUTER)

    def test_unreachable_ranks_fall_back(self):
        words = self.ranks(2, EACH_ONCE, "FI_NET_IFACE=dead", "FI_TCP_IFACE=dead")
        self.expect_fallback(".* does not join the ranks on 10.0.1.0/24", words, DEAD_LINKS)

    def test_all_fall_back_if_one_rank_is_different(self):
        (self.folder / "libfabric.so.1").write_text("broken")
        for variable, reason in (
            ("FI_PROVIDER=none", "libfabric has no provider"),
            ("FI_PROVIDER=udp", "rank 0 has libfabric's provider .* rank 1 has 'udp;ofi_rxd'"),
            (f"LD_LIBRARY_PATH={self.folder}", "cannot load .*libfabric.so.1"),
        ):
            with self.subTest(variable):
                first = ["--host", "10.0.0.1", *self.ranks(1, EACH_ONCE)]
                second = ["--host", "10.0.0.2", *self.ranks(1, EACH_ONCE, variable)]
                self.expect_fallback(reason, [*first, ":", *second])

    def test_the_benchmark(self):
        options = ["--build", BUILD, "--bytes", "1K", "--time", 10]
        result = self.execute([SCRIPTS / "benchmark-fabric", "allreduce", *options])
        self.assertRegex(result.stdout, r"\| 1 KiB allreduce( \| [\d.,]+){4} \|")
