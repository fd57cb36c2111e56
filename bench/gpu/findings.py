"""A counted figure with its bound, and the stored figures that must not grow."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

BASELINE = Path(__file__).with_name("baseline.json")
SLACK = 1.03


@dataclass(frozen=True)
class Finding:
    name: str
    value: float
    most: float | None = None
    least: float | None = None
    recorded: bool = False  # its bound comes from the baseline

    @property
    def holds(self) -> bool:
        return (self.most is None or self.value <= self.most) and (
            self.least is None or self.value >= self.least
        )

    def __str__(self) -> str:
        limits = (("at least", self.least), ("at most", self.most))
        bound = " and ".join(f"{words} {limit:g}" for words, limit in limits if limit is not None)
        verdict = "MISSED" if not self.holds else "ok" if bound else ""
        return f"{verdict:6} {self.value:9.6g}  {self.name}" + (f" ({bound})" if bound else "")


def store_baseline(findings: list[Finding]) -> None:
    figures = {finding.name: round(finding.value, 2) for finding in findings if finding.recorded}
    BASELINE.write_text(json.dumps(figures, indent=2) + "\n")


def bound_by_baseline(findings: list[Finding]) -> list[Finding]:
    """A figure that was never stored is missed."""
    figures = json.loads(BASELINE.read_text())
    return [
        replace(finding, most=figures.get(finding.name, 0) * SLACK) if finding.recorded else finding
        for finding in findings
    ]
