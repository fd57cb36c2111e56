"""Muslin against itself: with more threads, with more vertices, and with too few cores."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import machine
from ..command import Timed
from ..jobs import SlideJob, SlideTrack
from ..measures import GRAVITY
from ..peers import Driver
from ..results import Case, Line, Target
from ..suite import SOLVER_NAMES, Suite, name_of, size_of

FIXED_SOLVERS: list[dict[str, Any]] = [
    {"solver": "vbd", "fixed_substep": 1 / 2000, "iterations": 4},
    {"solver": "pd", "fixed_substep": 1 / 600, "iterations": 2, "linear_iterations": 10},
]
APART = "`apart` is the furthest that a vertex ends from its place in the run on one thread."


def _apart(one: Timed, other: Timed) -> dict[str, float]:
    last = len(one.run.times) - 1
    return {"apart": float(np.linalg.norm(one.run.positions[last] - other.run.positions[last], axis=1).max())}


def _middle_round(suite: Suite, count: int, play: Callable[[], list[Line]]) -> list[Line]:
    """The round whose second line has the median ratio. A machine's speed drifts less within a round."""
    rounds = [play() for _ in range(1 if suite.quick else count)]
    return sorted(rounds, key=lambda lines: lines[1].ratio or 0)[len(rounds) // 2]


def _speed_up(run: Callable[[int], Timed], span: tuple[float, float], target: float) -> list[Line]:
    one, two = run(1), run(2)
    costs = one.cost(*span), two.cost(*span)
    return [
        Line(name_of(one), 1, costs[0]),
        Line(name_of(two), 2, costs[1], _apart(one, two), costs[0] / costs[1], Target(target)),
    ]


def threads(suite: Suite) -> list[Case]:
    def case(
        like: Timed, run: Callable[[int], Timed], span: tuple[float, float], target: float, rounds: int
    ) -> Case:
        lines = _middle_round(suite, rounds, lambda: _speed_up(run, span, target))
        return Case("Two threads, {}, {:.2g} to {:.2g} s".format(size_of(like), *span), lines)

    def shake(solver: str) -> Case:
        like = suite.shake(solver, 2)
        end = max(like.clock)

        def run(count: int) -> Timed:
            return suite.command.run(suite.shirt_scene, count, [end], "--solver", solver)

        return case(like, run, (0, end), 1.7, rounds=5)

    cases = [shake(solver) for solver in SOLVER_NAMES]
    cases[0].note = (
        "The ratio is one thread's time over two threads', in the median of five rounds, or of three for the "
        f"large garment. {APART}"
    )
    if not suite.quick:
        before, span = suite.garment.before, suite.garment.span
        cases.append(case(before, lambda count: suite.command.branch(before, count, [span[1]]), span, 1.8, 3))
    return cases


def _slide(job: SlideJob) -> tuple[Line, SlideTrack]:
    # A process's peak memory never falls, so each size has a process of its own.
    track: SlideTrack = Driver("Muslin", "library_driver").run([job])[0][0]
    travel = float((track.positions[-1] - track.positions[0])[:, 0].mean())
    exact = job.speed * job.duration - job.friction * GRAVITY * job.duration**2 / 2
    name = f"{SOLVER_NAMES[job.solver['solver']]}, {track.positions.shape[1]:,} vertices"
    return Line(name, 1, track.cost, {"slide": abs(travel / exact - 1)}), track


def _tenfold(solver: dict[str, Any], duration: float) -> list[Line]:
    target = Target(12, at_most=True)
    (small_line, small), (large_line, large) = (
        _slide(SlideJob(scale, solver, speed=0.5, friction=0.2, duration=duration))
        for scale in (1, math.sqrt(10))
    )
    to_tenfold = 10 * small.positions.shape[1] / large.positions.shape[1]
    large_line.ratio, large_line.target = to_tenfold * large.cost / small.cost, target
    memory = f"Peak memory, {small.memory_bytes / 1e6:.0f} and {large.memory_bytes / 1e6:.0f} MB"
    growth = to_tenfold * large.memory_bytes / small.memory_bytes
    return [small_line, large_line, Line(memory, ratio=growth, target=target)]


def size(suite: Suite) -> list[Case]:
    lines = []
    for solver in FIXED_SOLVERS[: 1 if suite.quick else None]:
        lines += _middle_round(suite, 3, functools.partial(_tenfold, solver, 0.02 if suite.quick else 0.1))
    note = (
        "A T-shirt of two layers slides on a floor, and then one of ten times the area with the same cell, "
        "substep and iterations, in the median of three rounds. The ratios are scaled to exactly ten times "
        "the vertices. Memory is what the world adds to the process. `slide` is the error of the distance "
        "against Coulomb's law."
    )
    return [Case("Ten times the vertices", lines, note)]


def load(suite: Suite) -> list[Case]:
    cores, duration = machine.cores(), 0.1 if suite.quick else 0.5

    def compare(crowd: int, words: str) -> list[Line]:
        one, many = (suite.median_run(suite.shirt_scene, count, duration) for count in (1, crowd))
        name, ratio = f"{name_of(one)}, {words}", many.cost() / one.cost()
        return [
            Line(name, 1, one.cost()),
            Line(name, crowd, many.cost(), _apart(one, many), ratio, Target(2, at_most=True)),
        ]

    lines = compare(4 * cores, "alone")
    with machine.busy_processes(cores):
        lines += compare(2, "a busy process for each core")
    note = f"The hanger shake's first {duration:g} s. The ratio is to one thread under the same load. {APART}"
    return [Case("Too few cores", lines, note)]
