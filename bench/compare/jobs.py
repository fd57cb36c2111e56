"""What a driver is asked, and what it answers. Peers' environments import this, so it needs only NumPy."""

import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Fabric:
    """In the units of a scene file. Pairs are warp, then weft."""

    density: float
    thickness: float
    stretch: tuple[float, float]
    shear: float
    bend: tuple[float, float]
    damping: float
    friction: float


@dataclass(frozen=True)
class Problem:
    """A scene of one cloth as Muslin loaded it, so that every solver starts from the same numbers."""

    #: (N, 3) at the start.
    positions: Reals
    #: (T, 3)
    triangles: Indices
    #: (T, 3, 2): each triangle unstretched and anticlockwise, with the warp along the second axis.
    pattern: Reals
    pinned: Indices
    fabric: Fabric
    gravity: Reals
    #: Pressure over the square of the normal speed [kg/m^3].
    air_drag: float
    #: [1/s]
    air_damping: float
    #: As in report.json: each has a friction and shapes.
    bodies: list[dict[str, Any]]
    #: (F,) and (F, B, 7), as in a run folder.
    times: Reals
    poses: Reals

    def areas(self) -> Reals:
        return np.asarray(np.linalg.det(self.pattern[:, 1:] - self.pattern[:, :1]) / 2)

    def masses(self) -> Reals:
        thirds = np.repeat(self.fabric.density * self.areas() / 3, 3)
        return np.bincount(self.triangles.ravel(), thirds, len(self.positions)).astype(float)

    def poses_at(self, time: float) -> Reals:
        """(B, 7), interpolated between frames."""
        columns = self.poses.reshape(len(self.times), -1).T
        poses = np.array([np.interp(time, self.times, column) for column in columns]).reshape(-1, 7)
        poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
        return poses


@dataclass(frozen=True)
class Window:
    """A span of the scene, and the cloth's state at its start."""

    start: float
    frame_time: float
    frame_count: int
    positions: Reals
    velocities: Reals


@dataclass(frozen=True)
class Job:
    problem: Problem
    windows: list[Window]
    substep: float
    #: The solver's name for Newton, and the contact model's for MuJoCo.
    method: str
    iterations: int


@dataclass(frozen=True)
class Grasp:
    """A span in which a hand holds the cloth."""

    hand: int
    start: float
    end: float
    #: What it takes, and where that is on Muslin's shirt at the start of the scene.
    landmark: str
    landmark_position: Reals


@dataclass(frozen=True)
class FoldJob:
    #: The scene's entries for the T-shirt generator and for a gripper.
    shirt: dict[str, Any]
    gripper: dict[str, Any]
    #: How long a grasp softens before it opens [s].
    softening: float
    grasps: list[Grasp]
    problem: Problem
    workers: int


@dataclass(frozen=True)
class Track:
    """The outcome of one window."""

    #: Wall time of stepping for each simulated second.
    cost: float
    #: (F, N, 3), the start included.
    positions: Reals
    #: Why the figures do not count, if they do not.
    failure: str = ""


@dataclass(frozen=True)
class FoldTrack(Track):
    triangles: Indices | None = None
    hem_corners: tuple[int, ...] = ()


@dataclass(frozen=True)
class SlideJob:
    """A flat T-shirt, `size` times as long as the smallest, slides on a floor."""

    size: float
    solver: dict[str, Any]
    speed: float
    friction: float
    duration: float


@dataclass(frozen=True)
class SlideTrack(Track):
    #: Peak of the resident set, less what it was before the world was made.
    memory_bytes: int = 0


@dataclass(frozen=True)
class ChoreJob:
    #: Of a function in drivers/chores.py.
    name: str
    threads: int
    #: In each of its spans, if they are to be cut short.
    max_steps: int | None


@dataclass(frozen=True)
class ChoreTrack:
    #: Wall time for each simulated second, over all steps and in the slowest but the first.
    cost: float
    worst: float
    memory_bytes: int
    vertices: int
    crossings: int


@dataclass(frozen=True)
class WaitJob:
    cell: float
    rounds: int


@dataclass(frozen=True)
class ArmJob:
    has_shapes: bool
    duration: float


@dataclass(frozen=True)
class BatchJob:
    worlds: int


def serve(version: str, work: Callable[[Any], list[Any]]) -> None:
    """A driver's main function. Its two arguments name the file of jobs and the file for their tracks."""
    jobs, answer = map(Path, sys.argv[1:])
    tracks = [work(job) for job in pickle.loads(jobs.read_bytes())]
    answer.write_bytes(pickle.dumps((version, tracks)))
