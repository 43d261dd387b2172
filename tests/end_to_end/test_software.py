"""The shm path and the hierarchy, and how a job does without them. The scenarios check the data."""

from job import BUILD, SCENARIOS, TUTTI, JobTest, calls, fallbacks

PATHS = ("card", "shm", "fabric", "mpi")
SIZES = ("boundaries", "exchange_sizes", "partial_sizes", "long_messages")


class SoftwareTest(JobTest):
    def run_job(self, ranks, command, *options, device="none", before=(), **keywords):
        line = [TUTTI, "run", "-n", ranks, "--device", device, "--quiet", "--report", self.report]
        result = self.execute([*before, *line, *options, "--", *command], **keywords)
        return result, self.read_report()

    def expect_paths(self, report, *used):
        self.assertEqual([path for path in PATHS if calls(report, path)], list(used))


class SharedMemory(SoftwareTest):
    def test_every_algorithm_between_processes(self):
        for ranks, choices in (
            (2, ""),
            (5, "barrier=tree,bcast=tree,reduce=tree,allreduce=tree,scan=chain,exscan=chain"),
            (6, "barrier=pairwise,bcast=pipelined,reduce=sliced,allreduce=sliced"),
            (3, "barrier=dissemination,bcast=segmented,reduce_scatter=flat,allgather=pull"),
            (3, "bcast=direct,reduce=direct,alltoall=direct,allgather=direct,gather=direct"),
        ):
            entries = ",".join(f"shm:{choice}" for choice in choices.split(",") if choice)
            with self.subTest(choices):
                options = ["--algorithms", entries] if entries else []
                _, report = self.run_job(ranks, [SCENARIOS, "barrier_holds", *SIZES], *options)
                self.expect_paths(report, "shm")
                self.assertEqual(fallbacks(report), {})

    def test_it_carries_on_where_direct_copies_are_forbidden(self):
        variables = {
            "LD_PRELOAD": str(BUILD / "test-bin" / "libforbid_cross_memory.so"),
            "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
        }
        result, report = self.run_job(2, [SCENARIOS, "long_messages"], variables=variables)
        self.expect_paths(report, "shm")
        self.assertEqual(result.stdout, "refused\n" * 2)

    def test_a_full_dev_shm_does_not_matter(self):
        fill = (
            'mount -t tmpfs -o size=4k full /dev/shm && fallocate -l 4k /dev/shm/all && exec "$@"'
        )
        before = ["unshare", "--mount", "--map-root-user", "sh", "-c", fill, "sh"]
        variables = {"OMPI_MCA_btl": "self,tcp"}
        command = [SCENARIOS, "long_messages"]
        result, report = self.run_job(3, command, before=before, variables=variables)
        self.expect_paths(report, "shm")
        self.assertEqual(result.stderr, "")

    def test_all_fall_back_with_one_line_if_memory_cannot_be_shared(self):
        limited = ["prlimit", f"--fsize={16 << 20}", SCENARIOS, "each_once"]
        result, report = self.run_job(3, limited)
        self.assertRegex(result.stderr, r"\Atutti: the shm path is off: .*ulimit -f.*\n\Z")
        self.expect_paths(report, "mpi")
        self.assertEqual(fallbacks(report), {"no_shared_memory": 3 * 7})

    def test_libfabric_is_left_alone_on_one_host(self):
        _, report = self.run_job(2, [SCENARIOS, "each_once"], "--provider", "missing")
        self.assertEqual((report["hosts"], report["provider"]), (1, None))

    def test_it_may_be_preferred_to_the_card(self):
        _, report = self.run_job(2, [SCENARIOS, "each_once"], "--path", "shm", device="sim")
        self.expect_paths(report, "shm")


class Hierarchy(SoftwareTest):
    def test_ranks_share_cards(self):
        command = [SCENARIOS, "barrier_holds", *SIZES]
        _, report = self.run_job(5, command, "--ranks-per-card", 2, device="sim")
        self.expect_paths(report, "card")
        self.assertEqual((report["hosts"], report["cards"]["fabric"]), (3, "ring:3"))
        # Only the three owners use their cards.
        barriers = report["collectives"]["barrier"]
        self.assertEqual(sum(barriers["algorithms"].values()) * 5, barriers["card"] * 3)

    def test_communicators_without_a_cards_owner_or_on_one_card(self):
        command = [SCENARIOS, "communicators", "exchange_communicators"]
        _, report = self.run_job(6, command, "--ranks-per-card", 2, device="sim")
        self.expect_paths(report, "card", "shm", "fabric")
        self.assertEqual(fallbacks(report), {"no_card_owner": calls(report, "fabric")})

    def test_hosts_fall_back_together_when_the_slots_run_out(self):
        command = [SCENARIOS, "one_too_many"]
        _, report = self.run_job(4, command, "--ranks-per-card", 2, device="sim")
        self.expect_paths(report, "card", "fabric")
        self.assertEqual(fallbacks(report), {"no_group_slot": 4 * 2})

    def test_hosts_without_cards_use_the_fabric(self):
        _, report = self.run_job(5, [SCENARIOS, *SIZES], "--ranks-per-card", 3)
        self.expect_paths(report, "fabric")

    def test_a_missing_provider_leaves_each_host_its_memory(self):
        options = ["--ranks-per-card", 2, "--provider", "missing"]
        result, report = self.run_job(4, [SCENARIOS, "communicators"], *options)
        self.assertRegex(result.stderr, r"\Atutti: the fabric path is off: .*missing.*\n\Z")
        self.expect_paths(report, "shm", "mpi")
        self.assertEqual(fallbacks(report), {"no_fabric": calls(report, "mpi")})


class Settings(SoftwareTest):
    def test_bad_values_are_named(self):
        for option, value, message in (
            ("--algorithms", "shm:bcast=flood", "shm has no bcast algorithm 'flood'; it has pull"),
            ("--algorithms", "fabric:shout=ring", "'shout' is not a collective"),
            ("--algorithms", "bcast=pull", "neither shm:COLLECTIVE=NAME nor"),
            ("--ranks-per-card", "0", "'0' is not a number from 1 to 4096"),
            ("--ranks-per-card", "2x", "'2x' is not a number"),
        ):
            result = self.execute([TUTTI, "run", "-n", 2, option, value, "--", "true"], status=2)
            self.assertIn(f"{option}: ", result.stderr)
            self.assertIn(message, result.stderr)

    def test_a_mistyped_name_is_reported_once(self):
        variables = {"TUTTI_DEVCE": "sim"}
        result, _ = self.run_job(3, [SCENARIOS, "each_once"], variables=variables)
        self.assertEqual(
            result.stderr,
            "tutti: TUTTI_DEVCE is not a setting, and is ignored (is it TUTTI_DEVICE?)\n",
        )
