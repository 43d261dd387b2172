"""The efficiency of each way to run an all-to-all on the card."""

from collections.abc import Iterable
from pathlib import Path

from .page import size_text, table
from .plots import BLUE, GREEN, ORANGE, PURPLE, RED, Line, Plot
from .runs import KIB, Run, RunError, Simulator
from .targets import IDEAL, IDEAL_ALLTOALL

FABRICS = ("torus:8x8", "ring:8")
METHODS = {"phased": BLUE, "phased-and": PURPLE, "barriers": GREEN, "shift": ORANGE, "random": RED}
SIZES = (64, KIB, 4 * KIB, 16 * KIB, 64 * KIB, 256 * KIB)
TABLED_SIZES = (4 * KIB, 64 * KIB, 256 * KIB)


def table_rows() -> list[Run]:
    ideal = Run("alltoall", IDEAL_ALLTOALL.fabric, IDEAL_ALLTOALL.size, IDEAL)
    return [*(Run("alltoall", fabric, size) for fabric in FABRICS for size in TABLED_SIZES), ideal]


def share(simulator: Simulator, run: Run, method: str) -> float:
    result = simulator[run.given("--algorithm", method)]
    if result.algorithm != method:
        raise RunError(f"{run.fabric} ran {result.algorithm} instead of {method}: {result.note}")
    return result.share


class Alltoall:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        plotted = [Run("alltoall", fabric, size) for fabric in FABRICS for size in SIZES]
        return [
            run.given("--algorithm", name) for run in plotted + table_rows() for name in METHODS
        ]

    def render(self, simulator: Simulator, docs: Path) -> str:
        rows = [
            [
                f"`{run.fabric}`",
                "`ideal`" if run.options == IDEAL else "`alveo-100g`",
                size_text(run.size),
                *(f"{share(simulator, run, method):.1%}" for method in METHODS),
            ]
            for run in table_rows()
        ]
        panels = {}
        for fabric in FABRICS:
            runs = [Run("alltoall", fabric, size) for size in SIZES]
            panels[f"alltoall on {fabric}"] = [
                Line(method, [share(simulator, run, method) for run in runs], colour)
                for method, colour in METHODS.items()
            ]
        title = "Efficiency of all-to-all against the size of a block"
        plot = Plot("alltoall", title, "block", SIZES, size_text, panels, percent=True)
        head = ["Fabric", "Profile", "Block", *(f"`{method}`" for method in METHODS)]
        return f"{plot.draw(docs)}\n\n{table(head, rows, labels=2)}"
