"""Every collective from 8 bytes to 4 MiB on two small fabrics, and where the hosts are faster."""

from collections.abc import Iterable
from pathlib import Path

from . import latency
from .page import call_text, size_text, table, time_text, with_algorithm, with_share
from .plots import BLUE, GREEN, Line, Plot
from .runs import BLOCK_CALLS, KIB, MIB, Run, Simulator

FABRICS = ("ring:8", "torus:4x4")
CALLS = ("bcast", "reduce", "allreduce", "scan", *BLOCK_CALLS)
# Sixteen of the longest blocks are as much as the longest vector.
BLOCK_SIZES = (8, 64, 512, 4 * KIB, 32 * KIB, 256 * KIB)
VECTOR_SIZES = (*BLOCK_SIZES, 4 * MIB)
MEDIUM = 4 * KIB


def sizes_of(call: str) -> tuple[int, ...]:
    return BLOCK_SIZES if call in BLOCK_CALLS else VECTOR_SIZES


def sweep(call: str, fabric: str) -> list[Run]:
    return [Run(call, fabric, size) for size in sizes_of(call)]


def card_runs() -> list[Run]:
    return [run for call in CALLS for fabric in FABRICS for run in sweep(call, fabric)]


class Sizes:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        for run in card_runs():
            yield from (run, run.mpich, run.best, run.staged, run.staged.best)

    def render(self, simulator: Simulator, docs: Path) -> str:
        tables = [self._table(simulator, fabric) for fabric in FABRICS]
        return "\n\n".join(tables + [self._plot(simulator, call).draw(docs) for call in CALLS])

    def _table(self, simulator: Simulator, fabric: str) -> str:
        runs = [Run(call, fabric, size) for call in CALLS for size in (MEDIUM, sizes_of(call)[-1])]
        rows = [
            [
                call_text(run),
                time_text(simulator[run].limit),
                with_share(simulator[run]),
                time_text(simulator[run.mpich].time),
                with_algorithm(simulator[run.best]),
                time_text(simulator[run.staged].time),
                time_text(simulator[run.staged.best].time),
            ]
            for run in runs
        ]
        head = ["Limit", "Card", "MPICH's choice", "Best host", "Card, staged", "Best host, staged"]
        return table([f"On `{fabric}`", *head], rows)

    def _plot(self, simulator: Simulator, call: str) -> Plot:
        panels = {}
        for fabric in FABRICS:
            runs = sweep(call, fabric)
            card = [simulator[run.staged].time for run in runs]
            host = [simulator[run.staged.best].time for run in runs]
            panels[f"{call} on {fabric}"] = [
                *latency.compared_lines(simulator, runs),
                Line("card, staged", card, BLUE, "--"),
                Line("best host, staged", host, GREEN, "--"),
            ]
        unit = "block" if call in BLOCK_CALLS else "vector"
        title = f"Time of {call} against the size of a {unit}"
        return Plot(f"sizes-{call}", title, unit, sizes_of(call), size_text, panels)


class HostWins:
    def _compared(self) -> list[Run]:
        return [*card_runs(), *(run.staged for run in card_runs()), *latency.card_runs()]

    def runs(self, simulator: Simulator) -> Iterable[Run]:
        return [one for run in self._compared() for one in (run, run.best)]

    def render(self, simulator: Simulator, docs: Path) -> str:
        compared = dict.fromkeys(self._compared())
        wins: dict[tuple[str, str], list[str]] = {}
        for run in compared:
            card, host = simulator[run].time, simulator[run.best].time
            if host < card:
                call = run.call + (", staged" if "--staged" in run.options else "")
                size = 0 if run.call == "barrier" else run.size
                cell = f"{size_text(size)} ({card / host:.2f})"
                wins.setdefault((call, f"`{run.fabric}`"), []).append(cell)
        count = sum(map(len, wins.values()))
        summary = (
            f"The best host algorithm is faster at {count} of the {len(compared)} points above."
        )
        if not wins:
            return summary
        rows = [[*key, ", ".join(cells)] for key, cells in sorted(wins.items())]
        head = ["Call", "Fabric", "Sizes, with the card's time over the hosts'"]
        return f"{summary}\n\n{table(head, rows, labels=3)}"
