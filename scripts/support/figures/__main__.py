"""Regenerates the tables and plots of the docs from runs of `tutti sim`."""

import argparse
import os
import sys
from pathlib import Path

from . import alltoall, latency, ratios, reflective, sizes, targets
from .page import Page, PageError, Section
from .runs import RunError, Simulator

ROOT = Path(__file__).resolve().parents[3]
SECTIONS: dict[str, Section] = {
    "targets": targets.Targets(),
    "ratios": ratios.Ratios(),
    "estimates": ratios.Estimates(),
    "latency": latency.Latency(),
    "sizes": sizes.Sizes(),
    "host-wins": sizes.HostWins(),
    "alltoall": alltoall.Alltoall(),
    "messages": latency.Messages(),
    "networks": reflective.Networks(),
}
# All others are in performance.md.
PAGES = {"networks": "reflective.md"}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/figures", description=__doc__)
    build = Path(os.environ.get("TUTTI_BUILD_FOLDER", ROOT / "build"))
    parser.add_argument("-B", "--build", type=Path, default=build, help="the build folder")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", help="the pages' folder")
    parser.add_argument("--cache", type=Path, help="where runs are kept; BUILD/figures by default")
    parser.add_argument(
        "--section", action="append", choices=SECTIONS, help="only this one; may be repeated"
    )
    parser.add_argument("-j", "--jobs", type=int, default=2, help="runs at a time; 2 by default")
    options = parser.parse_args()
    options.tutti = options.build / "bin" / "tutti"
    if not options.tutti.is_file():
        parser.error(f"there is no {options.tutti}; run scripts/demo first")
    if options.jobs < 1:
        parser.error("--jobs is at least 1")
    return options


def regenerate(options: argparse.Namespace) -> bool:
    names = options.section or list(SECTIONS)
    pages = {name: Page(options.docs / PAGES.get(name, "performance.md"), [name]) for name in names}
    simulator = Simulator(options.tutti, options.cache or options.build / "figures")
    simulator.prepare(
        [run for name in names for run in SECTIONS[name].runs(simulator)], options.jobs
    )
    whole = True
    for name in names:
        try:
            pages[name].replace(name, SECTIONS[name].render(simulator, options.docs))
        except RunError as error:
            print(f"scripts/figures: {name} is unchanged: {error}", file=sys.stderr)
            whole = False
    return whole


def main() -> int:
    try:
        return 0 if regenerate(parse_options()) else 1
    except (PageError, RunError, OSError) as error:
        print(f"scripts/figures: {error}", file=sys.stderr)
        return 1 if isinstance(error, RunError) else 2
    except KeyboardInterrupt:
        print("\nscripts/figures: interrupted; the finished runs are kept", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
