"""Random C++ integer expressions with no side effects and no undefined behaviour."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

BUILT_IN = [f"{sign}int{bits}_t" for sign in ("u", "") for bits in (8, 16, 32, 64)]
SMALL_FIELDS = ["low", "number", "flag"]
MEDIUM_FIELDS = ["wide", "bytes[{3}]"]
FIELDS = {
    "Small": SMALL_FIELDS,
    "Medium": MEDIUM_FIELDS,
    "Item": [
        *MEDIUM_FIELDS,
        "plain",
        "word.lane[{2}]",
        *(f"pair[{{2}}].{f}" for f in SMALL_FIELDS),
    ],
}


@dataclass(frozen=True)
class Scope:
    """What code may use. In a name, {n} stands for any index below n."""

    numbers: list[str] = field(default_factory=list)  # Assignable.
    readable: list[str] = field(default_factory=list)
    structs: list[tuple[str, str]] = field(default_factory=list)  # Type and name; assignable.
    functions: list[str] = field(default_factory=list)  # Of two numbers.
    exits: list[str] = field(default_factory=list)  # Such as "break;".

    def plus(self, **more: list) -> "Scope":
        return replace(self, **{key: getattr(self, key) + added for key, added in more.items()})


class Expressions:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.pick = random.choice

    def type(self) -> str:
        return self.pick(
            [*BUILT_IN, "bool", *(f"UInt<{self.random.randint(1, 64)}>" for _ in "1234")]
        )

    def constant(self) -> str:
        bits = self.pick([1, 2, 3, 4, 8, 16, 31, 32, 33, 63, 64])
        top = 1 << (bits - 1)
        return f"{self.pick([self.random.getrandbits(bits), top, 2 * top - 1, top - 1]):#x}ULL"

    def index(self, scope: Scope, count: int, depth: int) -> str:
        if depth < 0 or self.random.random() < 0.4:
            return str(self.random.randrange(count))
        kind = self.pick(["uint8_t", "UInt<3>", "uint32_t" if count in (2, 4, 8) else "UInt<5>"])
        return f"{kind}({self.number(scope, min(depth, 1) - 1)}) % {count}"

    def fill(self, name: str, scope: Scope, depth: int) -> str:
        head, brace, rest = name.partition("{")
        if not brace:
            return name
        count, _, tail = rest.partition("}")
        return head + self.index(scope, int(count), depth) + self.fill(tail, scope, depth)

    def place(self, scope: Scope, depth: int) -> str:
        if scope.structs and self.random.random() < 0.4:
            kind, name = self.pick(scope.structs)
            return self.fill(f"{name}.{self.pick(FIELDS[kind])}", scope, depth)
        return self.fill(self.pick(scope.numbers), scope, depth)

    def struct(self, scope: Scope, kind: str) -> str:
        """An lvalue. Every scope with structs has an Item."""
        within_item = {
            "Item": "{}",
            "Medium": "static_cast<Medium&>({})",
            "Small": "{}.pair[{{2}}]",
        }
        names = [name for each, name in scope.structs if each == kind]
        names += [within_item[kind].format(name) for each, name in scope.structs if each == "Item"]
        first, second = (self.fill(self.pick(names), scope, 1) for _ in "12")
        return self.pick([first, first, f"({self.condition(scope, 1)} ? {first} : {second})"])

    def condition(self, scope: Scope, depth: int) -> str:
        roll = self.random.random()
        if depth > 0 and roll < 0.3:
            first, second = (self.condition(scope, depth - 1) for _ in "12")
            return f"{self.pick(['', '!'])}({first} {self.pick(['&&', '||', '!='])} {second})"
        if roll < 0.6:
            return f"((uint64_t({self.number(scope, depth - 1)}) >> {self.pick('0012')} & 1) != 0)"
        relation = self.pick(["<", "<=", ">", ">=", "==", "!="])
        first, second = (self.cast(scope, depth - 1) for _ in "12")
        return f"({first} {relation} {self.pick([second, second, '0', '-1', '3', '16', '200'])})"

    def cast(self, scope: Scope, depth: int) -> str:
        return f"(+{self.type()}({self.number(scope, depth)}))"

    def number(self, scope: Scope, depth: int) -> str:
        if depth <= 0:
            roll = self.random.random()
            if roll < 0.12:
                return self.constant()
            if roll < 0.4 and scope.readable:
                return self.fill(self.pick(scope.readable), scope, depth)
            return self.place(scope, depth)
        forms: list[Callable[[Scope, int], str]] = [self.unsigned] * 4 + [self.signed] * 2
        forms += [self.shift, self.shift, self.divide, self.count, self.choose, self.choose]
        forms += [self.condition, self.cast, self.call, self.number]
        return self.pick(forms)(scope, depth - 1)

    def unsigned(self, scope: Scope, depth: int) -> str:
        kind = self.pick(["uint32_t", "uint64_t"])
        first, second = (
            f"{kind}({self.pick([self.cast, self.number])(scope, depth)})" for _ in "12"
        )
        return f"({self.pick(['', '', '', '~', '-'])}{first} {self.pick('++--*&|^')} {second})"

    def signed(self, scope: Scope, depth: int) -> str:
        wide, narrow = self.pick([("int32_t", "int16_t"), ("int64_t", "int32_t")])
        kinds = [narrow, "int8_t", "uint8_t", "UInt<3>", "bool"]
        first, second = (f"{wide}({self.pick(kinds)}({self.number(scope, depth)}))" for _ in "12")
        return f"({first} {self.pick('+-*&|^')} {second})"

    def shift(self, scope: Scope, depth: int) -> str:
        bits = self.pick([32, 64])
        sign, operator = self.pick([("u", "<<"), ("u", ">>"), ("", ">>")])
        mask = self.pick([1, 7, 24, bits - 1])
        amount = self.pick([f"(uint32_t({self.number(scope, depth)}) & {mask})"] * 2 + [str(mask)])
        return f"({sign}int{bits}_t({self.cast(scope, depth)}) {operator} {amount})"

    def divide(self, scope: Scope, depth: int) -> str:
        divisor = self.pick([1, 2, 3, 5, 7, 8, 10, 64, 1000, -2, -7])
        return f"({self.cast(scope, depth)} {self.pick('/%')} {divisor})"

    def count(self, scope: Scope, depth: int) -> str:
        value = f"uint64_t({self.cast(scope, depth)})"
        guard = f"1ULL << {self.random.randrange(64)}"
        return self.pick(
            [
                f"lowest_bit({value} | {guard})",
                f"leading_zeros({value} | {guard})",
                f"({value} == 0 ? 64 : lowest_bit({value}))",
                f"(uint32_t({value}) == 0 ? 32 : __builtin_clz(uint32_t({value})))",
                f"low_mask({value} & {self.pick([3, 31, 63, 127])})",
                f"__builtin_popcountll({value})",
                f"__builtin_bswap32(uint32_t({value}))",
            ]
        )

    def choose(self, scope: Scope, depth: int) -> str:
        first, second = (self.cast(scope, depth) for _ in "12")
        return f"({self.condition(scope, depth)} ? {first} : {second})"

    def call(self, scope: Scope, depth: int) -> str:
        if not scope.functions:
            return self.cast(scope, depth)
        first, second = (self.number(scope, depth) for _ in "12")
        return f"{self.pick(scope.functions)}({first}, {second})"
