"""Runs of `tutti sim`, several at a time. Each is kept for as long as the binary stays the same."""

import hashlib
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

KIB = 1024
MIB = 1024 * KIB
BLOCK_CALLS = ("alltoall", "allgather", "reduce_scatter", "gather", "scatter")


class RunError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    call: str
    fabric: str
    size: int = 8
    options: tuple[str, ...] = ()
    # Values that differ from those of the default profile.
    changes: tuple[tuple[str, float], ...] = ()

    def given(self, *options: str) -> "Run":
        return replace(self, options=self.options + options)

    @property
    def mpich(self) -> "Run":
        return self.given("--on", "host")

    @property
    def best(self) -> "Run":
        return self.mpich.given("--algorithm", "best")

    @property
    def staged(self) -> "Run":
        return self.given("--staged")

    @property
    def nodes(self) -> int:
        width, _, height = self.fabric.partition(":")[2].partition("x")
        return int(width) * int(height or 1)

    @property
    def words(self) -> list[str]:
        size = 0 if self.call == "barrier" else self.size
        return ["sim", self.call, "--fabric", self.fabric, "--bytes", str(size), *self.options]

    @property
    def weight(self) -> int:
        """Roughly in proportion to the time that it takes to simulate."""
        moved = self.size * (self.nodes if self.call in BLOCK_CALLS else 1)
        return self.nodes * (moved + 64 * KIB) * (3 if "best" in self.options else 1)


@dataclass(frozen=True)
class Result:
    time: float  # In microseconds, as is the limit.
    limit: float
    algorithm: str
    note: str
    profile: dict[str, float]

    @property
    def share(self) -> float:
        return self.limit / self.time


class Simulator:
    def __init__(self, tutti: Path, cache: Path) -> None:
        # A copy, so that a build in the meantime cannot mix the results of two binaries.
        self._folder = cache / hashlib.sha256(tutti.read_bytes()).hexdigest()[:16]
        self._folder.mkdir(parents=True, exist_ok=True)
        self._tutti = self._folder / "tutti"
        if not self._tutti.exists():
            Path(shutil.copy(tutti, self._folder / "tutti.part")).replace(self._tutti)
        self._failures: dict[Run, RunError] = {}

    def __getitem__(self, run: Run) -> Result:
        """Simulates it now, unless that has been done. Raises RunError."""
        if run in self._failures:
            raise self._failures[run]
        if not self._path(run).exists():
            self._simulate(run)
        found = json.loads(self._path(run).read_text())
        return Result(
            found["time_us"],
            found["limit_us"],
            found["algorithm"],
            found.get("note", ""),
            found["profile_values"],
        )

    def prepare(self, runs: Iterable[Run], jobs: int) -> None:
        """Simulates those that are not kept, the longest first."""
        wanted = dict.fromkeys(runs)
        missing = [run for run in wanted if not self._path(run).exists()]
        missing.sort(key=lambda run: -run.weight)
        print(f"{len(wanted)} runs, of which {len(missing)} are new", file=sys.stderr)
        progress = Progress(missing)
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {pool.submit(self._simulate, run): run for run in missing}
            for future in as_completed(futures):
                try:
                    future.result()
                except RunError as error:
                    self._failures[futures[future]] = error
                progress.count(futures[future])
        finally:
            pool.shutdown(cancel_futures=True)

    def _path(self, run: Run) -> Path:
        key = hashlib.sha256(repr((run.words, run.changes)).encode()).hexdigest()[:24]
        return self._folder / f"{key}.json"

    def _simulate(self, run: Run) -> None:
        path = self._path(run)
        words = run.words
        if run.changes:
            profile = path.with_suffix(".toml")
            values = "".join(f"{key} = {value}\n" for key, value in run.changes)
            profile.write_text(f'format = 1\nbase = "alveo-100g"\n{values}')
            words += ["--profile", str(profile)]
        done = subprocess.run(
            [self._tutti, *words, "--json"], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            reason = done.stderr.strip() or f"status {done.returncode}"
            raise RunError(f"`tutti {' '.join(words)}` failed: {reason}")
        part = path.with_suffix(".part")
        part.write_text(done.stdout)
        part.replace(path)


class Progress:
    """One line that rewrites itself on a terminal, and a line for each tenth elsewhere."""

    def __init__(self, runs: list[Run]) -> None:
        self._runs = len(runs)
        self._weight = sum(run.weight for run in runs)
        self._runs_done = 0
        self._weight_done = 0
        self._start = time.monotonic()

    def count(self, run: Run) -> None:
        tenths_before = 10 * self._weight_done // self._weight
        self._runs_done += 1
        self._weight_done += run.weight
        line = (
            f"{self._runs_done}/{self._runs} runs, about {self._weight_done / self._weight:.0%} of"
            f" the work, {time.monotonic() - self._start:.0f} s: {run.call} on {run.fabric}"
        )
        if sys.stderr.isatty():
            end = "\n" if self._runs_done == self._runs else ""
            print(f"\r{line}\033[K", end=end, file=sys.stderr, flush=True)
        elif 10 * self._weight_done // self._weight != tenths_before:
            print(line, file=sys.stderr)
