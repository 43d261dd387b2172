"""Takes minutes and 6 GiB, so it belongs to the target test-huge and not to CTest."""

from job import JobTest


class Huge(JobTest):
    def test_broadcast_of_more_than_2_gib(self):
        self.scenario("huge_broadcast", 2, "--profile", "ideal", timeout=3600)

    def test_gather_of_more_than_2_gib(self):
        self.scenario("huge_gather", 2, "--profile", "ideal", timeout=3600)
