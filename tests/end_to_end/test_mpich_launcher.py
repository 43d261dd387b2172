"""What `tutti run` promises holds under MPICH's launcher too."""

import json
import os
import signal
import sys
from pathlib import Path

from job import BUILD, TIMEOUT, TUTTI, JobTest, calls, wait_until

SCENARIOS = BUILD / "test-bin" / "scenarios-mpich"
PROMPTLY = 15


def run(ranks, *command, device="none"):
    return [TUTTI, "run", "-n", ranks, "--mpi=mpich", "--quiet", "--device", device, "--", *command]


class Starting(JobTest):
    def test_collectives_reach_the_card(self):
        _, report = self.simulate(3, [SCENARIOS, "each_once"])
        self.assertEqual(calls(report, "card"), 21)

    def test_arguments_arrive_intact(self):
        words = ["a b", "", ":", "-n", "3", "-env", "x", "y", "--", "$HOME", "'", "+", "-h", "a\nb"]
        show = "import json, sys; print(json.dumps(sys.argv[1:]))"
        result = self.execute(run(1, sys.executable, "-c", show, *words))
        self.assertEqual((json.loads(result.stdout), result.stderr), (words, ""))

    def test_a_long_input_goes_to_rank_0_alone(self):
        count = run(3, "sh", "-c", 'sleep 0.2; echo "$PMI_RANK $(wc -c)"')
        result = self.execute(count, stdin="x" * 3_000_000)
        self.assertEqual(sorted(result.stdout.splitlines()), ["0 3000000", "1 0", "2 0"])
        self.execute(run(1, "true"), stdin="x" * 3_000_000)

    def test_ranks_have_no_signal_blocked(self):
        result = self.execute(run(1, "grep", "SigBlk", "/proc/self/status"))
        self.assertRegex(result.stdout, r"SigBlk:\s0+\n")

    def test_ranks_are_bound_as_open_mpi_binds_them(self):
        show = ["grep", "Cpus_allowed:", "/proc/self/status"]
        cores = os.sched_getaffinity(0)
        for ranks, device in ((min(2, len(cores)), "none"), (len(cores) + 1, "none"), (2, "sim")):
            masks = [
                sorted(self.execute([*line, "--device", device, "--", *show]).stdout.splitlines())
                for mpi in ("openmpi", "mpich")
                for line in [[TUTTI, "run", "-n", ranks, "--mpi", mpi]]
            ]
            self.assertEqual(*masks)


class Ending(JobTest):
    def test_the_first_failure_gives_the_status_and_ends_the_others(self):
        for action, status in (("exit 42", 42), ("kill -SEGV $$", 128 + signal.SIGSEGV)):
            rank = f'ulimit -c 0; if [ "$PMI_RANK" = 1 ]; then echo last; {action}; fi; sleep 60'
            result = self.execute(run(3, "sh", "-c", rank), status=status, timeout=PROMPTLY)
            self.assertEqual(result.stdout, "last\n")
        self.execute(run(3, SCENARIOS, "last_rank_exits", device="sim"), status=7)

    def begin(self, rank):
        """Two ranks that set their traps with `rank`, and then wait."""
        script = f"{rank}; touch ready$PMI_RANK; while true; do sleep 60 & wait; done"
        job = self.start(run(2, "sh", "-c", script))
        self.take_files("ready")
        return job

    def take_files(self, name):
        files = [self.folder / f"{name}{rank}" for rank in range(2)]
        self.assertTrue(wait_until(lambda: all(map(Path.exists, files)), TIMEOUT), name)
        for file in files:
            file.unlink()

    def test_signals_let_every_rank_save_its_work(self):
        for number in (signal.SIGINT, signal.SIGHUP):
            job = self.begin("trap 'sleep 0.$((3 * PMI_RANK)); touch saved$PMI_RANK; exit 1' TERM")
            os.killpg(job.pid, number)
            self.assertEqual(self.finish(job, timeout=PROMPTLY).returncode, -number)
            self.take_files("saved")

    def test_the_users_signals_reach_the_ranks(self):
        job = self.begin("trap 'touch one$PMI_RANK' USR1; trap 'touch two$PMI_RANK' USR2")
        for number, name in ((signal.SIGUSR1, "one"), (signal.SIGUSR2, "two")):
            job.send_signal(number)
            self.take_files(name)
        job.terminate()
        self.assertEqual(self.finish(job, timeout=PROMPTLY).returncode, -signal.SIGTERM)

    def test_nothing_is_left_whatever_is_killed(self):
        killed = 128 + signal.SIGKILL
        for name, status in (
            ("tutti", -signal.SIGKILL),
            ("tutti-guard", killed),
            ("mpiexec.hydra", killed),
            ("tutti-simulator", 1),
            ("scenarios-mpich", killed),
        ):
            with self.subTest(name):
                job = self.start(run(2, SCENARIOS, "asleep", device="sim"))
                ranks = self.read_ranks(job, 2)
                maps = Path(f"/proc/{ranks[0]}/maps").read_text().splitlines()
                shared = [Path(line.split(maxsplit=5)[5]) for line in maps if " rw-s " in line]
                victim = ranks[1] if name == SCENARIOS.name else self.process_named(name)
                os.kill(victim, signal.SIGKILL)
                self.assertEqual(self.finish(job, timeout=PROMPTLY).returncode, status)
                self.assertTrue(wait_until(lambda: not self.processes(), PROMPTLY))
                self.assertEqual([file for file in shared if file.exists()], [])

    def read_ranks(self, job, count):
        """Each rank prints its number and its process's."""
        output = bytearray()
        os.set_blocking(job.stdout.fileno(), False)

        def all_have_spoken():
            output.extend(job.stdout.buffer.read() or b"")
            return output.count(b"\n") == count

        self.assertTrue(wait_until(all_have_spoken, TIMEOUT))
        os.set_blocking(job.stdout.fileno(), True)
        return dict(map(int, line.split()) for line in output.splitlines())
