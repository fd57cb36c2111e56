"""Garments on a hanger, against Newton.

Newton is too slow to run the whole scenes. It runs short windows, each from Muslin's state at that time.
Those are too short to show an error, which is therefore taken from a strip with the same fabric, size of
cell, substep and iterations.
"""

from dataclasses import dataclass

import numpy as np

from .. import scenes
from ..command import Timed
from ..jobs import Job, Reals, Track, Window
from ..measures import side_lengths, strains
from ..peers import CannotRunError
from ..results import Case, Line, Target
from ..suite import Suite, announce, name_of, size_of
from . import strip

FRAME_TIME = 1 / 30
#: One in each second of the shake, and in each third of the large garment's scene.
SHIRT_WINDOWS = [0, 1.5, 2.5, 3.5, 4.5, 5.5]
GARMENT_WINDOWS = [0, 1.2, 2.1]
MATCHES = [("vbd", "vbd", Target(100)), ("pd", "style3d", Target(20))]


def _strain(timed: Timed, frames: list[Reals]) -> float:
    problem = timed.problem
    return float(np.percentile(np.abs(strains(np.array(frames), problem.triangles, problem.pattern)), 99))


@dataclass
class Match:
    """One of Muslin's runs, and what Newton made of its windows."""

    timed: Timed
    method: str
    windows: list[Window]
    strip_errors: dict[str, float]
    tracks: list[Track]
    newton_strip_errors: dict[str, float]
    failure: str

    def _within(self, start: float, end: float) -> list[int]:
        return [index for index, window in enumerate(self.windows) if start <= window.start < end]

    def muslin_line(self, timed: Timed, threads: int, start: float, end: float) -> Line:
        ends = [window.start + window.frame_count * window.frame_time for window in self.windows]
        frames = [
            self.timed.run.positions[self.timed.frame(ends[index])] for index in self._within(start, end)
        ]
        figures = {**self.strip_errors, "strain_p99": _strain(self.timed, frames)}
        return Line(name_of(timed), threads, timed.cost(start, end), figures)

    def newton_line(self, start: float, end: float, target: Target) -> Line:
        line = Line(strip.NEWTON_NAMES[self.method], 1, target=target, failure=self.failure)
        if not self.failure:
            tracks = [self.tracks[index] for index in self._within(start, end)]
            line.cost = float(np.mean([track.cost for track in tracks]))
            strain = _strain(self.timed, [track.positions[-1] for track in tracks])
            line.errors = {**self.newton_strip_errors, "strain_p99": strain}
            line.ratio = line.cost / self.timed.cost(start, end)
        return line


def _match(suite: Suite, timed: Timed, method: str, windows: list[Window]) -> Match:
    report = timed.run.report
    solver = {"method": report["solver"], "fixed_substep": report["substep"]}
    if report["solver"] == "vbd":
        solver["iterations"] = report["iterations"]
    cell = float(np.median(side_lengths(timed.problem.pattern)))
    scene = scenes.released_strip(timed.problem.fabric, cell, solver)
    own_strip = suite.command.run(scene, 2, [scene["duration"]])
    match = Match(timed, method, windows, strip.errors(own_strip, own_strip.positions()), [], {}, "")

    announce(f"  {strip.NEWTON_NAMES[method]}")
    rate, iterations = strip.NEWTON_RATE, strip.NEWTON_ITERATIONS[method]
    jobs = [Job(timed.problem, windows, 1 / rate, method, iterations)]
    if not suite.quick:
        jobs.append(strip.job(own_strip, method, rate, iterations))
    try:
        match.tracks, *strips = suite.newton.run(jobs)
    except CannotRunError as error:
        match.failure = str(error)
        return match
    match.failure = next((track.failure for track in match.tracks if track.failure), "")
    for (track,) in strips:
        if not track.failure:
            match.newton_strip_errors = strip.errors(own_strip, track.positions)
    return match


def _method(windows: list[Window]) -> str:
    substeps = round(windows[0].frame_count * windows[0].frame_time * strip.NEWTON_RATE)
    starts = ", ".join(f"{window.start:.2g}" for window in windows)
    return (
        f"Newton's time is its mean over {substeps} substeps of 1/{strip.NEWTON_RATE} s from Muslin's state "
        f"at each of {starts} s. The ratio is that over Muslin's on two threads."
    )


def shirt(suite: Suite) -> list[Case]:
    cases = []
    for solver, method, target in MATCHES:
        runs = {threads: suite.shake(solver, threads) for threads in (1, 2)}
        duration = max(runs[2].clock)
        starts, frames = ([0.1], 1) if suite.quick else (SHIRT_WINDOWS, 2)
        match = _match(suite, runs[2], method, [runs[2].window(at, FRAME_TIME, frames) for at in starts])
        spans = {f"Hanger shake, {size_of(runs[2])}, {duration:g} s": (0.0, duration)}
        if not suite.quick:
            spans["The 2 s of shaking alone"] = scenes.SHAKING
        for title, span in spans.items():
            lines = [match.muslin_line(timed, threads, *span) for threads, timed in runs.items()]
            cases.append(Case(title, [*lines, match.newton_line(*span, target)]))
    cases[0].note = (
        f"{_method(match.windows)} Newton's CPU path uses one thread, and is not what it is tuned for. The "
        "errors are those of a released strip with the scene's fabric, cell, substep and iterations. "
        f"{strip.MEANING} `strain` is the 99th percentile of the shirt's edge strain at the ends of the "
        "windows; it includes what the fabric rightly stretches."
    )
    return cases


def garment(suite: Suite) -> list[Case]:
    runs = suite.garment
    duration = max(runs.two.clock)
    starts, substeps = ([0.0], 2) if suite.quick else (GARMENT_WINDOWS, 6)
    windows = [runs.two.window(at, substeps / strip.NEWTON_RATE, 1) for at in starts]
    match = _match(suite, runs.two, "style3d", windows)
    lines = [
        Line("{}, {:.2g} to {:.2g} s".format(name_of(runs.one), *runs.span), 1, runs.one.cost(*runs.span)),
        match.muslin_line(runs.two, 2, 0, duration),
        match.newton_line(0, duration, Target(15)),
    ]
    note = f"Muslin picks its solver. {_method(windows)} The errors are as for the hanger shake."
    return [Case(f"Large garment, {size_of(runs.two)}, {duration:.2g} s", lines, note)]
