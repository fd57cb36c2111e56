"""Two hands fold a square cloth in half, in each world of a batch."""

from __future__ import annotations

import contextlib
import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _convert
from ..batch import Batch
from ..errors import InvalidArgumentError, SimulationFailedError
from ..fabric import Fabric
from ..geometry import plane
from ..mesh import sheet
from ..records import Backend
from ..world import World

SIDE = 0.3  # [m]
STEP = 0.1  # [s]
SPEED = 0.4  # The hands' greatest along each axis [m/s].
REACH = 0.03  # A hand takes cloth that is this near to it [m].
TOLERANCE = 0.03  # Of each landmark from its goal [m].
PILE = 0.04  # Height up to this is no distance, since a fold is a loop [m].
HANDS = 2
#: The box that the hands stay in [m].
LOW, HIGH = np.array([-0.35, -0.35, 0.004]), np.array([0.35, 0.35, 0.35])

LANDMARKS = (
    "corner_top_left",
    "corner_top_right",
    "corner_bottom_left",
    "corner_bottom_right",
    "edge_top",
    "edge_bottom",
    "edge_left",
    "edge_right",
    "center",
)

# The parts of an observation.
HAND_POSITIONS, HOLDING, LANDMARK_POSITIONS, DIRECTION = slice(0, 6), slice(6, 8), slice(8, 35), slice(35, 37)
OBSERVATION_SIZE, ACTION_SIZE = 37, 4 * HANDS

_DIRECTIONS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_VARIED = ("density", "stretch_warp", "stretch_weft", "bend_warp", "bend_weft")


@dataclasses.dataclass
class _State:
    """What the worlds do not hold, with a row for each."""

    hands: NDArray[np.float64]
    closed: NDArray[np.bool_]
    holding: NDArray[np.bool_]
    #: The side that is to be lifted.
    direction: NDArray[np.float64]
    landmarks: NDArray[np.float64]
    goals: NDArray[np.float64]


class FoldTask:
    def __init__(
        self,
        count: int,
        *,
        fabric: Fabric | str = "cotton_jersey",
        variation: float = 0.2,
        cell: float = 0.03,
        backend: Backend = "auto",
        thread_count: int = 0,
    ) -> None:
        if not 0 <= _convert.real("variation", variation) < 1:
            raise InvalidArgumentError(f"variation must be at least 0 and below 1, not {variation}")
        self._options: dict[str, Any] = {"fabric": fabric, "variation": variation, "cell": cell}
        self._options |= {"backend": backend, "thread_count": thread_count}
        self._fabric = Fabric(fabric) if isinstance(fabric, str) else fabric
        self._variation = variation
        self.mesh = sheet(width=SIDE, length=SIDE, cell=cell)
        self._marked = [self.mesh.landmarks[name] for name in LANDMARKS]
        with World(backend=backend, thread_count=thread_count) as model:
            self.cloth = model.add_cloth(self.mesh, self._fabric, position=(0, 0, self._fabric.thickness / 2))
            model.add_body(plane(), friction=0.6)
            self._hands = [model.add_body() for _ in range(HANDS)]
            # The hands cannot turn, so each takes a single vertex of a layer, about which the cloth can.
            self._grippers = [
                model.add_gripper(hand, radius=REACH, spacing=2 * REACH, compliance=0.02)
                for hand in self._hands
            ]
            self._flat = self.cloth.positions[self._marked].astype(np.float64)
            self.batch = Batch(model, count)
        self._poses = self.batch.buffer((count, 1 + HANDS, 7))
        self._positions = self.batch.buffer((count, *self.mesh.positions.shape))
        self.state = _State(
            hands=np.zeros((count, HANDS, 3)),
            closed=np.zeros((count, HANDS), bool),
            holding=np.zeros((count, HANDS), bool),
            direction=np.zeros((count, 2)),
            landmarks=np.zeros((count, *self._flat.shape)),
            goals=np.zeros((count, *self._flat.shape)),
        )

    def __getstate__(self) -> dict[str, Any]:
        return {"options": self._options, "state": self.state, "worlds": [w.snapshot() for w in self.batch]}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        FoldTask.__init__(self, len(saved["worlds"]), **saved["options"])
        self.state = saved["state"]
        for world, snapshot in zip(self.batch, saved["worlds"], strict=True):
            world.restore(snapshot)

    def reset(self, index: int, random: np.random.Generator) -> None:
        """Draws the side to lift, the hands' places and the fabric."""
        self.batch.reset([index])
        world, state = self.batch[index], self.state
        state.direction[index] = direction = _DIRECTIONS[random.integers(len(_DIRECTIONS))]
        state.hands[index] = random.uniform((-0.2, -0.2, 0.05), (0.2, 0.2, 0.15), (HANDS, 3))
        state.closed[index] = state.holding[index] = False
        state.landmarks[index] = state.goals[index] = self._flat
        state.goals[index, :, :2] -= 2 * np.maximum(self._flat[:, :2] @ direction, 0)[:, None] * direction
        for hand, position in zip(self._hands, state.hands[index], strict=True):
            hand.in_world(world).teleport(position)
        if self._variation:
            factors = 1 + self._variation * random.uniform(-1, 1, len(_VARIED))
            values = {key: getattr(self._fabric, key) * f for key, f in zip(_VARIED, factors, strict=True)}
            self.cloth.in_world(world).set_fabric(dataclasses.replace(self._fabric, **values))

    def distances(self) -> NDArray[np.float64]:
        """Of each landmark from its goal [m]."""
        offsets = self.state.landmarks - self.state.goals
        offsets[:, :, 2] = np.maximum(offsets[:, :, 2] - PILE, 0)
        return np.asarray(np.linalg.norm(offsets, axis=2))

    def _work_grippers(self, close: NDArray[np.bool_]) -> None:
        state = self.state
        for index, hand in np.argwhere(close != state.closed).tolist():
            gripper = self._grippers[hand].in_world(self.batch[index])
            if close[index, hand]:
                gripper.close()
            else:
                gripper.open()
        state.closed = close
        # One hand can take cloth from the other, so every closed one is asked.
        state.holding &= close
        for index, hand in np.argwhere(close).tolist():
            state.holding[index, hand] = self._grippers[hand].in_world(self.batch[index]).info.held_count > 0

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """For each world: the reward, whether it is folded, and whether its simulation failed."""
        count, state = len(self.batch), self.state
        checked = _convert.reals("actions", actions, (count, ACTION_SIZE), np.float64)
        if not np.isfinite(checked).all():
            raise InvalidArgumentError("actions must be finite")
        commands = checked.clip(-1, 1).reshape(count, HANDS, 4)
        before = self.distances().mean(axis=1)

        self._work_grippers(commands[:, :, 3] > 0)
        state.hands = (state.hands + commands[:, :, :3] * SPEED * STEP).clip(LOW, HIGH)
        poses = np.zeros(self._poses.shape)
        poses[:, 1:, :3], poses[:, :, 3] = state.hands, 1
        self._poses.write(poses)
        with contextlib.suppress(SimulationFailedError):
            self.batch.step(STEP, poses=self._poses, positions=self._positions)
        failed = self.batch.statuses != "ok"
        state.landmarks[~failed] = self._positions.read()[~failed][:, self._marked]

        distances = self.distances()
        folded = (distances.max(axis=1) < TOLERANCE) & ~state.holding.any(axis=1) & ~failed
        # At the start, three of the nine landmarks are a side's length from their goals.
        return (before - distances.mean(axis=1)) / (SIDE / 3) + folded, folded, failed

    def observations(self) -> NDArray[np.float32]:
        state = self.state
        parts: list[NDArray[Any]] = [state.hands, state.holding, state.landmarks, state.direction]
        return np.hstack([part.reshape(len(part), -1) for part in parts]).clip(-1, 1).astype(np.float32)

    def close(self) -> None:
        for resource in (self.batch, self._poses, self._positions):
            resource.close()
