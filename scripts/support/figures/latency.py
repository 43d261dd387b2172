"""Short calls from 4 to 1,024 nodes, and the point-to-point messages that the hosts build on."""

from collections.abc import Iterable
from pathlib import Path

from .page import call_text, size_text, table, time_text, with_share
from .plots import BLUE, GREEN, INK, ORANGE, Line, Plot
from .runs import KIB, MIB, Run, Simulator

SIDES = (2, 4, 8, 16, 32)
FABRICS = {
    # The last would take longer to simulate than all the others together.
    "ring": [f"ring:{side * side}" for side in SIDES[:-1]],
    "torus": [f"torus:{side}x{side}" for side in SIDES],
}
CALLS = ("barrier", "bcast", "reduce", "allreduce")
PLOTTED = ("barrier", "bcast", "allreduce")
MESSAGE_SIZES = (8, 64, KIB, 16 * KIB, 64 * KIB, MIB, 4 * MIB)


def card_runs() -> list[Run]:
    return [Run(call, fabric) for row in FABRICS.values() for fabric in row for call in CALLS]


def compared_lines(simulator: Simulator, runs: list[Run]) -> list[Line]:
    return [
        Line("card", [simulator[run].time for run in runs], BLUE),
        Line("MPICH's choice", [simulator[run.mpich].time for run in runs], ORANGE),
        Line("best host", [simulator[run.best].time for run in runs], GREEN),
        Line("limit", [simulator[run].limit for run in runs], INK, ":"),
    ]


class Latency:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        plotted = [run.mpich for run in card_runs() if run.call in PLOTTED]
        return [*card_runs(), *plotted, *(run.best for run in card_runs())]

    def render(self, simulator: Simulator, docs: Path) -> str:
        rows = []
        for fabric in (fabric for row in FABRICS.values() for fabric in row):
            rows.append([f"`{fabric}`", time_text(simulator[Run("barrier", fabric)].limit)])
            for run in (Run(call, fabric) for call in CALLS):
                rows[-1] += [with_share(simulator[run]), time_text(simulator[run.best].time)]
        head = [cell for call in CALLS for cell in (call_text(Run(call, "")), "best host")]
        plots = [self._plot(simulator, call).draw(docs) for call in PLOTTED]
        return "\n\n".join([table(["Fabric", "Limit", *head], rows), *plots])

    def _plot(self, simulator: Simulator, call: str) -> Plot:
        name = call_text(Run(call, ""))
        panels = {
            f"{name} on a {shape}": compared_lines(simulator, [Run(call, one) for one in row])
            for shape, row in FABRICS.items()
        }
        nodes = [side * side for side in SIDES]
        title = f"Time of {name} against the number of nodes"
        return Plot(f"nodes-{call}", title, "nodes", nodes, "{:,}".format, panels)


class Messages:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        return [Run("send", "ring:8", size) for size in MESSAGE_SIZES]

    def render(self, simulator: Simulator, docs: Path) -> str:
        results = [simulator[run] for run in self.runs(simulator)]
        rows = [
            ["Time", *map(with_share, results)],
            ["Method", *(result.algorithm for result in results)],
        ]
        return table(["One hop", *map(size_text, MESSAGE_SIZES)], rows)
