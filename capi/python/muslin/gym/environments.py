"""Gymnasium's two interfaces to the task."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypedDict

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .. import _convert
from ..errors import InvalidArgumentError
from ..fabric import Fabric
from ..records import Backend
from .picture import picture
from .task import ACTION_SIZE, OBSERVATION_SIZE, STEP, FoldTask

if TYPE_CHECKING:
    from typing_extensions import Unpack

Values = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": round(1 / STEP)}


class TaskOptions(TypedDict, total=False):
    fabric: Fabric | str
    #: Each episode changes the density, and each stiffness of warp and weft, by up to this share.
    variation: float
    #: The mesh's edge length [m].
    cell: float
    backend: Backend
    thread_count: int


def _box(size: int) -> gymnasium.Space[Any]:
    return gymnasium.spaces.Box(-1, 1, (size,), np.float32)


def _checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise InvalidArgumentError(f"render_mode must be 'rgb_array' or None, not {mode!r}")
    return mode


class FoldEnv(gymnasium.Env[Values, Values]):
    """Two hands fold a square cloth in half. A pickled or copied one goes on from the same state."""

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, **options: Unpack[TaskOptions]) -> None:
        self.render_mode = _checked_render_mode(render_mode)
        self.observation_space, self.action_space = _box(OBSERVATION_SIZE), _box(ACTION_SIZE)
        self.task = FoldTask(1, **options)
        self._started = False

    def _info(self, folded: bool, failed: bool) -> Info:
        return {"is_success": folded, "failed": failed, "distance": float(self.task.distances().max())}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Values, Info]:
        super().reset(seed=seed)
        self.task.reset(0, self.np_random)
        self._started = True
        return self.task.observations()[0], self._info(False, False)

    def step(self, action: Values) -> tuple[Values, float, bool, bool, Info]:
        if not self._started:
            raise ResetNeeded("call reset before step")
        checked = _convert.reals("action", action, (ACTION_SIZE,), np.float64)
        rewards, *flags = self.task.step(checked[None])
        folded, failed = (bool(each[0]) for each in flags)
        return self.task.observations()[0], float(rewards[0]), folded, failed, self._info(folded, failed)

    def render(self) -> Any:  # noqa: ANN401
        return picture(self.task, 0) if self.render_mode else None

    def close(self) -> None:
        self.task.close()


class FoldVectorEnv(VectorEnv):
    """The same in one batch. With the seed s, environment i gives the bits of a FoldEnv with s + i."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        max_episode_steps: int = 60,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Unpack[TaskOptions],
    ) -> None:
        self._mode = AutoresetMode(autoreset_mode)
        self._limit = _convert.whole("max_episode_steps", max_episode_steps)
        self.metadata = {**_METADATA, "autoreset_mode": self._mode}
        self.render_mode = _checked_render_mode(render_mode)
        self.task = FoldTask(num_envs, **options)
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _box(OBSERVATION_SIZE), _box(ACTION_SIZE)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._steps = np.zeros(num_envs, int)
        self._started, self._ended = np.zeros(num_envs, bool), np.zeros(num_envs, bool)

    def _restart(self, chosen: Flags) -> None:
        for index in np.flatnonzero(chosen).tolist():
            self.task.reset(index, self._randoms[index])
        self._steps[chosen], self._started[chosen], self._ended[chosen] = 0, True, False

    def _info(self, folded: Flags, failed: Flags, given: Flags) -> Info:
        values = {"is_success": folded, "failed": failed, "distance": self.task.distances().max(axis=1)}
        return {key: value * given for key, value in values.items()} | {
            f"_{key}": given.copy() for key in values
        }

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Values, Info]:
        """`options={"reset_mask": flags}` resets only some."""
        everyone = np.ones(self.num_envs, bool)
        chosen = np.array((options or {}).get("reset_mask", everyone))
        if chosen.dtype != bool or chosen.shape != everyone.shape:
            raise InvalidArgumentError(f"reset_mask must have {self.num_envs} booleans")
        seeds: Sequence[int | None]
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        else:
            seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs:
            raise InvalidArgumentError(f"seed must be one number or {self.num_envs}, not {len(seeds)}")
        for index, each in enumerate(seeds):
            if chosen[index] and each is not None:
                self._randoms[index] = seeding.np_random(int(each))[0]
        self._restart(chosen)
        return self.task.observations(), self._info(~everyone, ~everyone, chosen)

    def step(self, actions: Values) -> tuple[Values, NDArray[np.float64], Flags, Flags, Info]:
        if not self._started.all() or (self._mode is AutoresetMode.DISABLED and self._ended.any()):
            raise ResetNeeded("call reset for every environment that has not started or has ended")
        # A batch steps all its worlds. Those that ended in the step before then start again.
        rewards, folded, failed = self.task.step(actions)
        self._steps += 1
        ended = self._ended.copy()
        self._restart(ended)
        rewards[ended], folded[ended], failed[ended] = 0, False, False
        truncated = failed | (self._steps >= self._limit)
        self._ended = folded | truncated

        everyone = np.ones(self.num_envs, bool)
        info = self._info(folded, failed, everyone)
        if self._mode is AutoresetMode.SAME_STEP and self._ended.any():
            ended, last = self._ended.copy(), np.full(self.num_envs, None)
            for index, observation in enumerate(self.task.observations()):
                last[index] = observation if ended[index] else None
            final = {"final_obs": last, "final_info": self._info(folded, failed, ended)}
            self._restart(ended)
            info = (
                self._info(~everyone, ~everyone, everyone)
                | final
                | {f"_{key}": ended.copy() for key in final}
            )
        return self.task.observations(), rewards, folded, truncated, info

    def render(self) -> Any:  # noqa: ANN401
        return (
            tuple(picture(self.task, index) for index in range(self.num_envs)) if self.render_mode else None
        )

    def close_extras(self, **_: object) -> None:
        self.task.close()
