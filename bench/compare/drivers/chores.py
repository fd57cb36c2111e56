"""Jobs that robots do with cloth, at default settings. They use only what release 0.2.0 has too."""

import math
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

import muslin

from ..jobs import Reals

STEP = 1 / 60
#: A body's position and orientation at a time [s].
Path = Callable[[float], tuple[ArrayLike, ArrayLike]]
UNTURNED = 1, 0, 0, 0


class Stage:
    """A world whose bodies follow paths, and the wall time of each of its steps."""

    def __init__(self, threads: int, max_steps: int | None) -> None:
        self.world = muslin.World(backend="cpu", thread_count=threads)
        self.paths: dict[muslin.Body, Path] = {}
        self.seconds: list[float] = []
        self.max_steps = max_steps

    def play_until(self, end: float) -> None:
        for step in range(len(self.seconds), round(end / STEP))[: self.max_steps]:
            for body, path in self.paths.items():
                body.set_pose(*path((step + 1) * STEP))
            start = time.perf_counter()
            self.world.step(STEP)
            self.seconds.append(time.perf_counter() - start)

    def hold(self, point: Reals, shift: Callable[[float], ArrayLike]) -> muslin.Gripper:
        hand = self.world.add_body(position=point)
        self.paths[hand] = lambda now: (point + np.asarray(shift(now)), UNTURNED)
        gripper = self.world.add_gripper(hand, radius=0.025, compliance=0.002)
        gripper.close()
        return gripper

    def lay_on_table(self, mesh: muslin.Mesh, fabric: str, height: float) -> Reals:
        self.world.add_body(muslin.plane())
        lift = height - mesh.positions[:, 2].min()
        return self.world.add_cloth(mesh, fabric, position=(0, 0, lift)).positions.astype(float)


def ramp(now: float, start: float, end: float) -> float:
    """From 0 to 1, starting and ending at rest."""
    return (1 - math.cos(math.pi * min(max((now - start) / (end - start), 0), 1))) / 2


def turn(axis: int, angle: float) -> Reals:
    return np.concatenate([[math.cos(angle / 2)], math.sin(angle / 2) * np.eye(3)[axis]])


def torus(radius: float, tube: float, around: int) -> tuple[Reals, Reals]:
    """The vertices and `around` squared triangles of a level ring."""
    across = around // 2
    u, v = (index.ravel() for index in np.indices((around, across)))
    ring, lap = 2 * np.pi * u / around, 2 * np.pi * v / across
    out = radius + tube * np.cos(lap)
    vertices = np.column_stack([out * np.cos(ring), out * np.sin(ring), tube * np.sin(lap)])
    a, b, c, d = ((u + i) % around * across + (v + j) % across for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return vertices, np.concatenate([np.column_stack([a, b, c]), np.column_stack([a, c, d])])


def carry_on_hanger(stage: Stage) -> None:
    """A jersey shirt is carried on a hanger"""
    stage.world.add_cloth(muslin.tshirt(cell=0.017), "cotton_jersey")
    hanger = stage.world.add_body(muslin.hanger())
    stage.paths[hanger] = lambda now: ((0, 0.5 * ramp(now, 0.3, 2), 0), turn(2, ramp(now, 0.3, 2)))
    stage.play_until(2.5)


def drop_in_heap(stage: Stage) -> None:
    """A poplin shirt is let down into a heap"""
    mesh = muslin.tshirt(cell=0.022)
    shoulder = stage.lay_on_table(mesh, "poplin", 0.02)[mesh.landmarks["shoulder_right"]]
    gripper = stage.hold(shoulder, lambda now: (0, 0, (0.1 - shoulder[2]) * ramp(now, 0.3, 2)))
    stage.play_until(2)
    gripper.open()
    stage.play_until(3)


def fold_napkin(stage: Stage) -> None:
    """A woven napkin is folded corner to corner"""
    points = stage.lay_on_table(muslin.sheet(width=0.45, length=0.45, cell=0.014), "woven_trousers", 0.001)

    def arc(now: float) -> ArrayLike:
        angle = 0.93 * math.pi * ramp(now, 0.2, 3)
        return 0.21 * (math.cos(angle) - 1), 0.21 * (math.cos(angle) - 1), 0.22 * math.sin(angle)

    gripper = stage.hold(points[points[:, :2].sum(axis=1).argmax()], arc)
    stage.play_until(3)
    gripper.open()
    stage.play_until(3.5)


def pick_up_shirt(stage: Stage) -> None:
    """A flat jersey shirt is picked up by its hem"""
    mesh = muslin.tshirt(cell=0.021, posture="flat")
    hem = stage.lay_on_table(mesh, "cotton_jersey", 0.001)[mesh.landmarks["hem_center"]]
    stage.hold(hem, lambda now: np.array([0, -hem[1], 0.9]) * ramp(now, 0.3, 2.5))
    stage.play_until(3)


def cover_ring(stage: Stage) -> None:
    """A sheet covers a rocking ring of 32,400 triangles"""
    ring = stage.world.add_body(muslin.mesh_shape(*torus(0.1, 0.04, 180)))
    stage.paths[ring] = lambda now: ((0, 0, 0), turn(0, 0.2 * math.sin(math.pi * ramp(now, 0, 1.5))))
    mesh = muslin.sheet(width=0.55, length=0.55, cell=0.016)
    stage.world.add_cloth(mesh, "cotton_jersey", position=(0, 0, 0.045))
    stage.play_until(1.5)


def wring(stage: Stage) -> None:
    """A stiff sheet is wrung by three turns"""
    fabric = muslin.Fabric(density=0.15, thickness=0.002, stretch_warp=500, stretch_weft=500)
    sheet = stage.world.add_cloth(muslin.sheet(width=0.5, length=0.5, cell=0.0125), fabric)

    def wrist(side: int) -> Path:
        return lambda now: ((0, -0.05 * side * now / 8, 0), turn(1, 3 * math.pi * side * now / 8))

    for side in (-1, 1):
        hand = stage.world.add_body()
        sheet.pin(np.flatnonzero(side * sheet.positions[:, 1] > 0.249), hand)
        stage.paths[hand] = wrist(side)
    stage.play_until(8)


EVERYDAY = [carry_on_hanger, drop_in_heap, fold_napkin, pick_up_shirt, cover_ring]
