"""The project's targets, each beside what the simulator gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .page import call_text, table, time_text
from .runs import KIB, MIB, Run, Simulator

ALLTOALL = Run("alltoall", "torus:8x8", 256 * KIB).given("--algorithm", "phased")
IDEAL = ("--profile", "ideal")
IDEAL_ALLTOALL = Run("alltoall", "torus:8x8", 128 * KIB, IDEAL).given("--algorithm", "phased")


@dataclass(frozen=True)
class Target:
    run: Run
    measure: str  # "floor", "speed-up", "time" or "share".
    bound: float

    def row(self, simulator: Simulator) -> list[str]:
        result = simulator[self.run]
        if self.measure == "floor":
            value = 1 / result.share
            met = value <= self.bound
            cells = [f"at most {self.bound} times the limit", f"{value:.2f}"]
        elif self.measure == "speed-up":
            value = simulator[self.run.mpich].time / result.time
            met = value >= self.bound
            cells = [f"at least {self.bound} times as fast as MPICH's choice", f"{value:.2f}"]
        elif self.measure == "time":
            met = result.time <= self.bound
            cells = [f"at most {self.bound} µs", time_text(result.time)]
        else:
            met = result.share >= self.bound
            cells = [f"at least {self.bound:.0%} of the limit", f"{result.share:.1%}"]
        call = call_text(self.run) + (", on `ideal`" if "ideal" in self.run.options else "")
        return [call, f"`{self.run.fabric}`", *cells, "yes" if met else "**no**"]


def every_target() -> Iterator[Target]:
    for fabric in ("torus:4x4", "torus:8x8"):
        for call, bound in (("barrier", 1.25), ("allreduce", 1.4), ("bcast", 1.4)):
            yield Target(Run(call, fabric), "floor", bound)
    yield Target(Run("barrier", "torus:4x4"), "speed-up", 2.64)
    yield Target(Run("allreduce", "torus:4x4"), "speed-up", 2.2)
    yield Target(Run("send", "torus:4x4"), "time", 2.4)
    for fabric in ("torus:4x4", "ring:8"):
        for call in ("allreduce", "reduce", "bcast"):
            yield Target(Run(call, fabric, 4 * MIB), "share", 0.9)
        for call in ("allgather", "reduce_scatter"):
            yield Target(Run(call, fabric, 512 * KIB), "share", 0.9)
    yield Target(ALLTOALL, "share", 0.9)
    yield Target(IDEAL_ALLTOALL, "share", 0.9)


class Targets:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        for target in every_target():
            yield target.run
            if target.measure == "speed-up":
                yield target.run.mpich

    def render(self, simulator: Simulator, docs: Path) -> str:
        rows = [target.row(simulator) for target in every_target()]
        return table(["Call", "Fabric", "Target", "Simulated", "Met"], rows, labels=3)
