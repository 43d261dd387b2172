"""What tutti-lower refuses, what it writes, and the shape of its hardware."""

import re

from lowering import PRELUDE, LoweringTest, kernel

HERE = "// here"
RELAY = kernel("").replace("Top", "Relay")


def top(members: str, wiring: str) -> str:
    return f"{RELAY}\nstruct Top {{\n{members}\nTop() {{\n{wiring}\n}}\n}};"


PINS = "Port<uint32_t> in; Stream<uint32_t> out; Relay relay;"
WIRING = "connect(in, relay.in); connect(relay.out, out);"

# A part of the reason, and a design in which HERE marks the line to blame.
REFUSALS = [
    ("no fixed bound", kernel(f"while (x != 1) x = x * 5 + 1; {HERE}")),
    ("no fixed bound", kernel(f"for (uint32_t i = 0; i < in.peek(); ++i) x ^= i; {HERE}")),
    ("no fixed bound", kernel(f"for (uint8_t i = 0; i < 256; ++i) x ^= 1; {HERE}")),
    ("recursion", kernel("x = f(x);", f"int f(int n) {{ return n ? f(n - 1) + 1 : 0; }} {HERE}")),
    ("allocate", kernel(f"x = *new uint32_t(x); {HERE}")),
    ("virtual", kernel("", "Shape shape;", f"struct Shape {{ virtual void f() {{}} }}; {HERE}")),
    ("virtual", kernel("Shape shape;", "", f"struct Shape {{ virtual void f() {{}} }}; {HERE}")),
    (
        "by address",
        kernel(
            f"auto g = f; x = g(x) + (x ? g : nullptr)(x); {HERE}", "", "int f(int n) { return n; }"
        ),
    ),
    ("calls 'elsewhere(int)'", kernel(f"x = elsewhere(x); {HERE}", "", "int elsewhere(int);")),
    ("floating point", kernel(f"x = x * 0.5; {HERE}")),
    ("'gain' is floating point", kernel("", f"float gain = 1; {HERE}")),
    ("division by a variable", kernel(f"x = 1000 / x; {HERE}")),
    ("division by a variable", kernel(f"x = 1000 % x; {HERE}")),
    ("'total' is a global variable", kernel(f"total += x; {HERE}", "", "uint32_t total;")),
    ("is a global variable", kernel(f"static uint32_t total; x = total += x; {HERE}")),
    ("'last' is a pointer", kernel("", f"uint32_t* last = nullptr; {HERE}")),
    (
        "'text' is a pointer",
        kernel("", "Port<Note> notes;", f"struct Note {{ char* text; }}; {HERE}"),
    ),
    ("union", kernel("", f"union {{ int a = 0; char b; }} either; {HERE}")),
    ("bit-field", kernel("", f"uint32_t flags : 3; {HERE}")),
    ("'count' has no initial value", kernel("x += ++count;", f"uint32_t count; {HERE}")),
    ("size must be a constant", kernel(f"uint32_t list[x]; x = list[0]; {HERE}")),
    ("size of a copy", kernel(f"uint32_t y = 0; __builtin_memcpy(&x, &y, x & 3); {HERE}")),
    ("address has no value", kernel(f"x = reinterpret_cast<uintptr_t>(&x); {HERE}")),
    ("cannot become a pointer", kernel(f"x = *reinterpret_cast<int*>(uintptr_t{{x}}); {HERE}")),
    ("assembly", kernel(f'asm(""); {HERE}')),
    ("builtin 'llvm.readcyclecounter'", kernel(f"x = __builtin_readcyclecounter(); {HERE}")),
    ("kernel inside a kernel", kernel("", f"Relay inner; {HERE}", RELAY)),
    ("must be inside a kernel", top(f"{PINS}\nRam<int, 2> ram; {HERE}", WIRING)),
    ("'spare' is not connected", top(f"{PINS}\nPort<int> spare; {HERE}", WIRING)),
    ("'relay.in' is not connected", top("Relay relay;", "").replace(" in;", f" in; {HERE}")),
    ("Port twice", top(f"{PINS} Relay b;", f"{WIRING}\nconnect(in, b.in); {HERE}")),
    ("Stream twice", top(f"{PINS} Relay b;", f"{WIRING}\nconnect(b.out, out); {HERE}")),
    ("undeclared identifier", kernel(f"x = y; {HERE}")),
]


class Refusals(LoweringTest):
    def test_each_gives_file_line_and_reason(self) -> None:
        for reason, source in REFUSALS:
            with self.subTest(reason):
                line = (PRELUDE + source).partition(HERE)[0].count("\n") + 1
                result = self.lower(source)
                self.assertEqual(result.returncode, 2, result.stderr)
                where = re.escape(f"{self.header}:{line}:")
                self.assertRegex(result.stderr, f"{where}.*error: .*{re.escape(reason)}")
                self.assertFalse(self.verilog.exists())

    def test_a_bad_command_line_gets_one_line(self) -> None:
        self.header.write_text("")
        whole = [self.header, "--top", "Top", "-o", self.folder]
        for reason, words in [
            ("give one header", []),
            ("no such file", [self.folder / "absent.hpp"]),
            ("unknown option --fast", [*whole, "--fast"]),
            ("--name needs a value", [*whole, "--name"]),
            ("are required", whole),
            ("--name takes", [*whole, "--name", "../up"]),
        ]:
            with self.subTest(reason):
                result = self.command(*words)
                self.assertEqual((result.returncode, result.stderr.count("\n")), (2, 1))
                self.assertIn(reason, result.stderr)


class Files(LoweringTest):
    def test_only_files_that_change_are_written(self) -> None:
        def times() -> dict[str, int]:
            return {file.suffix: file.stat().st_mtime_ns for file in self.folder.glob("top.*")}

        self.verilog_of(kernel("x += 1;"))
        first = times()
        self.verilog_of(kernel("/* A comment. */\n x += 1;"))
        self.assertEqual(times(), first)
        self.verilog_of(kernel("x += 2;"))
        self.assertEqual([kind for kind, time in times().items() if time != first[kind]], [".sv"])

    def test_the_depfile_names_every_header(self) -> None:
        self.verilog_of(kernel(""))
        target, _, headers = (self.folder / "top.d").read_text().partition(":")
        self.assertEqual(target, str(self.verilog).replace(" ", "\\ "))
        for name in ("design.hpp", "kernel.hpp", "lowered.hpp", "uint.hpp"):
            self.assertIn(name, headers)


class Hardware(LoweringTest):
    def registers(self, source: str) -> dict[str, int]:
        found = re.findall(r"logic (?:\[(\d+):0\] )?(\w+)_q = ", self.verilog_of(source))
        return {name: int(top_bit or 0) + 1 for top_bit, name in found}

    def test_state_is_as_wide_as_its_type(self) -> None:
        members = "bool odd = false; UInt<5> count_; Mode mode = Mode::kA; int16_t last[2] = {};"
        body = """const uint32_t seen = odd + count_ + uint32_t(mode) + last[x & 1];
            odd = x & 1; count_ = x; mode = Mode(x & 3); last[x >> 31] = x; x = seen;"""
        registers = self.registers(kernel(body, members, "enum class Mode { kA, kB, kC, kD };"))
        self.assertEqual(registers, {"odd": 1, "count": 5, "mode": 2, "last_0": 16, "last_1": 16})

    def test_state_that_cannot_be_seen_or_cannot_change_is_dropped(self) -> None:
        members = "uint32_t unread = 0, fixed = 7, total = 0; Clock clock;"
        body = "unread += x; total += x; x = (total & 0xFF) + fixed;"
        self.assertEqual(self.registers(kernel(body, members)), {"total": 8})

    def test_a_word_has_one_enable_and_no_reset(self) -> None:
        members = "Stream<Word<512>> words; Port<Word<512>> copies; Word<512> held;"
        body = "copies.write(held); if (!words.empty()) held = words.read();"
        (block,) = re.findall(r"always_ff.*?\n  end", self.verilog_of(kernel(body, members)), re.S)
        self.assertEqual((block.count("if ("), block.count("<="), block.count("?")), (1, 8, 0))

    def test_gets_with_one_index_share_a_read_port(self) -> None:
        body = "t.set(x, x); x = t.get(x >> 4) + (x > 9 ? t.get(x >> 4 & 15) : t.get(x >> 8));"
        verilog = self.verilog_of(kernel(body, "Table<uint32_t, 16> t;"))
        self.assertEqual(verilog.count("tutti_table "), 2)

    def test_kernels_share_a_module_unless_their_reset_values_differ(self) -> None:
        source = top(
            "Port<uint32_t> in[3]; Stream<uint32_t> out[3]; Relay relays[3];",
            """relays[2].step = 5;
            for (int i = 0; i < 3; ++i) {
              connect(in[i], relays[i].in);
              connect(relays[i].out, out[i]);
            }""",
        ).replace("out.write(x);\n  }", "out.write(x + step);\n  }\n  uint32_t step = 3;")
        verilog = self.verilog_of(source)
        instances = re.findall(r"^  (\w+) u_relays_\d", verilog, re.M)
        self.assertEqual(instances, ["top_relay", "top_relay", "top_relay_2"])
        self.assertEqual(re.findall(r"\+ 32'd(\d)", verilog), ["3", "5"])

    def test_keywords_and_empty_items_are_usable(self) -> None:
        before = "struct Token {}; struct Odd { bool valid = 0, ready = 0, match = 0, wire = 0; };"
        members = "Stream<Token> input; Port<Odd> first; bool logic = false;"
        body = "if (!input.empty()) { input.read(); first.write({logic = !logic}); }"
        self.assertIn("first_data_valid", self.verilog_of(kernel(body, members, before)))
