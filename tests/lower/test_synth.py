"""The synth script, on lowered designs whose size and depth can be worked out."""

import json
import subprocess
import sys
from typing import Any

from lowering import ROOT, LoweringTest, kernel

ROUNDS = """struct Rounds {
  using In = uint32_t;
  using Out = uint32_t;
  static Out apply(const In& number) {
    uint32_t x = number;
    for (int round = 0; round < 16; ++round) x += x >> 7 | x << 25;
    return x;
  }
};"""


class Synth(LoweringTest):
    def synthesise(self, source: str, status: int = 0) -> tuple[dict[str, Any], str]:
        self.verilog_of(source)
        command = [sys.executable, "-B", "-m", "hw.synth", self.verilog, "-o", self.folder]
        result = subprocess.run(
            command, cwd=ROOT, capture_output=True, text=True, timeout=200, check=False
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return json.loads((self.folder / "summary.json").read_text()), result.stdout

    def test_memories_map_to_ram_and_results_are_kept(self) -> None:
        members = "Ram<uint32_t, 4096> ram; Stream<uint32_t, 1024> deep;"
        body = "ram.write(x, deep.read()); ram.read(x >> 12); x = ram.data();"
        summary, _ = self.synthesise(kernel(body, members))
        # A BRAM36 holds 1,024 cells of 32 bits.
        self.assertEqual(summary["card"]["bram36"], 4 + 1)
        self.assertGreater(summary["kernels"]["top"]["lut_ram"], 0)
        again, output = self.synthesise(kernel(body, members))
        self.assertEqual(again, summary)
        self.assertNotIn("Synthesising", output)

    def test_a_deep_path_is_named_and_a_pipeline_cuts_it(self) -> None:
        def rounds(stages: int) -> str:
            body = "rounds.shift(true, held); held = x; x = rounds.result();"
            return kernel(body, f"uint32_t held = 0; Pipeline<Rounds, {stages}> rounds;", ROUNDS)

        # An adder is one level of LUTs before its carry chain.
        whole, output = self.synthesise(rounds(1), status=1)
        self.assertEqual(whole["card"]["logic_depth"], 16)
        self.assertRegex(output, r"16 levels from kernel\.held_q\[\d+\] to kernel\.rounds_result")
        cut, _ = self.synthesise(rounds(4))
        self.assertEqual(cut["card"]["logic_depth"], 16 // 4)

    def test_yosys_reads_the_crc_as_verilator_does(self) -> None:
        # From RFC 3720, B.4: the bytes 0 to 31.
        data = int.from_bytes(bytes(range(32)), "little")
        script = f"""read_verilog -sv hw/primitives/tutti_crc32c.sv; chparam -set Bits 256; proc
            sat -set in_crc 32'hFFFFFFFF -set data 256'h{data:x} -prove out_crc \
            32'h{0x46DD794E ^ 0xFFFFFFFF:x} -verify"""
        command = ["yosys", "-q", "-p", script.replace("\n", "; ")]
        result = subprocess.run(
            command, cwd=ROOT, capture_output=True, text=True, timeout=200, check=False
        )
        self.assertEqual(result.returncode, 0, result.stderr)
