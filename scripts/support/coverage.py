"""Prints the coverage that a build's tests have recorded, and lists what they missed in a file."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LEAST_PERCENT = 95

# By module or file, then by place in it: whether any test has been there.
Coverage = defaultdict[str, defaultdict[str, bool]]


def no_coverage() -> Coverage:
    return defaultdict(lambda: defaultdict(bool))


def rtl_coverage(build: Path) -> tuple[Coverage, Coverage]:
    """All of Verilator's points, and those that are sides of an `if`. Instances count as one."""
    points, sides = no_coverage(), no_coverage()
    for file in (build / "rtl-coverage").glob("*.dat"):
        for key, count in re.findall(r"^C '(.*)' (\d+)$", file.read_text(), re.M):
            field = dict(item.split("\x02") for item in key.split("\x01")[1:])
            # Verilator adds a module's parameters to its name, after two underscores.
            module = field["page"].partition("/")[2].partition("__")[0]
            place = f"{Path(field['f']).name}:{field['l']} {field['o']}"
            points[module][place] |= count != "0"
            if field["o"] != "block":
                sides[module][place] |= count != "0"
    return points, sides


def source_coverage(build: Path) -> tuple[Coverage, Coverage]:
    """Lines, and ways out of conditions. Instances of a template count as one."""
    lines, branches = no_coverage(), no_coverage()
    for counts in (build / "testbench").rglob("*.gcda"):
        command = ["gcov", "--json-format", "--stdout", "--branch-probabilities", str(counts)]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        for source in report["files"]:
            path = (build / source["file"]).resolve()
            if not path.is_relative_to(ROOT / "hls") or path.is_relative_to(
                ROOT / "hls/primitives"
            ):
                continue
            name = path.relative_to(ROOT)
            for line in source["lines"]:
                place = f"{name}:{line['line_number']}"
                lines[str(name.parent)][place] |= line["count"] > 0
                for number, branch in enumerate(choices(line["branches"])):
                    branches[str(name.parent)][f"{place} branch {number}"] |= branch > 0
    return lines, branches


def choices(branches: list[dict[str, int]]) -> list[int]:
    """Leaves out the pair that a call gets for returning or throwing."""
    throws = {index for index, branch in enumerate(branches) if branch["throw"]}
    return [
        branch["count"] for index, branch in enumerate(branches) if not {index, index + 1} & throws
    ]


def print_table(title: str, coverage: Coverage) -> float:
    rows = {name: list(places.values()) for name, places in sorted(coverage.items())}
    rows["all"] = [hit for hits in rows.values() for hit in hits]
    if not rows["all"]:
        sys.exit(f"{title}: nothing was recorded")
    print(f"\n{title}")
    for name, hits in rows.items():
        print(f"  {name:32} {sum(hits):5} of {len(hits):5} {sum(hits) / len(hits):7.1%}")
    return 100 * sum(rows["all"]) / len(rows["all"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build
    rtl, rtl_branches = rtl_coverage(build)
    lines, branches = source_coverage(build)
    percent = print_table("RTL lines", rtl)
    print_table("RTL branches", rtl_branches)
    print_table("C++ lines", lines)
    print_table("C++ branches", branches)

    missed = [
        f"{name}: {place}\n"
        for coverage in (rtl, lines, branches)
        for name, places in sorted(coverage.items())
        for place, hit in places.items()
        if not hit
    ]
    (build / "missed.txt").write_text("".join(missed))
    print(f"\nWhat was missed is in {build / 'missed.txt'}.")
    if percent <= LEAST_PERCENT:
        print(f"The RTL's line coverage must be over {LEAST_PERCENT}%.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
