"""Plots as small SVG files: transparent, in colours that show on light and on dark pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

INK = "#7d8590"
BLUE, ORANGE, GREEN, PURPLE, RED = "#2f81f7", "#d97706", "#2da44e", "#a371f7", "#e5534b"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tutti",  # The same figures then give the same file.
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    **dict.fromkeys(
        ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK
    ),
}


@dataclass(frozen=True)
class Line:
    label: str
    values: Sequence[float]  # They may end before the plot's xs do.
    colour: str
    dashes: str = "-"


@dataclass(frozen=True)
class Plot:
    """Panels side by side, with the same axes and lines."""

    name: str
    title: str
    x_label: str
    xs: Sequence[int]
    x_text: Callable[[int], str]
    panels: dict[str, list[Line]]
    percent: bool = False  # Otherwise microseconds, on a logarithmic axis.

    def draw(self, docs: Path) -> str:
        """Writes the file, and returns the Markdown that shows it."""
        # Here, so that sections without a plot need no matplotlib.
        import matplotlib  # type: ignore[import-not-found]
        from matplotlib.figure import Figure  # type: ignore[import-not-found]

        with matplotlib.rc_context(STYLE):
            figure = Figure(figsize=(9, 3.3), layout="constrained")
            row = figure.subplots(1, len(self.panels), sharey=True)
            for axes, (title, lines) in zip(row, self.panels.items(), strict=True):
                self._draw_panel(axes, title, lines)
            row[0].set_ylabel("share of the limit" if self.percent else "simulated time (µs)")
            row[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
            path = docs / "figures" / f"{self.name}.svg"
            path.parent.mkdir(exist_ok=True)
            figure.savefig(path, transparent=True, metadata={"Date": None, "Creator": None})
        return f"![{self.title}](figures/{path.name})"

    def _draw_panel(self, axes: Any, title: str, lines: list[Line]) -> None:
        for index, line in enumerate(lines):
            axes.plot(
                self.xs[: len(line.values)],
                line.values,
                linestyle=line.dashes,
                marker="." if line.dashes == "-" else "",
                color=line.colour,
                label=line.label,
                zorder=len(lines) + 2 - index,  # The first on top, and all above the grid.
            )
        axes.set(title=title, xlabel=self.x_label, xscale="log")
        axes.set_xticks(self.xs, [self.x_text(x).replace(" ", "\n") for x in self.xs])
        if self.percent:
            axes.set_ylim(0, 1.02)
        else:
            axes.set_yscale("log")
            axes.yaxis.get_major_locator().set_params(subs=(1, 2, 5))
        axes.yaxis.set_major_formatter("{x:.0%}" if self.percent else "{x:,g}")
        axes.minorticks_off()
        axes.grid(axis="y", color=INK, alpha=0.25)
