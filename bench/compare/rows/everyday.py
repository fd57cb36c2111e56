"""Jobs of robots, against real time and against an earlier release."""

import statistics

from ..drivers import chores
from ..jobs import ArmJob, BatchJob, ChoreJob, ChoreTrack
from ..peers import CannotRunError, Driver
from ..results import Case, Line, Target
from ..suite import Suite, announce

MEANING = (
    "Default settings, and steps of 1/60 s. `worst` is the slowest step after the first, scaled to a second. "
    "`memory` is the most that the job adds to its process. A ratio is the earlier release's time over this "
    "build's."
)


def _chore(suite: Suite, name: str, threads: int, target: Target) -> Case:
    job = ChoreJob(name, threads, 2 if suite.quick else None)
    lines = []
    for driver in suite.builds:
        announce(f"  {driver.name}, {name}")
        track: ChoreTrack = driver.run([job])[0][0]
        figures = {"worst": track.worst, "memory": track.memory_bytes, "crossings": track.crossings}
        lines.append(Line(driver.name, threads, track.cost, figures))
    for line in lines[1:]:
        line.ratio, line.target = (line.cost or 0) / (lines[0].cost or 1), target
    return Case(f"{getattr(chores, name).__doc__}, {track.vertices:,} vertices", lines)


def everyday(suite: Suite) -> list[Case]:
    cases = [_chore(suite, chore.__name__, 1, Target(1.3)) for chore in chores.EVERYDAY]
    cases[0].note = MEANING
    if ratios := [line.ratio for case in cases for line in case.lines if line.ratio]:
        mean = Line("Geometric mean", ratio=statistics.geometric_mean(ratios), target=Target(4))
        cases.append(Case("Those jobs together", [mean]))
    job = BatchJob(2 if suite.quick else 32)
    worlds = [Line(driver.name, 1, errors={"memory": driver.run([job])[0][0]}) for driver in suite.builds]
    return [*cases, Case("Each world of a batch, with a flat shirt of 3 cm cells on a table", worlds)]


def wring(suite: Suite) -> list[Case]:
    return [_chore(suite, chores.wring.__name__, 2, Target(20))]


def _links(suite: Suite, driver: Driver) -> Line:
    duration, rounds = (0.01, 1) if suite.quick else (0.6, 3)
    try:
        answers = driver.run([ArmJob(has_shapes, duration) for has_shapes in (False, True)] * rounds)
    except CannotRunError as error:
        return Line(driver.name, 1, failure=str(error))
    bare, shaped = (statistics.median(answer[0] for answer in answers[k::2]) for k in (0, 1))
    return Line(driver.name, 1, shaped, ratio=shaped / bare, target=Target(1.1, at_most=True))


def links(suite: Suite) -> list[Case]:
    note = (
        "A MuJoCo arm of seven links, with 6,400 triangles each, waves over a hanging shirt at a step of "
        "2 ms. The ratio is to the same run with links that have no shapes in Muslin."
    )
    return [Case("Links that touch nothing", [_links(suite, driver) for driver in suite.builds], note)]
