"""The reflective ring against the cards' own network."""

from collections.abc import Iterable
from pathlib import Path

from .page import call_text, table, time_text, with_algorithm
from .runs import KIB, MIB, Run, Simulator

SIZES = (8, 4 * KIB, MIB)
CALLS = [("barrier", 0), *((call, size) for call in ("bcast", "allreduce") for size in SIZES)]
SIDES = (2, 4, 8)


def networks(call: str, size: int, side: int) -> list[Run]:
    """A board is always copied to and from, so the others are staged too."""
    nodes = side * side
    switched = [
        Run(call, fabric, size).staged for fabric in (f"ring:{nodes}", f"torus:{side}x{side}")
    ]
    cards_and_hosts = (one for run in switched for one in (run, run.best))
    return [Run(call, f"reflective:{nodes}", size), *cards_and_hosts]


def rows_of_runs() -> list[list[Run]]:
    return [
        networks(call, size, side)
        for call, size in CALLS
        for side in SIDES
        if size < MIB or side < max(SIDES)
    ]


class Networks:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        return [run for row in rows_of_runs() for run in row]

    def render(self, simulator: Simulator, docs: Path) -> str:
        rows = []
        for ring, *others in rows_of_runs():
            result = simulator[ring]
            own = [with_algorithm(result), f"{result.share:.0%}"]
            times = (time_text(simulator[run].time) for run in others)
            rows.append([call_text(ring), str(ring.nodes), *own, *times])
        switched = (f"{shape}, {on}" for shape in ("Ring", "Torus") for on in ("cards", "hosts"))
        return table(["Call", "Nodes", "Reflective", "of its limit", *switched], rows)
