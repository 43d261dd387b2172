"""Takes minutes and 9 GiB, so it belongs to the target test-huge and not to CTest."""

from path_test import PathTest


class Huge(PathTest):
    def test_more_than_2_gib(self):
        names = "huge_broadcast huge_gather huge_allreduce huge_alltoall"
        self.on_every_path(lambda mpi, path: self.scenarios(mpi, path, 2, names, timeout=3600))
