"""Proves properties of the generated RTL, and shows that no proof is vacuous.

Each proof must hold, reach its cover, and fail with each of its controls. Exits with 1 otherwise.
"""

import argparse
import sys
from pathlib import Path

from formal.proofs import PROOFS
from formal.prover import Answer, Model, Proof, ToolError
from scripts.support.edits import StaleEditError


def report(as_expected: bool, text: str) -> bool:
    print(f"  {'ok    ' if as_expected else 'FAILED'}  {text}", flush=True)
    return as_expected


def expect_trace(what: str, answer: Answer) -> bool:
    if answer.fails_in_cycle is None:
        return report(False, f"{what}: {'never' if answer.holds else 'out of time'}")
    return report(True, f"{what} in cycle {answer.fails_in_cycle}")


def prove(proof: Proof, folder: Path, lower: Path, seconds: int) -> bool:
    model = Model(proof, None, folder / "intact", lower)
    answer = model.check_assertions(seconds)
    if answer.fails_in_cycle is not None:
        trace = model.write_trace(answer.fails_in_cycle)
        return report(False, f"fails in cycle {answer.fails_in_cycle}; see {trace}")
    if not answer.holds:
        return report(False, f"no answer in {seconds} s")
    report(True, "holds for all time" if proof.depth is None else f"holds for {proof.depth} cycles")
    outcomes = [expect_trace("reaches its cover", model.reach_cover(seconds))]
    for number, fault in enumerate(proof.controls):
        broken = Model(proof, fault, folder / f"control_{number}", lower)
        outcomes.append(expect_trace(f"if {fault.what}, fails", broken.check_assertions(seconds)))
    return all(outcomes)


def main() -> int:
    proofs = {proof.name: proof for proof in PROOFS}
    parser = argparse.ArgumentParser(prog="python3 -m formal", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROOF", help=f"of {', '.join(proofs)}")
    parser.add_argument("--build", type=Path, default=Path("build"), help="has bin/tutti-lower")
    parser.add_argument("--seconds", type=int, default=1800, help="for each question to ABC")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    lower = build / "bin/tutti-lower"
    if unknown := set(arguments.names) - set(proofs):
        parser.error(f"no such proof: {', '.join(sorted(unknown))}")
    if not lower.is_file():
        parser.error(f"{lower} has not been built")

    failed = []
    for name in arguments.names or proofs:
        print(f"{name}: {proofs[name].claim}", flush=True)
        try:
            passed = prove(proofs[name], build / "proofs" / name, lower, arguments.seconds)
        except (StaleEditError, ToolError, FileNotFoundError) as error:
            passed = report(False, str(error))
        if not passed:
            failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else "Every proof holds, and none is vacuous.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
