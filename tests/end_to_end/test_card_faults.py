"""Faults of cables, cards and hosts, as an MPI program and its user see them."""

import os
import re
import select
import signal
import socket
import time

from job import LIBRARY, SCENARIOS, TIMEOUT, TUTTI, JobTest, calls, mpirun
from path_test import MPIS, PATHS, built_for

HOST = re.escape(socket.gethostname())


def place(card, port, rank=None):
    return rf"card {card}, {port} \(rank {card if rank is None else rank} on {HOST}\)"


def silent_link(one, other):
    """Either end may be the first to notice."""
    return f"({one}: the link to {other}|{other}: the link to {one}) has gone silent"


# On a ring of three. Port 0 leads to the next card.
CABLE = silent_link(place(1, "port 0"), place(2, "port 1"))
DEAD_CARD = (
    f"({place(1, 'host port')}: the card does not answer"
    f"|card [02], port [01] .*: the link to {place(1, 'port [01]')} has gone silent)"
)
DEAD_HOST = f"{place(2, 'host port')}: the host has missed its heartbeat"
FAT_TREE = ("--fabric", "fattree:2x2:hosts=0-2")


class FaultTest(JobTest):
    def line(self, names, *options, ranks=3, mpi="openmpi"):
        fabric = () if "--fabric" in options else ("--fabric", f"ring:{ranks}")
        options = ("-n", ranks, "--report", self.report, *fabric, *options)
        return [TUTTI, "run", *options, "--", built_for(mpi, "scenarios"), *names.split()]

    def expect_errors(self, output, ranks, pattern):
        errors = dict(line.split(": ", 1) for line in output.splitlines())
        self.assertEqual(sorted(errors), [str(rank) for rank in range(ranks)], output)
        for error in errors.values():
            self.assertRegex(error, f"^tutti: {pattern}")

    def fail_with(self, pattern, name, faults, *options, ranks=3, **keywords):
        """Every rank gets the error, and the job still ends well."""
        options = ("--device", "sim", "--faults", faults, *options)
        result = self.execute(self.line(name, *options, ranks=ranks, **keywords))
        self.expect_errors(result.stdout, ranks, pattern)
        (note,) = self.read_report()["notes"]
        self.assertRegex(note, f"^the cards failed: {pattern}")


class Unrecoverable(FaultTest):
    def test_dead_cable(self):
        self.fail_with(CABLE, "until_fault", "dead-cable:card=1:port=0:call=3")
        timed = "dead-cable:card=2:port=1:at=30us"
        self.fail_with(CABLE, "until_fault", timed, "--clock", "lockstep", mpi="mpich")

    def test_dead_card_on_a_fat_tree(self):
        pattern = (
            f"({place(1, 'port 0')}: the link to its switch|{place(1, 'host port')}: the card)"
        )
        self.fail_with(pattern, "fault_while_waiting", "dead-card:card=1:call=2", *FAT_TREE)

    def test_a_dropout_that_outlasts_the_link_timeout(self):
        dropout = "dropout:card=1:port=0:call=3:for=500us"
        self.fail_with(CABLE, "until_fault", dropout, "--link-timeout", "100us")

    def test_dead_card(self):
        self.fail_with(DEAD_CARD, "until_fault", "dead-card:card=1:call=3")

    def test_dead_host(self):
        self.fail_with(
            DEAD_HOST, "until_fault", "dead-host:rank=2:call=3", "--host-timeout", "0.3s"
        )

    def test_dma_errors(self):
        for kind, text in (("read", "read of"), ("write", "write to")):
            pattern = f"{place(1, 'host port')}: a DMA {text} host memory has failed"
            self.fail_with(pattern, "until_fault", f"dma-{kind}:card=1:call=3")

    def test_members_that_wait_for_an_absent_one(self):
        self.fail_with(DEAD_CARD, "fault_while_waiting", "dead-card:card=1:call=2")
        self.fail_with(CABLE, "fault_while_forming", "dead-cable:card=1:port=0:call=2")

    def test_ranks_that_share_a_card(self):
        # Rank 1 waits for rank 0, which drives their card and is busy in the host MPI.
        cable = silent_link(place(1, "port 0", rank=2), place(0, "port 1"))
        options = ("--ranks-per-card", 2, "--fabric", "ring:2")
        fault = "dead-cable:card=1:port=0:call=2"
        self.fail_with(cable, "fault_while_waiting", fault, *options, ranks=4)

    def test_every_way_to_wait_for_a_request(self):
        for mpi in MPIS:
            self.fail_with(DEAD_CARD, "fault_in_requests", "dead-card:card=1:call=2", mpi=mpi)

    def test_the_default_handler_ends_the_job(self):
        for mpi in MPIS:
            line = self.line(
                "until_fatal_fault", "--faults", "dead-cable:card=1:port=0:call=3", mpi=mpi
            )
            self.assertRegex(
                self.execute(line, status=1).stderr, rf"rank \d: {CABLE}.*; ending the job"
            )

    def survive(self, ranks, scenario, *variables):
        """Under a launcher that lets the other ranks live."""
        variables += (f"LD_PRELOAD={LIBRARY}", "TUTTI_DEVICE=sim", "TUTTI_HOST_TIMEOUT=0.3s")
        options = [word for variable in variables for word in ("-x", variable)]
        return self.finish(
            self.start(mpirun(ranks, "--enable-recovery", *options, SCENARIOS, scenario))
        )

    def test_a_killed_rank(self):
        result = self.survive(3, "last_rank_is_killed")
        self.expect_errors(result.stdout, 2, DEAD_HOST)
        self.assertRegex(result.stderr, f"cannot finalize: {DEAD_HOST}")

    def test_a_killed_rank_of_two_that_share_a_card(self):
        result = self.survive(4, "last_rank_is_killed", "TUTTI_RANKS_PER_CARD=2")
        self.expect_errors(
            result.stdout, 3, "card 1, host port .*: a rank that shares the card has"
        )
        result = self.survive(4, "last_rank_but_one_is_killed", "TUTTI_RANKS_PER_CARD=2")
        self.assertRegex(result.stdout, "3: tutti: card 1, host port .*drives the card has died")
        for rank in (0, 1):
            self.assertRegex(result.stdout, f"{rank}: tutti: card 1, host port .*its heartbeat")


class AtStartUp(FaultTest):
    def runs_in_software(self, pattern, *options):
        result = self.execute(self.line("few_rounds", "--quiet", *options))
        self.assertRegex(result.stderr, rf"\Atutti: .* run in software: {pattern}\n\Z")
        report = self.read_report()
        self.assertEqual((calls(report, "card"), calls(report, "shm")), (0, 3 * 6 * 7))

    def test_dead_cable(self):
        link = f"{place(1, 'port 0')}: the link to {place(2, 'port 1')} does not come up"
        self.runs_in_software(link, "--faults", "dead-cable:card=2:port=1")

    def test_dead_cable_between_cards_that_only_route(self):
        link = "card 3, port 0: the link to card 4, port 1 does not come up"
        self.runs_in_software(link, "--fabric", "ring:5", "--faults", "dead-cable:card=3:port=0")

    def test_dead_card(self):
        self.runs_in_software(
            "card 1, host port: it does not answer", "--faults", "dead-card:card=1"
        )


class Recoverable(FaultTest):
    def survive(self, *options):
        """Returns the summary, and each port's counters by card and port."""
        result = self.execute(self.line("few_rounds", "--device", "sim", *options))
        report = self.read_report()
        self.assertEqual((calls(report, "card"), report["notes"]), (3 * 6 * 7, []))
        cards = report["counters"]
        ports = {(one["card"], port): one[f"port_{port}"] for one in cards for port in (0, 1)}
        self.assertEqual(len(ports), 6)
        for (card, port), counts in ports.items():
            far_end = ports[(card + (-1 if port else 1)) % 3, 1 - port]
            self.assertEqual(counts["sent"], far_end["received"])
        self.assertGreater(min(one["engines"]["barrier"] for one in cards), 0)
        return result.stderr, ports

    def test_a_late_reset_counts_no_fault(self):
        summary, _ = self.survive("--faults", "late-reset:card=1:for=300us")
        self.assertNotIn("counted faults", summary)

    def test_bit_errors(self):
        summary, ports = self.survive("--bit-error-rate", "2e-5", "--seed", 7)
        self.assertGreater(sum(counts["bad_frames"] for counts in ports.values()), 5)
        self.assertRegex(summary, r"card \d counted faults: port \d: \d+ bad frames")

    def test_a_burst_and_a_dropout_count_on_their_own_cables(self):
        faults = "burst:card=0:port=0:call=5:for=100us, dropout:card=1:port=0:at=60us:for=200us"
        _, ports = self.survive("--faults", faults, "--clock", "lockstep")

        def total(name, *ends):
            return sum(ports[end][name] for end in ends)

        self.assertGreater(total("bad_frames", (0, 0), (1, 1)), 0)
        self.assertGreater(total("replayed", (1, 0), (2, 1)), 0)
        self.assertEqual(total("bad_frames", (2, 0), (0, 1)) + total("replayed", (2, 0), (0, 1)), 0)


class Stalls(FaultTest):
    HASTY = ("--quiet", "--stall-report", "0.3s", "--host-timeout", "0.1s")

    def test_slow_ranks_are_no_fault(self):
        result = self.execute(self.line("slow_ranks", "--device", "sim", *self.HASTY, ranks=4))
        self.assertRegex(result.stderr, r"\A(tutti: stall: .*\n)*\Z")
        self.assertEqual(calls(self.read_report(), "card"), 4 * 2)

    def test_one_line_names_the_stalled_rank_on_every_path(self):
        stall = ("--faults", "stalled-host:rank=1:call=8:for=2s")
        for path, options in PATHS.items():
            result = self.execute(self.line("few_rounds", *options, *self.HASTY, *stall))
            self.assertRegex(result.stderr, r"\A(tutti: stall: .*\n)*\Z")
            wait = "rank [02] has waited 300 ms in barrier, call 8 on MPI_COMM_WORLD"
            lines = re.findall(rf"{wait}, for rank 1 \(process \d+ on {HOST}\)\n", result.stderr)
            self.assertEqual(len(lines), 1, result.stderr)
            self.assertEqual(calls(self.read_report(), path), 3 * 6 * 7)

    def test_a_stopped_rank_is_no_fault(self):
        job = self.start(self.line("last_rank_stops", "--device", "sim", *self.HASTY))
        line = rf"in allreduce, call 2 on solver, for .*process (\d+) on {HOST}, stopped"
        output = ""
        deadline = time.monotonic() + TIMEOUT
        while not (found := re.search(line, output)):
            wait = max(0, deadline - time.monotonic())
            more = select.select([job.stderr], [], [], wait)[0] and os.read(
                job.stderr.fileno(), 4096
            )
            self.assertTrue(more, output)
            output += more.decode()
        os.kill(int(found[1]), signal.SIGCONT)
        self.assertEqual(self.finish(job).returncode, 0)

    def test_a_stuck_card_shows_its_counters(self):
        dead = ("--faults", "dead-host:rank=2:call=2", "--host-timeout", "2s")
        result = self.execute(self.line("until_fault", "--stall-report", "0.3s", *dead))
        self.assertRegex(
            result.stderr, r"every member has arrived; card 0 has counted port 0: \d+ sent"
        )


class BadSpecifications(FaultTest):
    def test_they_are_refused_before_the_job_starts(self):
        for options, message in (
            (
                ("--faults", "dead-cable:card=1"),
                "--faults: in 'dead-cable:card=1': port= is missing",
            ),
            (("--faults", "dead-card:card=3"), "cannot inject dead-card: ring:3 has no card 3"),
            (("--device", "none", "--bit-error-rate", "1e-9"), "the job has no simulated cards"),
        ):
            self.assertIn(message, self.execute(self.line("few_rounds", *options), status=2).stderr)
