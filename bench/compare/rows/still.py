"""Cloth that lies still, against the same cloth moving."""

import numpy as np

from .. import scenes
from ..command import Timed
from ..measures import GRAVITY
from ..results import Case, Line, Target
from ..suite import Suite, name_of, size_of

LANDED = 0.5


def _line(timed: Timed, doing: str, start: float, end: float) -> Line:
    travel = timed.run.positions[timed.frame(end)] - timed.run.positions[timed.frame(start)]
    figures = {"moved": float(np.linalg.norm(travel, axis=1).max())}
    return Line(f"{name_of(timed)}, {doing}, {start:g} to {end:g} s", 2, timed.cost(start, end), figures)


def still(suite: Suite) -> list[Case]:
    scene = scenes.dropped_shirt()
    start, end = (1, 1.5) if suite.quick else (scenes.TOUCH - 1, scenes.TOUCH)
    timed = suite.command.run(scene, 2, [LANDED, start, end, *([] if suite.quick else [scene["duration"]])])
    lines = [_line(timed, "falling and landing", 0, LANDED), _line(timed, "lying", start, end)]
    load = -timed.run.wrenches[timed.frame(start) + 1 : timed.frame(end) + 1, 0, 2].mean()
    lines[1].errors["load"] = abs(float(load / (GRAVITY * timed.problem.masses().sum())) - 1)
    lines[1].ratio, lines[1].target = (
        timed.cost(start, end) / timed.cost(0, LANDED),
        Target(0.1, at_most=True),
    )
    if not suite.quick:
        lines.append(_line(timed, "pushed by a ball", end, scene["duration"]))
    note = (
        "A T-shirt is dropped on a floor. `moved` is the furthest that a vertex gets in that span, and "
        "`load` the error of the force on the floor against the weight. The ratio is lying over falling."
    )
    return [Case(f"Cloth lying still, {size_of(timed)}", lines, note)]
