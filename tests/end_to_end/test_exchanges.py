"""All-to-alls, gathers, scatters and scans. The scenarios check the data."""

from job import SCENARIOS, JobTest

ALLTOALLS = ("alltoall", "alltoallv", "alltoallw")
UNROOTED = (*ALLTOALLS, "allgather", "allgatherv")
ROOTED = ("gather", "gatherv", "scatter", "scatterv")
PARTIAL = ("reduce_scatter", "reduce_scatter_block", "scan", "exscan")
METHODS = ("phased", "phased-and", "barriers", "shift", "random")


class CountingTest(JobTest):
    def expect_on_the_card(self, report, names, calls):
        for name in names:
            entry = report["collectives"][name]
            self.assertEqual(entry["card"], calls, name)
            self.assertEqual(sum(entry["algorithms"].values()), calls, name)
            self.assertGreater(entry["card_time_us"], 0, name)


class Exchanges(CountingTest):
    def test_boundaries_and_roots(self):
        for ranks in (2, 3, 4, 6):
            with self.subTest(ranks=ranks):
                report = self.scenario("exchange_sizes", ranks)
                self.expect_on_the_card(report, UNROOTED, 8 * 2 * ranks)
                self.expect_on_the_card(report, ROOTED, 8 * ranks * ranks)

    def test_skewed_blocks(self):
        self.scenario("exchange_skew", 4)
        self.scenario("exchange_skew", 3, "--fabric", "ring:4")

    def test_more_than_the_card_can_reach(self):
        self.scenario("long_exchanges", 2, "--profile", "ideal")

    def test_ranks_with_different_datatypes(self):
        report = self.scenario("exchange_datatypes", 4)
        self.expect_on_the_card(report, ("alltoallw", *ROOTED), 22 * 4)

    def test_empty_datatypes(self):
        self.scenario("exchange_empty_types", 3)

    def test_reordered_and_partial_communicators(self):
        self.scenario("exchange_communicators", 6)

    def test_two_threads_in_opposite_orders(self):
        self.scenario("exchange_threads", 4, "--alltoall", "phased")

    def test_intercommunicator(self):
        self.scenario("exchange_intercommunicator", 3, falls_back={"intercommunicator": 2})

    def test_erroneous_calls_reach_the_error_handler(self):
        self.scenario("erroneous_blocks", 2, falls_back={"erroneous": 40})


class Methods(JobTest):
    def test_each_is_taken_by_all_to_alls_alone(self):
        allgathers = []
        for method in METHODS:
            with self.subTest(method=method):
                report = self.scenario("alltoalls", 6, "--alltoall", method)
                for name in ALLTOALLS:
                    self.assertEqual(report["collectives"][name]["algorithms"], {method: 4 * 6})
                self.assertEqual(report["notes"], [])
                allgathers.append(report["collectives"]["allgather"]["algorithms"])
        self.assertEqual(allgathers, allgathers[:1] * len(METHODS))

    def test_one_that_cannot_be_taken_is_noted_once(self):
        options = ["--fabric", "ring:4", "--quiet"]
        variables = {"TUTTI_ALLTOALL": "phased"}
        result, report = self.simulate(3, [SCENARIOS, "alltoalls"], *options, variables=variables)
        self.assertEqual(report["collectives"]["alltoall"]["algorithms"], {"shift": 4 * 3})
        (note,) = report["notes"]
        self.assertEqual(result.stderr, f"tutti: {note}\n")


class PartialReductions(CountingTest):
    def test_boundaries(self):
        for ranks in (2, 4, 5):
            with self.subTest(ranks=ranks):
                self.expect_on_the_card(self.scenario("partial_sizes", ranks), PARTIAL, 18 * ranks)

    def test_types_and_operations(self):
        self.scenario("partial_types", 3)
        self.scenario("partial_odd_types", 4)

    def test_more_than_the_card_can_reach(self):
        self.scenario("long_partials", 2, "--profile", "ideal")

    def test_reordered_and_partial_communicators(self):
        self.scenario("partial_communicators", 6)
