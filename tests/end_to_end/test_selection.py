"""The example in examples/selection."""

from pathlib import Path

from job import BUILD, JobTest, mpirun

SELECTION = BUILD / "bin" / "selection"
SCRIPT = Path(__file__).parents[2] / "examples" / "selection" / "time-collectives"


class Selection(JobTest):
    def test_the_median_and_other_ranks_on_the_card(self):
        for ranks, keys, data, more in (
            (4, 200_000, "skewed", []),
            (5, 10_007, "uniform", ["--rank", 10_007]),
            (3, 999, "equal", ["--rank", 1]),
            (4, 3, "skewed", ["--rank", 2]),
        ):
            with self.subTest(ranks=ranks, data=data):
                command = [SELECTION, "--keys", keys, "--data", data, *more]
                result, report = self.simulate(ranks, command)
                self.assertIn("the answer is correct", result.stdout)
                if data == "skewed":
                    self.assertGreater(report["collectives"]["alltoallv"]["card"], 0)

    def test_a_rank_beyond_the_keys(self):
        result = self.execute(mpirun(1, SELECTION, "--keys", 5, "--rank", 6), status=2)
        self.assertIn("usage", result.stderr)

    def test_the_script_times_each_kind_of_data(self):
        result = self.execute([SCRIPT, "--build", BUILD, "--fabric", "ring:2", "--keys", 200])
        rows = [line.strip("|").split("|") for line in result.stdout.splitlines()[2:]]
        table = {name.strip(" `"): list(map(float, cells)) for name, *cells in rows}
        # Equal keys end in the first round, and need no redistribution.
        self.assertEqual([table["equal"][0], table["equal"][2]], [3, 0])
        self.assertGreater(table["skewed"][2], 0)
        for calls, card, _, host, _ in table.values():
            # A doorbell, a wire and a completion take 1.5 µs.
            self.assertGreater(min(card, host), 1.5 * calls)
