"""Error against cost, from the lines of the released strip."""

import io
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from PIL import Image

from .results import Case

PANELS = {"mean_stretch": "Error of the mean elongation, %", "bounce": "RMS error of the bounce, %"}
#: Colour and marker. Both tell the curves apart, for readers who see few colours.
STYLES = {
    "Muslin VBD": ("#0072b2", "o"),
    "Muslin PD": ("#009e73", "s"),
    "Newton VBD": ("#d55e00", "^"),
    "Newton Style3D": ("#e69f00", "v"),
    "MuJoCo flex": ("#cc79a7", "D"),
}


def front(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The points of cost and error that no cheaper one beats."""
    kept: list[tuple[float, float]] = []
    for point in sorted(points):
        if not kept or point[1] < kept[-1][1]:
            kept.append(point)
    return kept


def draw(case: Case, path: Path) -> None:
    figure = Figure(figsize=(10, 4.6), dpi=110, layout="constrained")
    figure.suptitle(f"{case.title}, against the wave equation. Rings mark the usual settings.", fontsize=11)
    for axes, (kind, label) in zip(figure.subplots(1, len(PANELS)), PANELS.items(), strict=True):
        for series, (colour, marker) in STYLES.items():
            lines = [line for line in case.lines if line.series == series and line.cost is not None]
            points = [(line.cost or 0, 100 * line.errors[kind]) for line in lines]
            if not points:
                continue
            axes.plot(*zip(*front(points), strict=True), color=colour, linewidth=1)
            axes.plot(*zip(*points, strict=True), marker, color=colour, markersize=5, label=series)
            for line, point in zip(lines, points, strict=True):
                if line.is_default:
                    axes.plot(*point, "o", color=colour, fillstyle="none", markersize=14)
        axes.set(
            xscale="log", yscale="log", xlabel="Seconds for a simulated second, one thread", ylabel=label
        )
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axis.set_minor_formatter(FuncFormatter(lambda value, _: ""))
        axes.grid(color="0.9")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    full_colour = io.BytesIO()
    figure.savefig(full_colour, format="png")
    Image.open(full_colour).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
