"""Writes a header of random kernels, and a top `Batch` that holds them all.

usage: random_kernels.py SEED COUNT HEADER
"""

import re
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

from random_expressions import FIELDS, Expressions, Scope

# Each may be used once in a cycle.
PRIMITIVES = ["take", "give", "ram_read", "ram_write", "table_set", "shift"]


class Generator(Expressions):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.names = (f"v{number}" for number in count())

    def block(self, scope: Scope, depth: int, primitives: list[str]) -> str:
        """The statements share out `primitives`; the arms of a branch each get them all."""
        shares: list[list[str]] = [[] for _ in range(self.random.randint(1, 3))]
        for primitive in primitives:
            self.pick(shares).append(primitive)
        text = ""
        for share in shares:
            if self.random.random() < 0.3:
                declaration, scope = self.declare(scope)
                text += declaration
            text += self.statement(scope, depth, share)
        if scope.exits and self.random.random() < 0.25:
            condition = f"{self.condition(scope, 0)} && {self.condition(scope, 0)}"
            text += f"if ({condition}) {self.pick(scope.exits)}\n{self.assign(scope)}"
        return f"{{\n{text}}}\n"

    def declare(self, scope: Scope) -> tuple[str, Scope]:
        name, kind = next(self.names), self.type()
        form = self.pick(["number", "array", "lambda"] + ["struct"] * 2 * bool(scope.structs))
        if form == "number":
            return f"{kind} {name}({self.cast(scope, 2)});\n", scope.plus(numbers=[name])
        if form == "array":
            size = self.random.randint(2, 6)
            text = f"{kind} {name}[{size}] = {{{kind}({self.number(scope, 1)})}};\n"
            return text, scope.plus(numbers=[f"{name}[{{{size}}}]"])
        if form == "lambda":
            body = self.number(scope.plus(readable=["a", "b"] * 3), 1)
            text = f"const auto {name} = [&](uint64_t a, int16_t b) {{ return +{body}; }};\n"
            return text, scope.plus(functions=[name])
        kind = self.pick(list(FIELDS))
        text = f"{kind}{self.pick(['', '&'])} {name} = {self.struct(scope, kind)};\n"
        return text, scope.plus(structs=[(kind, name)])

    def assign(self, scope: Scope) -> str:
        if scope.structs and self.random.random() < 0.25:
            kind = self.pick(list(FIELDS))
            source = self.struct(scope, kind)
            changed = f"alter({source}, {self.number(scope, 1)})"
            value = self.pick([source, source, changed, changed, f"{kind}{{}}"])
            return f"{self.struct(scope, kind)} = {value};\n"
        target = self.place(scope, 1)
        if self.random.random() < 0.3:
            return f"{target} {self.pick('+-^')}= uint64_t({self.number(scope, 1)});\n"
        return f"{target} = {self.number(scope, self.random.randint(1, 3))};\n"

    def statement(self, scope: Scope, depth: int, primitives: list[str]) -> str:
        form = self.pick(["plain", "if", "if", "switch", "loop"]) if depth > 0 else "plain"
        if form == "if":
            text = f"if ({self.condition(scope, 2)}) {self.block(scope, depth - 1, primitives)}"
            if primitives or self.random.random() < 0.5:
                text += f"else {self.block(scope, depth - 1, primitives)}"
            return text
        if form == "switch":
            return self.switch(scope, depth, primitives)
        text = self.loop(scope, depth) if form == "loop" else self.assign(scope)
        return text + "".join(self.use(scope, primitive) for primitive in primitives)

    def switch(self, scope: Scope, depth: int, primitives: list[str]) -> str:
        labels = [f"case {label}:" for label in self.random.sample(range(5), 4)]
        text = f"switch (uint32_t({self.number(scope, 1)}) & {self.pick('337')}) {{\n"
        text += f"{labels[0]} {self.block(scope, 0, [])}"  # Falls through.
        for label in [labels[1], labels[2] + labels[3], "default:"]:
            text += f"{label} {self.block(scope, depth - 2, primitives)}break;\n"
        return text + "}\n"

    def loop(self, scope: Scope, depth: int) -> str:
        name, bound = next(self.names), next(self.names)
        inner = scope.plus(readable=[name] * 3, exits=["break;", "continue;"] * 2)
        limit = self.pick(["2", "3", "4", f"UInt<2>(+{self.cast(scope, 0)})"])
        head = f"for (int {name} = 0, {bound} = {limit}; {name} < {bound}; ++{name})"
        return f"{head} {self.block(inner, depth - 2, [])}"

    def use(self, scope: Scope, primitive: str) -> str:
        item, number = self.struct(scope, "Item"), self.number(scope, 1)
        chosen = next(self.names)
        take = f"if (!in[{chosen}].empty()) {{ {item} = in[{chosen}].read();"
        give = f"if (!out[{chosen}].full()) out[{chosen}].write({item});"
        options = {
            "take": [
                f"const uint32_t {chosen} = {self.index(scope, 3, 1)}; {take} }}",
                f"for (int {chosen} = 0; {chosen} < kInputs; ++{chosen}) {take} break; }}",
                f"for (auto& {chosen} : in) if (!{chosen}.empty()) {item} = {chosen}.read();",
            ],
            "give": [
                f"const uint32_t {chosen} = {self.index(scope, 2, 1)}; {give}",
                f"for (int {chosen} = 0; {chosen} < kOutputs; ++{chosen}) {give}",
            ],
            "ram_read": [f"ram_.read(uint32_t({number}));"],
            "ram_write": [f"ram_.write(uint32_t({number}), {self.struct(scope, 'Medium')});"],
            "table_set": [f"table_.set(uint32_t({number}), {self.struct(scope, 'Small')});"],
            "shift": [
                f"pipeline_.shift({self.condition(scope, 0)}, {self.struct(scope, 'Medium')});"
            ],
        }
        return f"{{ {self.pick(options[primitive])} }}\n"

    def function(self, kind: str, name: str, functions: list[str]) -> str:
        """Returns a changed copy of a struct."""
        numbers = [f"x.{field}" for field in FIELDS[kind]] + ["y"]
        scope = Scope(numbers, ["kTable[{7}]"], functions=functions, exits=["return x;"])
        body = self.block(scope, 2, [])
        return f"static {kind} {name}({kind} x, uint64_t y) {{\n{body}return x;\n}}\n"

    def state(self) -> tuple[str, list[str]]:
        text, numbers = "", []
        for _ in range(5):
            name, kind, size = next(self.names) + "_", self.type(), self.pick([0, 0, 0, 3, 4])
            initial = f"{kind}({self.constant()})"
            text += (
                f"{kind} {name}[{size}] = {{{initial}}};\n"
                if size
                else f"{kind} {name} = {initial};\n"
            )
            numbers.append(f"{name}[{{{size}}}]" if size else name)
        return text, numbers

    def refresh(self, scope: Scope) -> str:
        """Left to itself, random state soon settles on a constant."""
        text = ""
        for bit in range(8):
            head = f"in[{self.random.randrange(3)}]"
            value = self.fill(f"{head}.peek().{self.pick(FIELDS['Item'])}", scope, 0)
            text += f"if (!{head}.empty() && {head}.peek().wide.bit({bit})) "
            text += f"{self.place(scope, 0)} = uint64_t({value}) + clock_.now() % 4;\n"
        return text

    def kernel(self, name: str) -> str:
        state, numbers = self.state()
        readable = ["kTable[{7}]", "ram_.data().wide", "ram_.data().bytes[{3}]", "in[{3}].empty()"]
        readable += ["table_.get({8}).number", "table_.get({8}).low", "out[{2}].full()", "staged"]
        readable += ["uint8_t(items_[{2}].colour)", "clock_.now()", "clock_.reached(300)"]
        readable += ["crc32c(items_[0].plain, items_[1].word)"] * (self.random.random() < 0.2)
        structs = [("Item", "items_[{2}]"), ("Small", "smalls_[{3}]"), ("Medium", "medium_")]
        scope = Scope(numbers, readable, structs, ["mix"], ["return;"])
        pure = Scope(["a", "b"], exits=["return a;"])
        table = ", ".join(f"int32_t({self.constant()})" for _ in range(7))
        # Parts of the state are seen in every cycle, and the rest only through their effects.
        probes = ", ".join(f"uint64_t({probe(scope, 0)})" for probe in [self.cast, self.place] * 4)
        return f"""namespace {name} {{
constexpr int32_t kTable[7] = {{{table}}};
static uint64_t mix(uint64_t a, int32_t b) {{\n{self.block(pure, 1, [])}return a ^ b;\n}}
{"".join(self.function(kind, "alter", ["mix"]) for kind in FIELDS)}
struct Staged {{
using In = Medium;
using Out = Medium;
static Out apply(const In& x) {{ return alter(alter(x, x.wide), 1); }}
}};
struct Random{name.title()} : Kernel<Random{name.title()}> {{
Stream<Item, {self.pick([2, 4, 128])}> in[kInputs];
Port<Item> out[kOutputs];
Port<Probe> probe;
void tick() {{
const uint64_t staged =
    pipeline_.valid() ? pipeline_.result().wide + pipeline_.result().bytes[1] : 0;
if (!probe.full()) probe.write({{{{{probes}}}}});
{self.refresh(scope)}{self.block(replace(scope, exits=[]), 1, PRIMITIVES[:1])}
{self.block(scope, 3, PRIMITIVES[1:])}}}
private:
{state}Item items_[2];
Small smalls_[3];
Medium medium_;
Ram<Medium, 4> ram_;
Table<Small, 8> table_;
Pipeline<Staged, {self.random.randint(1, 5)}> pipeline_;
Clock clock_;
}};
}}
"""


def header(seed: int, kernels: int) -> str:
    names = [f"k{index}" for index in range(kernels)]
    bodies = "".join(Generator(Random(f"{seed} {name}")).kernel(name) for name in names)
    # Nested casts in function style can read as declarations.
    bodies = re.sub(r"\b(u?int\d+_t|bool|UInt<\d+>)\(", r"static_cast<\1>(", bodies)
    members = "".join(f"{name}::Random{name.title()} {name}_;\n" for name in names)
    joins = "".join(f"join({name}_, {index});\n" for index, name in enumerate(names))
    return f"""// Generated by tests/lower/random_kernels.py with seed {seed}.
#pragma once
#include "tests/lower/item.hpp"
#pragma GCC system_header
namespace random_kernels {{
struct Probe {{ uint64_t values[8]; }};
{bodies}
struct Batch {{
Port<Item> in[{kernels}][kInputs];
Stream<Item> out[{kernels}][kOutputs];
Stream<Probe> probes[{kernels}];
{members}
template <class Inner> void join(Inner& kernel, int index) {{
for (int port = 0; port < kInputs; ++port) connect(in[index][port], kernel.in[port]);
for (int port = 0; port < kOutputs; ++port) connect(kernel.out[port], out[index][port]);
connect(kernel.probe, probes[index]);
}}
Batch() {{\n{joins}}}
}};
}}
"""


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(header(int(sys.argv[1]), int(sys.argv[2])))
