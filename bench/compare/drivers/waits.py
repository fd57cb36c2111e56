"""What users wait for besides plain steps, through Python, with a T-shirt on a hanger."""

import statistics
import time
from collections.abc import Callable

import numpy as np

import muslin

#: One substep, so that what a step has to do first stands out [s].
MOMENT = 1e-4
STEP = 1 / 60


def median_time(
    action: Callable[[], object], rounds: int, before: Callable[[], object] = lambda: None
) -> float:
    times = []
    for _ in range(rounds):
        before()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def flawed(mesh: muslin.Mesh) -> muslin.Mesh:
    """As in an exported garment, 300 edges are 0.5 mm long, and the front pokes through the back."""
    positions, pattern = mesh.positions.copy(), np.array(mesh.pattern)
    is_taken = np.zeros(len(positions), bool)
    is_taken[mesh.stitches] = True
    left = 300
    for triangle in np.random.default_rng(1).permutation(len(mesh.triangles)):
        a, b, _ = mesh.triangles[triangle]
        around = (mesh.triangles == a).any(axis=1)
        if left == 0 or is_taken[mesh.triangles[around]].any():
            continue
        if np.ptp(pattern[mesh.triangles == a], axis=0).max() > 0:  # on a seam
            continue
        fraction = 1 - 0.0005 / np.linalg.norm(positions[b] - positions[a])
        positions[a] += fraction * (positions[b] - positions[a])
        pattern[mesh.triangles == a] += fraction * (pattern[triangle, 1] - pattern[triangle, 0])
        is_taken[[a, b]] = True
        left -= 1
    hem = positions[mesh.landmarks["hem_center"]]
    away = np.linalg.norm(positions[:, [0, 2]] - hem[[0, 2]] - (0, 0.25), axis=1)
    is_front = positions[:, 1] * hem[1] > 0
    positions[is_front, 1] *= 1 - 2.2 * np.exp(-((away[is_front] / 0.12) ** 2))
    return muslin.Mesh(positions, mesh.triangles, pattern=pattern, stitches=mesh.stitches)


class Waits:
    def __init__(self, cell: float, rounds: int) -> None:
        self.cell, self.rounds = cell, rounds
        self.mesh = muslin.tshirt(cell=cell)
        self.times: dict[str, float] = {}

    def note(
        self, name: str, action: Callable[[], object], before: Callable[[], object] = lambda: None
    ) -> None:
        self.times[name] = median_time(action, self.rounds, before)

    def start(self, world: muslin.World | None = None, mesh: muslin.Mesh | None = None) -> None:
        self.world = world or muslin.World(backend="cpu", thread_count=1)
        self.world.add_body(muslin.plane(), position=(0, 0, -1))
        self.world.add_body(muslin.hanger())
        self.shirt = self.world.add_cloth(mesh or self.mesh, "cotton_jersey")

    def change(self, name: str, action: Callable[[], object]) -> None:
        """A change reaches the solver in the step after it."""

        def change_and_step() -> None:
            action()
            self.world.step(MOMENT)

        self.note(f"{name}, and a substep", change_and_step)

    def time_changes(self) -> None:
        self.note("Generating a shirt", lambda: muslin.tshirt(cell=self.cell))
        self.note("Making a world with it", self.start)
        self.note("The first substep", lambda: self.world.step(MOMENT), self.start)
        self.note("A later substep", lambda: self.world.step(MOMENT))
        self.note("Reading positions", lambda: self.shirt.positions)
        self.change("Adding a hand", lambda: self.world.add_body(position=(1, 0, 0)))
        self.change("Adding a ball", lambda: self.world.add_body(muslin.sphere(0.05), position=(1, 0, 0)))
        hand = self.world.add_body(position=self.shirt.positions[self.mesh.landmarks["hem_left"]])
        gripper = self.world.add_gripper(hand)
        self.world.step(MOMENT)
        self.change("Closing a gripper", gripper.close)

    def time_copies(self) -> None:
        self.start()
        self.world.step(STEP)
        snapshot = self.world.snapshot()
        self.note("A snapshot", self.world.snapshot)
        self.change("Restoring it", lambda: self.world.restore(snapshot))
        with muslin.Batch(self.world, 4) as batch:
            self.note("Resetting a world of a batch", lambda: batch.reset([0]), lambda: batch[0].step(MOMENT))

    def time_span(self, name: str) -> None:
        self.times[f"A step {name}"] = median_time(lambda: self.world.step(STEP), 3 * self.rounds)

    def time_steps(self) -> None:
        self.start()
        self.time_span("of 1/60 s")
        self.start(mesh=flawed(self.mesh))
        self.times["The first substep of a flawed shirt"] = median_time(lambda: self.world.step(MOMENT), 1)
        self.time_span("of that shirt")
        self.start(muslin.World(backend="cpu", thread_count=1, solver="springs"))
        self.time_span("with springs")
        self.start()
        self.shirt.set_fabric(muslin.Fabric("cotton_jersey", tear_strain=0.3))
        hand = self.world.add_body()
        self.shirt.pin(np.flatnonzero(self.mesh.positions[:, 0] > 0.15), hand)
        self.shirt.pin(np.flatnonzero(self.mesh.positions[:, 0] < 0.1))
        self.note(
            "A step in which it tears",
            lambda: self.world.step(STEP),
            lambda: hand.set_pose(hand.pose.position + np.array([0.02, 0, 0])),
        )

    def time_all(self) -> dict[str, float]:
        self.time_changes()
        self.time_copies()
        self.time_steps()
        return self.times
