"""The figures, and their forms as Markdown and JSON."""

import dataclasses
import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Target:
    """A bound on a ratio."""

    bound: float
    at_most: bool = False

    def is_met(self, ratio: float) -> bool:
        return ratio <= self.bound if self.at_most else ratio >= self.bound


@dataclass
class Line:
    name: str
    threads: int | None = None
    #: Wall time of stepping for each simulated second, unless its case `is_once` [s].
    cost: float | None = None
    #: By the headings of ERRORS.
    errors: dict[str, float] = field(default_factory=dict)
    ratio: float | None = None
    target: Target | None = None
    #: Why it has no figures, if it has none.
    failure: str = ""
    #: Which curve of the plot it is on, and whether it is that solver's usual setting.
    series: str = ""
    is_default: bool = False


@dataclass
class Case:
    title: str
    lines: list[Line]
    #: How it was measured, and what its ratio is.
    note: str = ""
    #: Whether its times are for doing something once.
    is_once: bool = False


#: For each kind of figure in the error column: its place in a cell, and the factor from SI to that unit.
ERRORS = {
    "mean_stretch": ("mean {}%", 100),
    "bounce": ("bounce {}%", 100),
    "strain_p99": ("strain {}%", 100),
    "strain_max": ("greatest strain {}%", 100),
    "hem_miss": ("hem {} cm", 100),
    "stretch": ("stretch {}%", 100),
    "sunk": ("sunk {} mm", 1000),
    "load": ("load {}%", 100),
    "moved": ("moved {} mm", 1000),
    "slide": ("slide {}%", 100),
    "apart": ("apart {} mm", 1000),
    "worst": ("worst {} s", 1),
    "memory": ("memory {} MB", 1e-6),
    "crossings": ("{} crossings", 1),
}


def figure(value: float, digits: int = 3) -> str:
    """To so many significant digits, with no exponent for large numbers."""
    return f"{value:,.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}"


def _cells(line: Line, judge: bool) -> list[str]:
    errors = [ERRORS[kind][0].format(figure(ERRORS[kind][1] * size, 2)) for kind, size in line.errors.items()]
    target = ""
    if line.target:
        target = f"{'≤' if line.target.at_most else '≥'} {line.target.bound:g}"
        if judge and line.ratio is not None:
            target += ", met" if line.target.is_met(line.ratio) else ", **missed**"
    return [
        line.name,
        "" if line.threads is None else str(line.threads),
        "" if line.cost is None else f"{figure(line.cost)} s",
        f"No figures: {line.failure}" if line.failure else ", ".join(errors),
        "" if line.ratio is None else figure(line.ratio),
        target,
    ]


@dataclass
class Results:
    hardware: str
    quick: bool
    #: Of the solvers that ran.
    versions: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)

    def as_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=2, allow_nan=False) + "\n"

    def _table(self, is_once: bool) -> str:
        time = "Time" if is_once else "Time for a simulated second"
        head = ["Case", "Run", "Threads", time, "Error", "Ratio", "Target"]
        rows = [
            ["" if index else case.title, *_cells(line, judge=not self.quick)]
            for case in self.cases
            if case.is_once == is_once
            for index, line in enumerate(case.lines)
        ]
        return "\n".join(
            "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
            for row in ([head, ["---"] * len(head), *rows] if rows else [])
        )

    def as_markdown(self) -> str:
        solvers = "; ".join(f"{name} {version}" for name, version in self.versions.items())
        notes = [f"- **{case.title}.** {case.note}" for case in self.cases if case.note]
        tables = self._table(is_once=False), self._table(is_once=True)
        parts = [f"{self.hardware}. {solvers}.", *self.remarks, *tables, "\n".join(notes)]
        return "\n\n".join(part for part in parts if part) + "\n"
