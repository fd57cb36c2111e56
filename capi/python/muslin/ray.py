"""Parameter sweeps and rollouts on a Ray cluster. It needs the package `ray`.

Each job is a chain of Ray tasks. A task goes on from a checkpoint and returns the next, which the calling
process keeps. When a worker or its machine dies, Ray runs that one task again, and it gives the same bits.
"""

import itertools
import pickle
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
import ray
from numpy.typing import NDArray
from ray import cloudpickle

from ._convert import whole
from .errors import InvalidArgumentError, MuslinError
from .snapshot import Snapshot
from .world import World

Parameter = TypeVar("Parameter")
Record = TypeVar("Record")

#: Jobs beyond these wait unstarted, which bounds the memory that checkpoints take.
_MOST_STARTED = 1024


class JobError(MuslinError):
    """Some jobs failed. The others ran to their end."""

    def __init__(self, results: list[Any], errors: dict[int, Exception]) -> None:
        super().__init__(results, errors)
        #: What would have been returned, with None for each failed job.
        self.results = results
        #: By the job's index.
        self.errors = errors

    def __str__(self) -> str:
        first = min(self.errors)
        return f"{len(self.errors)} of {len(self.results)} jobs failed. Job {first}: {self.errors[first]}"


@dataclass(frozen=True, eq=False)
class Episode:
    """T steps. There are T + 1 observations, since the first is that of the reset."""

    seed: int
    observations: NDArray[Any]
    actions: NDArray[Any]
    rewards: NDArray[np.float64]
    terminated: bool
    truncated: bool
    #: Of the last step.
    info: dict[str, Any]


class _Job(Protocol):
    def advance(self, steps: int | None) -> tuple[list[Any], bool]:
        """Goes on for that many steps at most. Returns their records, and whether it has ended."""


def _run_stretch(checkpoint: bytes, steps: int | None) -> tuple[list[Any], bytes | None]:
    # As bytes, since Ray would hand over a job's arrays read-only.
    job = pickle.loads(checkpoint)
    records, ended = job.advance(steps)
    return records, None if ended else cloudpickle.dumps(job)


def _run(
    jobs: list[_Job],
    finish: Callable[[int, list[Any]], Record],
    checkpoint_every: int | None,
    options: Mapping[str, Any] | None,
) -> list[Record]:
    if checkpoint_every is not None and whole("checkpoint_every", checkpoint_every) < 1:
        raise InvalidArgumentError("checkpoint_every must be at least 1, or None")
    if not ray.is_initialized():
        raise MuslinError("call ray.init() first")
    task = ray.remote(_run_stretch).options(**{"num_cpus": 1, "max_retries": 10, **(options or {})})
    records: list[list[Any]] = [[] for _ in jobs]
    errors: dict[int, Exception] = {}
    waiting = iter(enumerate(jobs))
    running: dict[Any, int] = {}
    try:
        while True:
            for index, job in itertools.islice(waiting, _MOST_STARTED - len(running)):
                running[task.remote(cloudpickle.dumps(job), checkpoint_every)] = index
            if not running:
                break
            (done,), _ = ray.wait(list(running))
            index = running.pop(done)
            try:
                stretch, checkpoint = ray.get(done)
            except ray.exceptions.RayError as error:
                errors[index] = error
                continue
            records[index] += stretch
            if checkpoint is not None:
                running[task.remote(checkpoint, checkpoint_every)] = index
    finally:
        for unfinished in running:
            ray.cancel(unfinished)
    if errors:
        raise JobError([None if k in errors else finish(k, each) for k, each in enumerate(records)], errors)
    return [finish(index, each) for index, each in enumerate(records)]


@dataclass
class _Simulation:
    build: Callable[[Any], World]
    step: Callable[[World, Any, int], Any]
    parameter: Any
    length: int
    done: int = 0
    snapshot: Snapshot | None = None

    def advance(self, steps: int | None) -> tuple[list[Any], bool]:
        end = self.length if steps is None else min(self.done + steps, self.length)
        # It is built again for its backend and threads, which a snapshot leaves alone.
        with self.build(self.parameter) as world:
            if self.snapshot is not None:
                world.restore(self.snapshot)
            records = [self.step(world, self.parameter, index) for index in range(self.done, end)]
            self.done = end
            self.snapshot = world.snapshot() if end < self.length else None
        return records, end == self.length


@dataclass
class _Rollout:
    make: Callable[[], Any]
    policy: Callable[[Any], Any]
    seed: int
    environment: Any = None
    observation: Any = None

    def advance(self, steps: int | None) -> tuple[list[Any], bool]:
        records: list[Any] = []
        if self.environment is None:
            self.environment = self.make()
            if steps is not None and hasattr(self.environment.unwrapped, "_ezpickle_args"):
                raise InvalidArgumentError(
                    "this environment loses its state when pickled: use no checkpoints"
                )
            self.observation, _ = self.environment.reset(seed=self.seed)
            records.append(np.array(self.observation))
        for _ in itertools.islice(itertools.count(), steps):
            action = self.policy(self.observation)
            self.observation, reward, terminated, truncated, info = self.environment.step(action)
            records.append(
                (np.array(self.observation), np.array(action), reward, terminated, truncated, info)
            )
            if terminated or truncated:
                self.environment.close()
                return records, True
        return records, False


def grid(**axes: Iterable[Any]) -> list[dict[str, Any]]:
    """Every combination of the values, with the last axis changing fastest."""
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def sweep(
    build: Callable[[Parameter], World],
    step: Callable[[World, Parameter, int], Record],
    parameters: Iterable[Parameter],
    steps: int,
    *,
    checkpoint_every: int | None = 100,
    options: Mapping[str, Any] | None = None,
) -> list[list[Record]]:
    """Simulates a world for each parameter, and returns for each the records of all its steps.

    `build(parameter)` makes the world. `step(world, parameter, index)` advances it and returns a record; it
    must keep no state outside the world, and may run twice for one index. `options` go to Ray's tasks.
    """
    jobs: list[_Job] = [_Simulation(build, step, each, whole("steps", steps)) for each in parameters]
    return _run(jobs, lambda _, records: records, checkpoint_every, options)


def rollouts(
    make: Callable[[], Any],
    policy: Callable[[Any], Any],
    seeds: Iterable[int],
    *,
    checkpoint_every: int | None = None,
    options: Mapping[str, Any] | None = None,
) -> list[Episode]:
    """Plays one episode for each seed, in a Gymnasium environment from `make()` whose spaces are arrays.

    Each episode has its own copy of `policy`, which maps an observation to an action. Checkpoints pickle
    both, so the environment must keep its state then, as Muslin's does. Without them, episodes start again.
    """
    listed = [whole("each seed", seed, bits=64) for seed in seeds]

    def episode(index: int, records: list[Any]) -> Episode:
        observations, actions, rewards, *_ = zip(*records[1:], strict=True)
        arrays = np.array([records[0], *observations]), np.array(actions), np.array(rewards, np.float64)
        terminated, truncated, info = records[-1][3:]
        return Episode(listed[index], *arrays, bool(terminated), bool(truncated), info)

    return _run([_Rollout(make, policy, seed) for seed in listed], episode, checkpoint_every, options)
