"""Lowers a design, joins it to its harness with Yosys, and asks ABC about the result."""

import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from scripts.support.edits import Edit, constant_edit

ROOT = Path(__file__).resolve().parents[1]
COPIED = ("hls", "hw/primitives", "formal", "testbench/switch")

# Pins that a harness leaves open take any value in every cycle. Cells power up as zeros.
ELABORATE = """
read_verilog -sv -formal -defer {defines} {sources}
hierarchy -top {top}
proc -norom
{cuts}
flatten
setundef -undriven -anyseq
opt_clean
memory_collect
memory_map
setundef -zero -init
setundef -anyseq
delete t:$anyseq
setundef -undriven -expose
dffunmap
aigmap
techmap
setundef -zero
aigmap
write_aiger -zinit -map model.map model.aig
"""
# A harness's one output is its cover, which comes before the assertions.
ASSERTIONS = "read model.aig; zeropo -N 0; fold"
COVER = "read model.aig; fold; cone -s -O 0"
SIMPLIFY = "strash; scleanup; &get; &scorr; &put; dc2"


class ToolError(Exception):
    pass


@dataclass(frozen=True)
class Proof:
    name: str
    claim: str
    harness: str  # In formal/harness, where the lowered top is `dut` and a kernel `dut_<name>`.
    controls: tuple[Edit, ...]  # Faults, each of which must break the proof.
    header: str = ""
    top: str = ""
    limits: dict[str, int] = field(default_factory=dict)  # Of hls/; macros in the harness.
    macros: dict[str, int] = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()
    abstracted: tuple[str, ...] = ()  # Primitives that come from formal/abstract.
    cuts: tuple[str, ...] = ()  # Wires in kernels that take any value instead of their own.
    lemmas: tuple[str, ...] = ()  # Kernels whose invariants, in formal/lemmas, are proved as well.
    depth: int | None = None  # In cycles from power-up; None proves it for all time.


@dataclass(frozen=True)
class Answer:
    holds: bool = False
    fails_in_cycle: int | None = None  # With neither, time ran out.


class Model:
    """A proof's circuit, as it is or with one fault, in a folder of its own."""

    def __init__(self, proof: Proof, fault: Edit | None, folder: Path, lower: Path) -> None:
        self.proof = proof
        self.folder = folder
        shutil.rmtree(folder, ignore_errors=True)
        tree = folder / "tree"
        for part in COPIED:
            shutil.copytree(ROOT / part, tree / part)
        for edit in (*proof.edits, *([fault] if fault else [])):
            edit.apply(tree)
        for name, value in proof.limits.items():
            constant_edit(tree, name, value).apply(tree)

        sources = [f"tree/formal/harness/{proof.harness}.sv"]
        for file in sorted((tree / "hw/primitives").glob("*.sv")):
            origin = "formal/abstract" if file.stem in proof.abstracted else "hw/primitives"
            sources.append(f"tree/{origin}/{file.name}")
        if proof.top:
            top = ["--top", f"tutti::hls::{proof.top}", "--name", "dut"]
            self._run("lower", str(lower), f"tree/{proof.header}", *top, "-I", "tree", "-o", ".")
            self._add_lemmas()
            sources.append("dut.sv")
        macros = proof.limits | proof.macros
        script = ELABORATE.format(
            defines=" ".join(f"-D{name}={value}" for name, value in macros.items()),
            sources=" ".join(sources),
            top=proof.harness,
            cuts="\n".join(f"cutpoint dut_*/w:{wires}" for wires in proof.cuts),
        )
        (folder / "model.ys").write_text(script)
        self._run("yosys", "yosys", "-q", "model.ys")

    def check_assertions(self, seconds: int) -> Answer:
        return self._solve("assertions", ASSERTIONS, seconds)

    def reach_cover(self, seconds: int) -> Answer:
        return self._solve("cover", COVER, seconds)

    def write_trace(self, last_cycle: int) -> Path:
        """A waveform of the shortest way to break an assertion. trace.log names the assertion."""
        search = f"{ASSERTIONS}; strash; bmc3 -F {last_cycle + 1}; write_cex -a trace.aiw"
        self._run("trace", "yosys-abc", "-c", search)
        replay = "script model.ys; sim -clock clk -r trace.aiw -map model.map -vcd trace.vcd"
        self._run("trace", "yosys", "-q", "-p", replay)
        return self.folder / "trace.vcd"

    def _add_lemmas(self) -> None:
        design = self.folder / "dut.sv"
        text = design.read_text()
        for kernel in self.proof.lemmas:
            module = rf"^(module dut_{kernel} .*?)^endmodule"
            with_lemmas = rf'\1`include "tree/formal/lemmas/{kernel}.svh"\nendmodule'
            text = re.sub(module, with_lemmas, text, flags=re.M | re.S)
        design.write_text(text)

    def _solve(self, step: str, question: str, seconds: int) -> Answer:
        depth = self.proof.depth
        engine = f"pdr -T {seconds}" if depth is None else f"bmc3 -F {depth} -T {seconds}"
        script = f"{question}; {SIMPLIFY}; print_stats; {engine}"
        said = self._run(step, "yosys-abc", "-c", script)
        if failure := re.search(r"was asserted in frame (\d+)", said):
            return Answer(fails_in_cycle=int(failure[1]))
        return Answer(holds="Property proved" in said or f"asserted in {depth} frames" in said)

    def _run(self, step: str, *command: str) -> str:
        log = self.folder / f"{step}.log"
        with log.open("w") as file:
            done = subprocess.run(command, cwd=self.folder, stdout=file, stderr=file, check=False)
        if done.returncode != 0:
            raise ToolError(f"{command[0]} failed; see {log}")
        return log.read_text()
