"""Changes to a copy of the source tree: narrower limits for proofs, and planted faults."""

import re
from dataclasses import dataclass
from pathlib import Path


class StaleEditError(Exception):
    pass


@dataclass(frozen=True)
class Edit:
    """Replaces the one place in `file` that reads `old`, however that is wrapped and indented."""

    what: str
    file: str
    old: str
    new: str

    def edited(self, tree: Path) -> str:
        pattern = r"\s+".join(re.escape(word) for word in self.old.split())
        file = tree / self.file
        source = file.read_text() if file.is_file() else ""
        text, count = re.subn(pattern, lambda _: self.new, source)
        if count != 1:
            raise StaleEditError(f"{self.file} has `{self.old}` {count} times, and not once")
        return text

    def apply(self, tree: Path) -> None:
        (tree / self.file).write_text(self.edited(tree))


def constant_edit(tree: Path, name: str, value: int) -> Edit:
    """Gives another value to a constant that hls/ defines once."""
    definition = re.compile(rf"constexpr \w+ {name} =(\s[^;]+);")
    found = [
        (file, match)
        for file in (tree / "hls").rglob("*.hpp")
        for match in definition.finditer(file.read_text())
    ]
    if len(found) != 1:
        raise StaleEditError(f"hls/ defines {name} {len(found)} times, and not once")
    file, match = found[0]
    new = match[0].replace(f"={match[1]}", f"= {value}")
    return Edit(f"{name} = {value}", str(file.relative_to(tree)), match[0], new)
