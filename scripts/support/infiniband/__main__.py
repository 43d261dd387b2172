"""Compares `tutti route` with OpenSM's engines on ibsim, and times it on large jobs."""

import argparse
import json
import random
import resource
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from .cabling import Cabling, fat_tree
from .simulator import simulated

LARGE_JOB = 2000


def route(tutti: Path, folder: Path, job: list[str]) -> Any:
    (folder / "hosts").write_text("\n".join(job))
    command = ["route", "--json", "--topology=topology", "--hosts=hosts", "--output=tables"]
    done = subprocess.run([tutti, *command], cwd=folder, capture_output=True, check=True)
    return json.loads(done.stdout)


def compare_on(tutti: Path, name: str, cabling: Cabling, jobs: int) -> None:
    """Every load is worked out here, from tables that were read back from the switches."""
    chance = random.Random(1)
    loads: dict[str, list[list[int]]] = defaultdict(list)
    with simulated(cabling) as subnet:
        fixed = {f"`{engine}`": subnet.route(engine) for engine in ("minhop", "ftree")}
        (subnet.folder / "topology").write_text(subnet.run("ibnetdiscover"))
        for _ in range(jobs):
            chosen = chance.sample(cabling.hosts, chance.randrange(16, len(cabling.hosts)))
            job = [host for host in cabling.hosts if host in chosen]
            guids = "".join(f"{cabling.nodes[host].port_guid():#x}\n" for host in job)
            (subnet.folder / "guids").write_text(guids)
            if route(tutti, subnet.folder, job)["reordered"]:
                raise RuntimeError("the engines must be compared in one rank order")
            dumps = fixed | {
                "`ftree`, given the job": subnet.route("ftree", "--cn_guid_file", "guids"),
                "`tutti route`": subnet.route("file", "-U", "tables"),
            }
            for engine, dump in dumps.items():
                loads[engine].append(cabling.shift_loads(cabling.read_tables(dump), job))
    for engine, by_job in loads.items():
        worst = [max(shifts) for shifts in by_job]
        mean = statistics.mean(map(statistics.mean, by_job))
        print(f"| `{name}` | {engine} | {worst.count(1)} of {jobs} | {mean:.2f} | {max(worst)} |")


def compare(tutti: Path, jobs: int) -> None:
    print("| Fabric | Tables | Jobs at load 1 | Mean load of a shift | Worst load |")
    print("|---|---|--:|--:|--:|")
    compare_on(tutti, "fattree:8x8", fat_tree(8, 8), jobs)
    compare_on(tutti, "fattree:4x4x4", fat_tree(4, 4, pods=4), jobs)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_large_jobs(tutti: Path) -> None:
    print("| Fabric | Rank order | Load before | Load after | Padded modulus | CPU seconds |")
    print("|---|---|--:|--:|--:|--:|")
    for name, cabling in {
        "fattree:64x32": fat_tree(64, 32),
        "fattree:72x36": fat_tree(72, 36),
        "fattree:8x16x16": fat_tree(16, 16, pods=8),
    }.items():
        shuffled = random.Random(1).sample(cabling.hosts, LARGE_JOB)
        by_leaf = sorted(shuffled, key=lambda host: int(host.removeprefix("node")))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "topology").write_text(cabling.text())
            for order, job in ("by leaf", by_leaf), ("shuffled", shuffled):
                start = children_seconds()
                report = route(tutti, Path(folder), job)
                before, after = report["before"], report["after"]
                print(
                    f"| `{name}` | {order} | {before['worst_load']} | {after['worst_load']} "
                    f"| {after['padded_modulus'] or ''} | {children_seconds() - start:.1f} |"
                )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-routing", description=__doc__)
    parser.add_argument("table", choices=("opensm", "time"))
    parser.add_argument("--jobs", type=int, default=20, help="for each fabric of `opensm`")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[3] / "build")
    arguments = parser.parse_args()
    tutti = arguments.build.resolve() / "bin" / "tutti"
    if not tutti.exists():
        parser.error(f"{tutti} is not built; run scripts/demo first")
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if arguments.table == "opensm":
        compare(tutti, arguments.jobs)
    else:
        time_large_jobs(tutti)


main()
