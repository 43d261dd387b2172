"""How much faster than the hosts the card is on short calls, and what that depends on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from .page import call_text, table, time_text, with_algorithm
from .runs import Run, Simulator

CALLS = (Run("barrier", "torus:4x4"), Run("allreduce", "torus:4x4"))
OVERHEAD = ("--call-overhead", "200")
# The values of the default profile that nobody has published.
ESTIMATES = (
    "register_write_ns",
    "register_write_gap_ns",
    "dma_read_ns",
    "dma_write_ns",
    "host_message_ns",
    "host_copy_gbyte_per_s",
    "host_fold_gbyte_per_s",
)
FACTORS = (0.5, 2)


class Ratios:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        return [one for run in CALLS for one in (run, run.given(*OVERHEAD), run.mpich, run.best)]

    def render(self, simulator: Simulator, docs: Path) -> str:
        rows = []
        for run in CALLS:
            hosts = (simulator[run.mpich], simulator[run.best])
            for options in ((), OVERHEAD):
                card = simulator[run.given(*options)].time
                label = call_text(run) + (f", `{' '.join(options)}`" if options else "")
                cells = [(with_algorithm(host), f"{host.time / card:.2f}") for host in hosts]
                rows.append([label, time_text(card), *cells[0], *cells[1]])
        return table(["Call", "Card", "MPICH's choice", "ratio", "Best host", "ratio"], rows)


def scaled(simulator: Simulator, run: Run, keys: Iterable[str], factor: float) -> Run:
    """With what these values cost multiplied by `factor`, which divides a rate."""
    values = simulator[run].profile
    changes = ((key, values[key] * (factor if key.endswith("_ns") else 1 / factor)) for key in keys)
    return replace(run, changes=tuple(changes))


def groups_of_estimates() -> Iterator[tuple[str, tuple[str, ...]]]:
    yield "All together", ESTIMATES
    for key in ESTIMATES:
        yield f"`{key}`", (key,)


class Estimates:
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        for _, keys in groups_of_estimates():
            for run in (scaled(simulator, call, keys, by) for call in CALLS for by in FACTORS):
                yield from (run, run.mpich, run.best)

    def render(self, simulator: Simulator, docs: Path) -> str:
        def ratios(runs: list[Run], hosts: list[Run]) -> str:
            pairs = zip(runs, hosts, strict=True)
            return " / ".join(f"{simulator[h].time / simulator[c].time:.2f}" for c, h in pairs)

        rows = []
        for label, keys in groups_of_estimates():
            rows.append([label])
            for call in CALLS:
                runs = [scaled(simulator, call, keys, factor) for factor in FACTORS]
                rows[-1].append(ratios(runs, [run.mpich for run in runs]))
                rows[-1].append(ratios(runs, [run.best for run in runs]))
        head = [f"{call_text(run)}, to {host}" for run in CALLS for host in ("MPICH's", "best")]
        return table(["Cost halved / doubled", *head], rows)
