"""Two things that spare clang-tidy the libraries' headers: a plugin, and precompiled headers."""

import hashlib
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

SUPPORT = Path(__file__).resolve().parent
STANDARD_HEADERS = """algorithm array atomic bit chrono cmath cstdint cstdio cstring deque
    filesystem fstream functional map memory mutex numeric optional random set span sstream
    stdexcept string thread unordered_map vector"""
# The flags that can change what those headers and Catch2's mean.
DIALECT_FLAG = re.compile(r"-(std=|O|f|m|pthread|D_|DNDEBUG|DCATCH)")
# A file that does this configures a library before it includes it.
CONFIGURES = re.compile(r"^#define (_|NDEBUG|CATCH)", re.MULTILINE)
# Precompiling takes about as long as it saves on this many files.
FEWEST_FILES = 3


def llvm_headers() -> str:
    return subprocess.check_output(["llvm-config-19", "--includedir"], text=True).strip()


def build_plugin(folder: Path) -> Path:
    """Kept until its source or clang-tidy changes."""
    source = SUPPORT / "tidy_scope.cpp"
    version = subprocess.check_output(["clang-tidy-19", "--version"])
    plugin = folder / f"tidy-{hashlib.sha256(source.read_bytes() + version).hexdigest()[:12]}.so"
    if not plugin.exists():
        unfinished = plugin.with_suffix(".part")
        flags = ["-std=c++17", "-shared", "-fPIC", f"-isystem{llvm_headers()}"]
        subprocess.run(["clang++-19", *flags, source, "-o", unfinished], check=True)
        unfinished.replace(plugin)
    return plugin


@dataclass(frozen=True)
class Dialect:
    """Files of one dialect can share a precompiled header."""

    flags: tuple[str, ...]
    has_catch: bool

    @staticmethod
    def of(command: str) -> "Dialect":
        flags = [word for word in shlex.split(command) if DIALECT_FLAG.match(word)]
        levels = [flag for flag in flags if flag.startswith("-O")]
        others = [flag for flag in flags if flag not in levels]
        return Dialect((*others, *levels[-1:]), "/include/tutti_catch" in command)

    def precompile(self, stem: Path) -> Path | None:
        """Nothing if clang refuses the flags: the files are then parsed whole."""
        lines = [f"#include <{header}>\n" for header in STANDARD_HEADERS.split()]
        if self.has_catch:
            lines.append((SUPPORT.parents[1] / "tests/support/catch.hpp").read_text())
        source, result = stem.with_suffix(".hpp"), stem.with_suffix(".pch")
        source.write_text("".join(lines))
        command = ["clang++-19", *self.flags, "-fpch-instantiate-templates", str(source)]
        done = subprocess.run([*command, "-o", result], capture_output=True, check=False)
        return result if done.returncode == 0 else None


def precompile(commands: Mapping[Path, str], folder: Path, pool: Executor) -> dict[Path, Path]:
    """The header to use, for each source file that gets one."""
    dialects = {
        file: Dialect.of(command)
        for file, command in commands.items()
        if not CONFIGURES.search(file.read_text())
    }
    headers = {
        dialect: pool.submit(dialect.precompile, folder / f"libraries-{number}")
        for number, (dialect, files) in enumerate(Counter(dialects.values()).items())
        if files >= FEWEST_FILES and "-std=c++20" in dialect.flags
    }
    return {
        file: header
        for file, dialect in dialects.items()
        if dialect in headers and (header := headers[dialect].result())
    }
