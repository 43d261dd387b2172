"""Maps each module of a lowered design to UltraScale+ cells, and keeps the results by content."""

import hashlib
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Module = dict[str, Any]  # As in Yosys's JSON.

# Wide-mux and shift-register cells are left out, so that every level and every LUT is a plain one.
SYNTH = "synth_xilinx -family xcup -top {top} -flatten -noiopad -noclkbuf -nosrl -nowidelut"
# synth_xilinx with two changes. It leaves out `share`, which takes minutes. And ABC prices every
# LUT alike, as the budget does; otherwise it prefers chains of small ones.
SCRIPT = f"""
{SYNTH} -run :coarse
techmap -map +/cmp2lut.v -map +/cmp2lcu.v -D LUT_WIDTH=6
alumacc
opt
memory -nomap
opt_clean
{SYNTH} -run map_memory:map_luts
opt_expr -mux_undef -noclkinv
abc -lut 6
{SYNTH} -run map_luts:check
json -o {{result}} {{top}}
"""


class SynthesisError(Exception):
    pass


@dataclass(frozen=True)
class Synthesiser:
    yosys: str
    primitives: Path
    cache: Path

    def synthesise(self, design: Path, jobs: int) -> dict[str, Module]:
        """The modules of `design` by name. The last is the top, in which kernels are cells."""
        matches = re.finditer(r"^module (\w+) .*?^endmodule\n", design.read_text(), re.M | re.S)
        sources = {match[1]: match[0] for match in matches}
        if not sources:
            raise SynthesisError(f"{design} holds no module")
        *kernels, top = sources
        for kernel in kernels:
            pins = sources[kernel].partition(");\n")[0]
            sources[top] += f"(* blackbox *) {pins});\nendmodule\n"
        self.cache.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(jobs) as pool:
            largest_first = sorted(sources, key=lambda name: -len(sources[name]))
            results = {name: pool.submit(self._map, name, sources[name]) for name in largest_first}
            return {name: results[name].result() for name in sources}

    def _map(self, name: str, source: str) -> Module:
        used = [file for file in sorted(self.primitives.glob("*.sv")) if file.stem + " " in source]
        text = "".join(file.read_text() for file in used) + source
        version = subprocess.run([self.yosys, "-V"], check=True, capture_output=True, text=True)
        key = hashlib.sha256((version.stdout + SCRIPT + text).encode()).hexdigest()[:16]
        result = self.cache / f"{name}.{key}.json"
        if not result.exists():
            for stale in self.cache.glob(f"{name}.*.json"):
                stale.unlink()
            self._run(name, text).rename(result)
        module: Module = json.loads(result.read_text())["modules"][name]
        return module

    def _run(self, name: str, text: str) -> Path:
        print(f"Synthesising {name}", flush=True)
        (self.cache / f"{name}.v").write_text(text)
        script = f"read_verilog -defer -sv {name}.v" + SCRIPT.format(top=name, result=f"{name}.new")
        (self.cache / f"{name}.ys").write_text(script)
        command = [self.yosys, "-q", "-l", f"{name}.log", f"{name}.ys"]
        if subprocess.run(command, cwd=self.cache, capture_output=True, check=False).returncode:
            raise SynthesisError(f"Yosys failed on {name}; see {self.cache / name}.log")
        return self.cache / f"{name}.new"
