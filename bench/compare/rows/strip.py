"""A strip that is let go under its own weight: the one scene whose exact motion is known for every solver."""

import numpy as np

from .. import scenes
from ..command import Scene, Timed
from ..jobs import Job, Reals
from ..measures import released_strip_elongation, rms
from ..peers import CannotRunError, Driver
from ..results import Case, Line
from ..suite import SOLVER_NAMES, Suite, announce, size_of

NEWTON_NAMES = {"vbd": "Newton VBD", "style3d": "Newton Style3D"}
NEWTON_RATE = 600
NEWTON_ITERATIONS = {"vbd": 8, "style3d": 4}
MUJOCO_ITERATIONS = 100
CELL = 0.015
MEANING = (
    "`mean` is the error of the strip's mean elongation, and `bounce` the RMS error of its elongation over "
    "time, both against the wave equation and as shares of the mean."
)

#: Besides the defaults.
MUSLIN_SETTINGS: dict[str, list[Scene]] = {
    "vbd": [
        {"fixed_substep": 1 / 600, "iterations": 8},
        {"fixed_substep": 1 / 600},
        {"fixed_substep": 1 / 4800},
        {"fixed_substep": 1 / 9600},
    ],
    "pd": [
        {"fixed_substep": 1 / 200},
        {"fixed_substep": 1 / 600, "iterations": 4, "linear_iterations": 10},
        {"tolerance": 2},
        {"tolerance": 0.05},
        {"fixed_substep": 1 / 2400},
        {"fixed_substep": 1 / 9600},
    ],
}
#: Method, substeps in a second and iterations.
NEWTON_SETTINGS = [
    ("vbd", 600, 8),
    ("vbd", 600, 24),
    ("vbd", 1200, 4),
    ("vbd", 2400, 4),
    ("style3d", 200, 4),
    ("style3d", 600, 1),
    ("style3d", 600, 4),
    ("style3d", 2400, 1),
]
MUJOCO_RATES = [100, 500, 2000, 8000]


def errors(strip: Timed, positions: Reals) -> dict[str, float]:
    """Of any solver's frames of the scene that `strip` ran."""
    heights = strip.problem.positions[:, 1]
    end = heights < heights.min() + 1e-5
    elongation = (heights[end] - positions[:, end, 1]).mean(axis=1)
    exact = released_strip_elongation(strip.problem.fabric, float(np.ptp(heights)), strip.run.times)
    mean = float(exact[1:].mean())
    difference = (elongation - exact)[1:] / mean
    return {"mean_stretch": abs(float(difference.mean())), "bounce": rms(difference)}


def job(strip: Timed, method: str, rate: int, iterations: int) -> Job:
    window = strip.window(0, 1 / scenes.STRIP_FPS, len(strip.run.times) - 1)
    return Job(strip.problem, [window], 1 / rate, method, iterations)


def _describe(setting: Scene) -> str:
    words = [
        f"1/{1 / value:.0f} s" if key == "fixed_substep" else f"{key.replace('_', ' ')} {value:g}"
        for key, value in setting.items()
    ]
    return ", ".join(words) or "default"


def _peer_lines(driver: Driver, strip: Timed, jobs: list[Job], lines: list[Line]) -> list[Line]:
    announce(f"  {driver.name}")
    try:
        answers = driver.run(jobs)
    except CannotRunError as error:
        return [Line(driver.name, failure=str(error))]
    for line, (track,) in zip(lines, answers, strict=True):
        line.failure = track.failure
        if not track.failure:
            line.cost, line.errors = track.cost, errors(strip, track.positions)
    return lines


def sweep(suite: Suite) -> list[Case]:
    fabric = suite.command.fabric({"cloths": [{"fabric": scenes.SHIRT_FABRIC}]})
    lines = []
    for method, settings in MUSLIN_SETTINGS.items():
        series = SOLVER_NAMES[method]
        announce(f"  {series}")
        for setting in [{}, *settings[: 1 if suite.quick else None]]:
            scene = scenes.released_strip(fabric, CELL, {"method": method, **setting})
            strip = suite.median_run(scene, 1, scene["duration"])
            figures = errors(strip, strip.positions())
            name = f"{series}, {_describe(setting)}"
            lines.append(Line(name, 1, strip.cost(), figures, series=series, is_default=not setting))

    jobs, blanks = [], []
    for method, rate, iterations in NEWTON_SETTINGS:
        usual = (rate, iterations) == (NEWTON_RATE, NEWTON_ITERATIONS[method])
        if usual or not suite.quick:
            jobs.append(job(strip, method, rate, iterations))
            name = f"{NEWTON_NAMES[method]}, 1/{rate} s, iterations {iterations}"
            blanks.append(Line(name, 1, series=NEWTON_NAMES[method], is_default=usual))
    lines += _peer_lines(suite.newton, strip, jobs, blanks)

    rates = MUJOCO_RATES[: 2 if suite.quick else None]
    jobs = [job(strip, "soft", rate, MUJOCO_ITERATIONS) for rate in rates]
    # 2 ms is MuJoCo's default step.
    blanks = [
        Line(f"MuJoCo flex, 1/{rate} s", 1, series="MuJoCo flex", is_default=rate == 500) for rate in rates
    ]
    lines += _peer_lines(suite.mujoco, strip, jobs, blanks)

    note = (
        f"An undamped strip, {scenes.strip_length(fabric):.2f} m long, hangs from its top, is let go "
        f"unstretched and bounces twice, with self-contact on. {MEANING}"
    )
    return [Case(f"Released strip, {size_of(strip)}", lines, note)]
