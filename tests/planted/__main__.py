"""The steps of scripts/plant-faults."""

import argparse
import filecmp
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.support.edits import StaleEditError
from tests.planted.faults import FAULTS, Fault

ROOT = Path(__file__).resolve().parents[2]
TEST_SECONDS = 1800


def check(faults: dict[str, Fault]) -> list[str]:
    problems = []
    for name, fault in faults.items():
        try:
            fault.edit.edited(ROOT)
        except StaleEditError as error:
            problems.append(f"{name} no longer applies: {error}")
    return problems


def copy_sources(tree: Path) -> None:
    """A file that is already the same keeps its time, so that nothing is rebuilt from it."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        source, copy = ROOT / name, tree / name
        if source.is_file() and not (copy.exists() and filecmp.cmp(source, copy, shallow=False)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)


def passes(tree: Path, test: str, jobs: int, log: Path) -> bool:
    """A build that fails, or a test that never ends, is an error and no catch."""
    build = ["cmake", "--build", str(tree / "build"), "--parallel", str(jobs), "--target", test]
    with log.open("w") as file:
        if subprocess.run(build, stdout=file, stderr=file, check=False).returncode != 0:
            sys.exit(f"{test} does not build; see {log}")
        run = [str(tree / "build/test-bin" / test), "--abort"]
        ended = subprocess.run(run, stdout=file, stderr=file, check=False, timeout=TEST_SECONDS)
    return ended.returncode == 0


def plant(faults: dict[str, Fault], tree: Path, jobs: int) -> list[str]:
    logs = tree / "build/logs"
    logs.mkdir(exist_ok=True)
    sound, problems = {}, []
    for name, fault in faults.items():
        if fault.test not in sound:
            sound[fault.test] = passes(tree, fault.test, jobs, logs / f"{fault.test}.log")
        if not sound[fault.test]:
            problems.append(f"{name} was not planted, since {fault.test} fails without it")
            continue
        kernel = tree / fault.edit.file
        intact = kernel.read_text()
        fault.edit.apply(tree)
        try:
            survived = passes(tree, fault.test, jobs, logs / f"{name}.log")
        finally:
            kernel.write_text(intact)
        outcome = "SURVIVED" if survived else "caught by"
        print(f"{name:20} {outcome} {fault.test}: {fault.edit.what}", flush=True)
        if survived:
            problems.append(f"{name} survived")
    print(f"{len(faults) - len(problems)} of {len(faults)} faults caught; the logs are in {logs}.")
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/plant-faults", description=__doc__)
    step = parser.add_mutually_exclusive_group(required=True)
    step.add_argument("--check", action="store_true", help="only see that each fault applies")
    step.add_argument("--copy-to", type=Path)
    step.add_argument("--plant-in", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("names", nargs="*", metavar="FAULT", help=f"of {', '.join(FAULTS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(FAULTS):
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    faults = {name: FAULTS[name] for name in arguments.names or FAULTS}

    if arguments.copy_to:
        copy_sources(arguments.copy_to)
        return 0
    problems = (
        check(faults) if arguments.check else plant(faults, arguments.plant_in, arguments.jobs)
    )
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
