"""A sheet over a ball, against MuJoCo's flex."""

import numpy as np

from .. import scenes
from ..jobs import Job, Problem, Reals, Track
from ..measures import rms, strains
from ..peers import CannotRunError
from ..results import Case, Line, Target
from ..suite import Suite, announce, name_of, size_of
from .strip import MUJOCO_ITERATIONS

#: Contact model and steps in a second. With far fewer iterations, long steps throw the sheet off the ball.
MUJOCO_SETTINGS = [("soft", 50), ("soft", 100), ("soft", 200), ("soft", 400), ("ipc", 100)]
#: Steps in a second of each solver's reference run.
REFERENCE_RATE = 2000


def _strain_course(problem: Problem, positions: Reals) -> Reals:
    return np.array([rms(strains(frame, problem.triangles, problem.pattern)) for frame in positions])


def _figures(problem: Problem, positions: Reals, reference: Reals) -> dict[str, float]:
    course, wanted = _strain_course(problem, positions), _strain_course(problem, reference)
    nearest = np.linalg.norm(positions - [0, 0, scenes.BALL_RADIUS], axis=-1).min()
    sunk = max(0, scenes.BALL_RADIUS - nearest, -positions[..., 2].min())
    return {"stretch": rms(course - wanted) / rms(wanted), "sunk": float(sunk)}


def _failure(track: Track) -> str:
    if not track.failure and abs(track.positions[-1, :, 2].max() - 2 * scenes.BALL_RADIUS) > 0.01:
        return "the sheet does not end on the ball"
    return track.failure


def to_beat(peers: list[Line], own_error: float) -> Line | None:
    """The fastest run that is as accurate as Muslin's, or else the most accurate one."""
    finished = [line for line in peers if not line.failure]
    matching = [line for line in finished if line.errors["stretch"] <= own_error]
    if matching:
        return min(matching, key=lambda line: line.cost or 0)
    return min(finished, key=lambda line: line.errors["stretch"], default=None)


def ball(suite: Suite) -> list[Case]:
    scene = scenes.sheet_over_ball({})
    duration = 0.2 if suite.quick else scene["duration"]
    announce("  Muslin")
    runs = {threads: suite.median_run(scene, threads, duration) for threads in (1, 2)}
    timed, problem = runs[2], runs[2].problem
    fine = scenes.sheet_over_ball({"method": "pd", "fixed_substep": 1 / REFERENCE_RATE, "tolerance": 0.05})
    figures = _figures(problem, timed.positions(), suite.command.run(fine, 2, [duration]).positions())
    lines = [Line(name_of(run), threads, run.cost(), figures) for threads, run in runs.items()]

    announce("  MuJoCo")
    settings = MUJOCO_SETTINGS[: 2 if suite.quick else None]
    windows = [timed.window(0, 1 / scene["fps"], len(timed.run.times) - 1)]
    jobs = [
        Job(problem, windows, 1 / rate, contact, MUJOCO_ITERATIONS)
        for contact, rate in [("soft", REFERENCE_RATE), *settings]
    ]
    peers = []
    try:
        (reference,), *answers = suite.mujoco.run(jobs)
        if _failure(reference):
            raise CannotRunError(f"in its reference run, {_failure(reference)}")
    except CannotRunError as error:
        peers.append(Line("MuJoCo flex", failure=str(error), target=Target(1)))
    else:
        for (contact, rate), (track,) in zip(settings, answers, strict=True):
            line = Line(f"MuJoCo flex, 1/{rate} s, {contact} contact", 1, failure=_failure(track))
            if not line.failure:
                line.cost, line.ratio = track.cost, track.cost / timed.cost()
                line.errors = _figures(problem, track.positions, reference.positions)
            peers.append(line)
    if rival := to_beat(peers, figures["stretch"]):
        rival.target = Target(1)
    note = (
        "Both have the same mesh and fabric. `stretch` is how far the sheet's RMS edge strain is, over time, "
        f"from that in the same program's run with steps of 1/{REFERENCE_RATE} s, as a share of it. `sunk` "
        "is the deepest that a vertex gets into the ball or the floor. The ratio is MuJoCo's time over "
        "Muslin's on two threads. The target is set against MuJoCo's fastest run that is as accurate as "
        "Muslin's, or else its most accurate one."
    )
    return [Case(f"Sheet over a ball, {size_of(timed)}, {duration:g} s", lines + peers, note)]
