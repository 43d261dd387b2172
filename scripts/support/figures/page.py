"""The page, whose generated sections lie between markers, and the forms that figures take in it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from .runs import KIB, MIB, Result, Run, Simulator


class Section(Protocol):
    def runs(self, simulator: Simulator) -> Iterable[Run]:
        """All that render() asks for."""

    def render(self, simulator: Simulator, docs: Path) -> str:
        """Its Markdown. Plots go into a folder in `docs`."""


class PageError(Exception):
    pass


class Page:
    def __init__(self, path: Path, sections: Iterable[str]) -> None:
        self._path = path
        for name in sections:
            self._split(name)

    def replace(self, name: str, body: str) -> None:
        before, after = self._split(name)
        self._path.write_text(f"{before}\n\n{body}\n\n{after}", encoding="utf-8")

    def _split(self, name: str) -> tuple[str, str]:
        text = self._path.read_text(encoding="utf-8")
        begin, end = f"<!-- figures: {name} -->", "<!-- end -->"
        found = re.search(f"{begin}((?:(?!<!-- figures).)*?){end}", text, re.DOTALL)
        if not found:
            raise PageError(f"{self._path} needs the lines {begin} and {end}")
        return text[: found.start(1)], text[found.end(1) :]


def table(head: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are set left, and the others right."""
    rule = "|" + "---|" * labels + "--:|" * (len(head) - labels)
    first, *rest = (f"| {' | '.join(row)} |" for row in (head, *rows))
    return "\n".join([first, rule, *rest])


def size_text(size: int) -> str:
    for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
        if size >= unit and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size} B"


def call_text(run: Run) -> str:
    return run.call if run.call == "barrier" else f"{size_text(run.size)} {run.call}"


def time_text(microseconds: float) -> str:
    return f"{microseconds:,.{2 if microseconds < 100 else 0}f}"


def with_share(result: Result) -> str:
    return f"{time_text(result.time)} ({result.share:.0%})"


def with_algorithm(result: Result) -> str:
    return f"{time_text(result.time)} `{result.algorithm}`"
