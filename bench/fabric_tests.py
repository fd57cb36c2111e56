#!/usr/bin/env python3
"""Run the fabric tests with each solver, plot them against theory, and print the errors.

    python3 -m venv build/plots && build/plots/bin/pip install numpy scipy matplotlib
    build/plots/bin/python bench/fabric_tests.py

docs/reference/fabric-tests.md describes the tests. Exit status: 0 plotted; 1 a run failed; 2 bad arguments.
"""

# The linters do not install SciPy or matplotlib.
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import j0, jn_zeros

Array = NDArray[np.floating[Any]]

ROOT = Path(__file__).resolve().parent.parent
GRAVITY = 9.81
DENSITY = 0.2
WEIGHT = DENSITY * GRAVITY  # N/m^2
LENGTH = 0.5  # m, of a hanging strip
OVERHANG = 0.1  # m, of the cantilever
WARP, WEFT, SHEAR = 1000, 300, 40  # N/m, in the grain test
SOFT, SPRINGY = 10, 100  # N/m, in the strain limit and damping tests
BESSEL_ZERO = float(jn_zeros(0, 1)[0])
BOUNCE_RATE = np.pi / 2 * np.sqrt(SPRINGY / DENSITY) / LENGTH  # rad/s
MARKERS: dict[str, dict[str, Any]] = {
    "vbd": {"label": "VBD", "marker": "o", "color": "#1f6fb2", "markersize": 9, "fillstyle": "none"},
    "pd": {"label": "PD", "marker": "x", "color": "#d1495b", "markersize": 6},
}


class Strip:
    """Rows of equilateral triangles, four wide. Every other row is shifted, and has a vertex more."""

    def __init__(self, length: float, rows: int = 26) -> None:
        self.spacing = length / (rows - 1)
        plain, shifted = np.arange(5.0), np.clip(np.arange(6) - 0.5, 0, 4)
        columns = [shifted if row % 2 else plain for row in range(rows)]
        self.row = np.repeat(np.arange(rows), [len(row) for row in columns])
        self.across = np.concatenate(columns) * self.spacing * 2 / np.sqrt(3)
        self.along = self.row * self.spacing
        self.tip = self.row == rows - 1
        triangles: list[Any] = []
        for row in range(rows - 1):
            five, six = (np.flatnonzero(self.row == r) for r in sorted((row, row + 1), key=lambda r: r % 2))
            triangles += zip(five, six[:-1], six[1:], strict=True)
            triangles += zip(five[1:], five[:-1], six[1:-1], strict=True)
        self.triangles = np.array(triangles)

    def obj(self, tilt: float, grain: float) -> str:
        """The strip swung out towards +X by `tilt` from hanging, and cut at `grain` to the warp [rad]."""
        flat = (self.across + 1j * self.along) * np.exp(1j * grain)
        points = zip(self.along * np.sin(tilt), self.across, -self.along * np.cos(tilt), strict=True)
        lines = [f"v {x} {y} {z}" for x, y, z in points] + [f"vt {uv.real} {uv.imag}" for uv in flat]
        lines += ["f " + " ".join(f"{i}/{i}" for i in corners) for corners in self.triangles + 1]
        return "\n".join(lines)

    def share_of(self, mode: Array, motion: Array) -> Array:
        """How much of a mode's shape there is in each frame of the vertices' motion."""
        weights = np.bincount(self.triangles.ravel()) * mode
        return np.asarray(motion @ weights)


@dataclass(frozen=True)
class Runner:
    command: Path
    solver: str

    def run(self, obj: str, pinned: NDArray[np.bool_], fabric: dict[str, Any], **scene: object) -> Array:
        """Positions in each frame. The scene's keys are given by name."""
        cloth = {
            "mesh": "strip.obj",
            "pattern_unit": "m",
            "fabric": {"density": DENSITY, "stretch": 1000, "bend": 1e-6, "damping": 0, **fabric},
            "pins": [{"vertices": np.flatnonzero(pinned).tolist()}],
        }
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "strip.obj").write_text(obj)
            (folder / "scene.json").write_text(
                json.dumps({"air": {"density": 0}, "cloths": [cloth], **scene})
            )
            options = ["--out", "run", "--solver", self.solver, "--backend", "cpu", "--threads", "1"]
            arguments = [str(self.command), "run", "scene.json", *options]
            if subprocess.run(arguments, cwd=folder, stdout=subprocess.DEVNULL).returncode != 0:
                sys.exit(f"muslin run --solver {self.solver} failed for the fabric {fabric}")
            return np.asarray(np.load(folder / "run/positions.npy"), dtype=float)


def elongation_mm(runner: Runner, fabric: dict[str, Any], grain: float = 0, rows: int = 26) -> float:
    strip = Strip(LENGTH, rows)
    air = {"density": 0, "damping": 15}
    frames = runner.run(strip.obj(0, grain), strip.row == 0, fabric, duration=1.5, air=air)
    return float(1e3 * (frames[0] - frames[-1])[strip.tip, 2].mean())


def hookes_elongation_mm(stiffness: float) -> float:
    return 1e3 * WEIGHT * LENGTH**2 / (2 * stiffness)


def off_grain_stiffness(degrees: float) -> float:
    c, s = np.cos(np.radians(degrees)) ** 2, np.sin(np.radians(degrees)) ** 2
    return float(1 / (c * c / WARP + s * s / WEFT + c * s / SHEAR))


def limited_elongation_mm(percent: float) -> float:
    """Strain grows linearly from the bottom up, until it meets the limit."""
    at_top = WEIGHT * LENGTH / SOFT
    reached = min(percent / 100, at_top)
    return 1e3 * LENGTH * reached * (1 - reached / (2 * at_top))


def cantilever_degrees(runner: Runner, load: float) -> float:
    """Two rows are pinned, and the table's edge is taken to lie halfway between them."""
    rows = 16
    strip = Strip(OVERHANG * (rows - 1) / (rows - 1.5), rows)
    fabric = {"bend": WEIGHT * OVERHANG**3 / load}
    air = {"density": 0, "damping": 20}
    frames = runner.run(strip.obj(np.pi / 2, 0), strip.row < 2, fabric, duration=1.5, air=air)
    x, _, z = frames[-1, strip.tip].mean(axis=0)
    return float(np.degrees(np.arctan2(-z, x - strip.spacing / 2)))


def elastica_degrees(load: float) -> float:
    """Shoots from the free tip for the slope there that leaves the strip level at the clamp."""

    def rates(s: float, state: Array) -> list[float]:
        return [state[1], -load * s * np.cos(state[0]), np.cos(state[0]), np.sin(state[0])]

    def at_clamp(tip_slope: float) -> Array:
        return np.asarray(solve_ivp(rates, (0, 1), [tip_slope, 0, 0, 0], rtol=1e-8, atol=1e-10).y[:, -1])

    # Heavy strips have looped solutions too, at smaller slopes, so the search comes down from the vertical.
    low = np.pi / 2
    while at_clamp(low)[0] > 0:
        low -= 0.05
    _, _, reach, droop = at_clamp(brentq(lambda slope: at_clamp(slope)[0], low, low + 0.05))
    return float(np.degrees(np.arctan2(droop, reach)))


def chain_period(length: float) -> float:
    return float(4 * np.pi / BESSEL_ZERO * np.sqrt(length / GRAVITY))


def swing_period(runner: Runner, length: float) -> float:
    strip, fps = Strip(length), 100
    obj = strip.obj(np.radians(3), 0)
    frames = runner.run(obj, strip.row == 0, {"bend": 1e-8}, duration=2 * chain_period(length), fps=fps)
    shape = j0(BESSEL_ZERO * np.sqrt(np.clip(1 - strip.along / length, 0, 1)))
    sway = strip.share_of(shape, frames[:, :, 0])
    before = np.flatnonzero(np.diff(np.sign(sway)))
    crossings = before - sway[before] / np.diff(sway)[before]
    return float(2 * np.diff(crossings).mean() / fps)


def damping_ratio(runner: Runner, milliseconds: float) -> float:
    """From how much less the second bounce is than the first, each measured from its start to its peak."""
    strip, per_period = Strip(LENGTH), 200
    period = 2 * np.pi / BOUNCE_RATE
    fabric = {"stretch": SPRINGY, "damping": milliseconds / 1e3}
    timing = {"duration": 2 * period, "fps": per_period / period, "solver": {"substep": 1e-4}}
    frames = runner.run(strip.obj(0, 0), strip.row == 0, fabric, **timing)
    sag = strip.share_of(np.sin(np.pi / 2 * strip.along / LENGTH), (frames[0] - frames)[:, :, 2])
    first_peak = sag.max()
    trough = sag[per_period // 2 :].min()
    second_peak = sag[per_period:].max()
    decrement = np.log(first_peak / (second_peak - trough))
    return float(decrement / np.hypot(2 * np.pi, decrement))


@dataclass(frozen=True)
class Test:
    name: str
    x_label: str
    y_label: str
    inputs: list[float]
    theory: Callable[[float], float]
    simulate: Callable[[Runner, float], float]
    log_axes: str = ""
    onset: float = 1  # the effect sets in gradually, from this share of the input


TESTS = [
    Test(
        "stretch",
        "Stretch stiffness (N/m)",
        "Elongation (mm)",
        [30, 100, 300, 1000, 3000, 10000],
        hookes_elongation_mm,
        lambda runner, stiffness: elongation_mm(runner, {"stretch": stiffness}),
        log_axes="xy",
    ),
    Test(
        "grain",
        "Angle between the strip and the warp (°)",
        "Elongation (mm)",
        [0, 15, 30, 45, 60, 75, 90],
        lambda degrees: hookes_elongation_mm(off_grain_stiffness(degrees)),
        lambda runner, degrees: elongation_mm(
            runner, {"stretch": [WARP, WEFT], "shear": SHEAR}, np.radians(degrees), rows=51
        ),
    ),
    Test(
        "strain-limit",
        "Strain limit (%)",
        "Elongation (mm)",
        [1, 2, 4, 6, 8, 11, 14],
        limited_elongation_mm,
        lambda runner, percent: elongation_mm(runner, {"stretch": SOFT, "strain_limit": percent / 100}),
        onset=0.75,
    ),
    Test(
        "cantilever",
        "Load: density · g · length³ / bend",
        "Dip of the line to the tip (°)",
        [1, 2, 4, 8, 16, 32, 64],
        elastica_degrees,
        cantilever_degrees,
        log_axes="x",
    ),
    Test("swing", "Length (m)", "Period (s)", [0.2, 0.4, 0.6, 0.8, 1.0], chain_period, swing_period),
    Test(
        "damping",
        "Damping time (ms)",
        "Damping ratio",
        [1, 2, 3, 4, 5],
        lambda milliseconds: milliseconds / 1e3 * BOUNCE_RATE / 2,
        damping_ratio,
    ),
]


def plot(test: Test, results: dict[str, list[float]], path: Path) -> None:
    figure = Figure(figsize=(5.2, 3.2), layout="constrained")
    axes = figure.add_subplot(xlabel=test.x_label, ylabel=test.y_label)
    spread = np.geomspace if "x" in test.log_axes else np.linspace
    inputs = spread(test.inputs[0], test.inputs[-1], 60)
    curve = [test.theory(x) for x in inputs]
    axes.plot(inputs, curve, color="0.3", linewidth=1, label="Theory")
    if test.onset < 1:
        earliest = [test.theory(test.onset * x) for x in inputs]
        axes.fill_between(inputs, earliest, curve, color="0.88", label=f"From {test.onset:.0%} of the limit")
    for solver, values in results.items():
        axes.plot(test.inputs, values, linestyle="none", markeredgewidth=1.4, **MARKERS[solver])
    if "x" in test.log_axes:
        axes.set_xscale("log")
    if "y" in test.log_axes:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.set_ylim(0, 1.15 * max(curve))
    axes.set_xticks(test.inputs, [f"{x:g}" for x in test.inputs])
    axes.minorticks_off()
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    names = [test.name for test in TESTS]
    parser.add_argument("--muslin", type=Path, default=ROOT / "build/muslin", help="default: build/muslin")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/images", help="default: docs/images")
    parser.add_argument("--solvers", nargs="+", choices=list(MARKERS), default=list(MARKERS))
    parser.add_argument("--tests", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()
    if not arguments.muslin.is_file():
        parser.error(f"{arguments.muslin} does not exist: build it, or give --muslin")
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"--out: {error}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    runners = [Runner(arguments.muslin.resolve(), solver) for solver in arguments.solvers]
    for test in TESTS:
        if test.name not in arguments.tests:
            continue
        results = {runner.solver: [test.simulate(runner, x) for x in test.inputs] for runner in runners}
        plot(test, results, arguments.out / f"fabric-{test.name}.png")
        expected = np.array([test.theory(x) for x in test.inputs])
        for solver, values in results.items():
            errors = 100 * (values / expected - 1)
            print(
                f"{test.name:13} {solver:4} errors, %:", *(f"{error:+5.1f}" for error in errors), flush=True
            )


if __name__ == "__main__":
    main()
