"""botrail's T-shirt, folded by hands that repeat the motions of Muslin's, for botrail 0.14.

botrail cuts its own mesh, and its shell's stiffness cannot be set. The shirt gets the scene's sizes, cell and
density, and keeps the step, thickness and friction that botrail's makers chose for their fold. Its cloth
follows robots, so each hand is the tip of a gantry.
"""

import importlib.metadata
import math
import time
from typing import Any

import botrail
import numpy as np

from ..jobs import FoldJob, FoldTrack, Grasp, Reals, serve

STEP = 0.1
JOINTS = {
    "x": ("prismatic", "1 0 0"),
    "y": ("prismatic", "0 1 0"),
    "z": ("prismatic", "0 0 1"),
    "roll": ("revolute", "1 0 0"),
    "pitch": ("revolute", "0 1 0"),
}


def gantry() -> botrail.Robot:
    parts, parent = ['<link name="base"/>'], "base"
    for name, (kind, axis) in JOINTS.items():
        parts.append(f"""
            <link name="after_{name}"/>
            <joint name="{name}" type="{kind}">
              <parent link="{parent}"/><child link="after_{name}"/><axis xyz="{axis}"/>
              <limit lower="-10" upper="10" effort="1000" velocity="1000"/>
            </joint>""")
        parent = f"after_{name}"
    return botrail.Robot.from_urdf_string(f'<robot name="gantry">{"".join(parts)}</robot>')


def joint_values(job: FoldJob, grasp: Grasp, now: float, landmarks: dict[str, Any]) -> dict[str, float]:
    """The gantry's joints in a grasp, which must turn about X or about Y alone.

    The two shirts' sleeves are cut differently. So the tip starts at its own shirt's landmark, and then moves
    as if it were fixed to Muslin's hand.
    """
    pose: Reals = job.problem.poses_at(min(max(now, grasp.start), grasp.end))[grasp.hand]
    w, turn = pose[3], pose[4:]
    if abs(turn[2]) + abs(turn[0] * turn[1]) > 1e-6:
        raise ValueError("a hand that holds cloth must turn about X or about Y alone")
    shift = landmarks[grasp.landmark] - grasp.landmark_position
    tip = pose[:3] + shift + 2 * np.cross(turn, np.cross(turn, shift) + w * shift)
    angles = 2 * np.arctan2(turn[:2], w) * (np.abs(turn[:2]) > 1e-6)
    return dict(zip(JOINTS, [*tip, *angles], strict=True))


def bake(scene: botrail.Scene, job: FoldJob, landmarks: dict[str, Any]) -> botrail.SequenceTimeline:
    """Makes the robots' program, with one ramp for each step of the cloth."""
    hands = {f"hand{grasp.hand}": grasp.hand for grasp in job.grasps}
    for name in hands:
        scene.add_robot(gantry(), name=name)
        scene.define_signal(name)
    sequence = scene.sequence("fold")
    for index in range(round(job.problem.times[-1] / STEP)):
        now, actions = index * STEP, []
        for name, hand in hands.items():
            own = [grasp for grasp in job.grasps if grasp.hand == hand]
            grasp = next((each for each in own if now < each.end), own[-1])
            actions.append(botrail.seq.set_signal(name, grasp.start <= now < grasp.end))
            actions.append(botrail.seq.ramp(joint_values(job, grasp, now + STEP, landmarks), STEP, name))
        sequence.step(f"step{index}", actions)
    return scene.simulate_sequence("fold")


def work(job: FoldJob) -> list[FoldTrack]:
    shirt = botrail.cloth.tshirt(
        "shirt",
        position=(0, 0, 0),
        yaw=math.pi,
        spacing=job.shirt["cell"],
        body=(job.shirt["body_width"], job.shirt["body_length"]),
        sleeve=(job.shirt["sleeve_length"], job.shirt["sleeve_width"]),
        density=job.problem.fabric.density,
        workers=job.workers,
    )
    scene = botrail.Scene()
    timeline = bake(scene, job, botrail.cloth.landmarks(scene, shirt, frames=False))
    hold = {key: job.gripper[key] for key in ("radius", "compliance")}
    grippers = [
        botrail.cloth.gripper(
            name, robot=name, link="after_pitch", soften=round(job.softening / STEP), **hold
        )
        for name in sorted({f"hand{grasp.hand}" for grasp in job.grasps})
    ]
    start = time.perf_counter()
    track = botrail.cloth.animate(scene, timeline, shirt, grippers, STEP).cloth("shirt")
    seconds = time.perf_counter() - start
    return [
        FoldTrack(
            cost=seconds / timeline.duration,
            positions=np.array([track.positions(now) for now in track.times]),
            failure="it gave up at {:.1f} s: {}".format(*track.failure) if track.failure else "",
            triangles=np.array(track.triangles),
            hem_corners=(track.landmarks["hem_left"], track.landmarks["hem_right"]),
        )
    ]


if __name__ == "__main__":
    serve(importlib.metadata.version("botrail"), work)
