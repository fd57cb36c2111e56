"""The T-shirt fold, against botrail."""

import numpy as np

from .. import scenes
from ..command import Timed
from ..jobs import FoldJob, FoldTrack, Grasp, Indices, Reals
from ..measures import strains
from ..peers import CannotRunError
from ..results import Case, Line, Target
from ..suite import Suite, announce, name_of, size_of

#: The only two numbers of threads that botrail has.
WORKERS = 1, 4
#: A quick run ends this far into the scene, just after the hands have closed on the cuffs.
QUICK_END = 5


def _grasps(timed: Timed, pace: float) -> list[Grasp]:
    landmarks = timed.run.cloths["shirt"].mesh.landmarks
    vertices, grasps = list(landmarks.values()), []
    for gripper in timed.scene["grippers"]:
        hand = timed.run.bodies.index(gripper["body"])
        for start, end in np.divide(gripper["closed"], pace).tolist():
            if start < timed.run.times[-1]:
                frame = timed.frame(start)
                away = timed.run.positions[frame, vertices] - timed.run.poses[frame, hand, :3]
                name = list(landmarks)[np.linalg.norm(away, axis=1).argmin()]
                grasps.append(Grasp(hand, start, end, name, timed.problem.positions[landmarks[name]]))
    return grasps


def _figures(positions: Reals, triangles: Indices, hem: list[int], goals: Reals | None) -> dict[str, float]:
    rest = positions[0, triangles]
    figures = {"strain_max": max(float(strains(frame, triangles, rest).max()) for frame in positions)}
    if goals is not None:
        figures["hem_miss"] = float(np.linalg.norm(positions[-1, hem, :2] - goals[:, :2], axis=1).max())
    return figures


def _botrail_line(suite: Suite, job: FoldJob, goals: Reals | None) -> Line:
    announce(f"  botrail, threads: {job.workers}")
    try:
        track: FoldTrack = suite.botrail.run([job])[0][0]
    except CannotRunError as error:
        return Line("botrail", job.workers, failure=str(error))
    name = f"botrail, {track.positions.shape[1]:,} vertices"
    if track.failure or track.triangles is None:
        return Line(name, job.workers, failure=track.failure)
    figures = _figures(track.positions, track.triangles, list(track.hem_corners), goals)
    return Line(name, job.workers, track.cost, figures)


def fold(suite: Suite) -> list[Case]:
    scene, pace = scenes.example("fold.json"), suite.fold_pace
    duration = (QUICK_END if suite.quick else scene["duration"]) / pace
    lines = []
    for threads in (2,) if suite.quick else (1, 2):
        announce(f"  Muslin, threads: {threads}")
        timed = suite.command.run(scene, threads, [duration], "--pace", pace)
        landmarks = timed.run.cloths["shirt"].mesh.landmarks
        hem = [landmarks["hem_left"], landmarks["hem_right"]]
        shoulders = [landmarks["shoulder_left"], landmarks["shoulder_right"]]
        goals = None if suite.quick else timed.problem.positions[shoulders]
        figures = _figures(timed.positions(), timed.problem.triangles, hem, goals)
        lines.append(Line(name_of(timed), threads, timed.cost(), figures))

    shirt, gripper = scene["cloths"][0]["mesh"], scene["grippers"][0]
    softening = gripper["soften"].get("count", 3) * gripper["soften"]["interval"] / pace
    peers = [
        _botrail_line(
            suite, FoldJob(shirt, gripper, softening, _grasps(timed, pace), timed.problem, count), goals
        )
        for count in WORKERS[: 1 if suite.quick else None]
    ]
    for line in peers:
        line.ratio = None if line.cost is None else line.cost / timed.cost()
    min(peers, key=lambda line: line.cost or np.inf).target = Target(10)
    note = (
        f"`data/fold.json` at `--pace {pace:g}`. botrail's hands repeat the motions of Muslin's on its own "
        "shirt of the same sizes, in its steps of 0.1 s. Its fabric is stiffer and cannot be changed, so the "
        "figures are outcomes and not errors: the greatest edge strain in any frame, and how far, seen from "
        "above, the worse corner of the hem ends from the place of Muslin's shoulder at the start. The ratio "
        "is botrail's time over Muslin's on two threads."
    )
    return [Case(f"T-shirt fold, {size_of(timed)}, {duration:.3g} s", lines + peers, note)]
