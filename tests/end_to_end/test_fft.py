"""The example in examples/fft."""

from pathlib import Path

from job import BUILD, JobTest, mpirun

FFT = BUILD / "bin" / "fft"
SCRIPT = Path(__file__).parents[2] / "examples" / "fft" / "time-transposes"


class Fft(JobTest):
    def test_transposes_run_on_the_card(self):
        for ranks, sides, routine in (
            (4, [64, 128], "alltoall"),
            (6, [50, 37], "alltoallv"),
            (5, [3, 20], "alltoallv"),
        ):
            with self.subTest(ranks=ranks):
                result, report = self.simulate(ranks, [FFT, *sides])
                self.assertIn("the answer is correct", result.stdout)
                self.assertEqual(report["collectives"][routine]["card"], 2 * ranks)

    def test_a_wrong_answer_is_noticed(self):
        preload = f"LD_PRELOAD={BUILD / 'test-bin' / 'libspoil_alltoall.so'}"
        result = self.execute(mpirun(2, "-x", preload, FFT, 16), status=1)
        self.assertIn("the answer is WRONG", result.stdout)

    def test_bad_size(self):
        self.assertIn("usage", self.execute(mpirun(1, FFT, 65536), status=2).stderr)

    def test_the_script_times_each_method(self):
        result = self.execute([SCRIPT, "--build", BUILD, "--ranks", 4, "--side", 128])
        rows = [line.split("|")[1:3] for line in result.stdout.splitlines()[2:]]
        times = {method.strip(" `"): float(cell.split()[0]) for method, cell in rows}
        self.assertEqual(len(times), 6)
        # A card sends three blocks of 16 KiB, and its four ports carry 50 GB/s at most.
        self.assertGreater(min(times.values()), 3 * 16384 / 50e3)
        self.assertGreater(times["barriers"], times["phased"])
