"""Synthesises a lowered design, prints its size and depth, and writes them to summary.json.

Exits with 1 if the design is over a budget, and with 2 if it cannot be synthesised.
"""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from hw.synth import cells, depth
from hw.synth.yosys import Module, Synthesiser, SynthesisError

BUDGETS = {"logic_depth": 10, "luts": 130_000, "bram36": 300}
COLUMNS = {
    "instances": "copies",
    "luts": "LUTs",
    "lut_ram": "as RAM",
    "flip_flops": "flip-flops",
    "bram36": "BRAM36",
    "dsps": "DSPs",
    "logic_depth": "levels",
    "carry_cells": "carries",
}
Figures = dict[str, Any]


def path_figures(path: depth.Path) -> Figures:
    return {
        "logic_depth": path.levels,
        "carry_cells": path.carries,
        "deepest_path": {"from": path.start, "to": path.end},
    }


def summarise(modules: dict[str, Module]) -> Figures:
    """A kernel's figures are for one copy. The top's own cells are the queues behind its pins."""
    *_, top = modules
    copies = Counter([top, *(cell["type"] for cell in modules[top]["cells"].values())])
    paths = depth.deepest_paths(modules, top)
    kernels = {
        "pins" if name == top else name.removeprefix(top + "_"): {
            "instances": copies[name],
            **cells.resources(module, set(modules)),
            **path_figures(paths[name]),
        }
        for name, module in modules.items()
    }
    totals = {
        resource: sum(kernel[resource] * kernel["instances"] for kernel in kernels.values())
        for resource in cells.RESOURCES
    }
    card = {**totals, **path_figures(max(paths.values()))}
    return {"format": 1, "card": card, "budgets": BUDGETS, "kernels": kernels}


def print_table(summary: Figures) -> None:
    rows = {**summary["kernels"], "total": summary["card"], "budget": BUDGETS}
    width = max(map(len, rows))
    print(" " * width + "".join(f"{title:>11}" for title in COLUMNS.values()))
    for name, figures in rows.items():
        numbers = (f"{figures[key]:>11,g}" if key in figures else " " * 11 for key in COLUMNS)
        print(f"{name:<{width}}{''.join(numbers)}".rstrip())
    print()
    limit = min(summary["card"]["logic_depth"], BUDGETS["logic_depth"] + 1)
    for name, figures in summary["kernels"].items():
        if figures["logic_depth"] >= limit:
            path = figures["deepest_path"]
            print(f"{name}: {figures['logic_depth']} levels from {path['from']} to {path['to']}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m hw.synth", description=__doc__)
    parser.add_argument("design", type=Path, help="a .sv file from tutti-lower")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--yosys", default="yosys")
    arguments = parser.parse_args()
    # A path is followed cell by cell, and a long carry chain has many.
    sys.setrecursionlimit(20_000)
    primitives = Path(__file__).resolve().parents[1] / "primitives"
    synthesiser = Synthesiser(arguments.yosys, primitives, arguments.output / "modules")
    try:
        summary = summarise(synthesiser.synthesise(arguments.design, max(1, arguments.jobs)))
    except (SynthesisError, OSError) as error:
        print(f"synth: {error}", file=sys.stderr)
        return 2
    (arguments.output / "summary.json").write_text(json.dumps(summary, indent=2) + "\n")
    print_table(summary)
    over = [COLUMNS[key] for key, limit in BUDGETS.items() if summary["card"][key] > limit]
    print(f"Over budget: {', '.join(over)}." if over else "Within every budget.")
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main())
