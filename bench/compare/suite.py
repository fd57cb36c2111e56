"""What the rows share: the solvers, and the runs that more than one row needs."""

import functools
import sys
from dataclasses import dataclass, field
from pathlib import Path

from . import scenes
from .command import Command, Scene, Timed
from .peers import Driver

SOLVER_NAMES = {"vbd": "Muslin VBD", "pd": "Muslin PD"}


def name_of(timed: Timed) -> str:
    return SOLVER_NAMES[timed.run.report["solver"]]


def size_of(timed: Timed) -> str:
    return f"{len(timed.problem.positions):,} vertices"


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Garment:
    """The large garment: all of it on two threads, and a `span` of it on one, both from the run `before`."""

    before: Timed
    one: Timed
    two: Timed
    span: tuple[float, float]


@dataclass
class Suite:
    command: Command
    garments: Path | None
    quick: bool
    fold_pace: float
    newton: Driver
    mujoco: Driver
    botrail: Driver
    #: This build, and perhaps an earlier release.
    builds: list[Driver]
    _shakes: dict[tuple[str, int], Timed] = field(default_factory=dict, init=False)

    @functools.cached_property
    def shirt_scene(self) -> Scene:
        return scenes.shaken_shirt(self.garments, self.command.scratch)

    def shake(self, solver: str, threads: int) -> Timed:
        if (solver, threads) not in self._shakes:
            announce(f"  {SOLVER_NAMES[solver]}, threads: {threads}")
            stops = [0.2] if self.quick else [*scenes.SHAKING, self.shirt_scene["duration"]]
            timed = self.command.run(self.shirt_scene, threads, stops, "--solver", solver)
            self._shakes[solver, threads] = timed
        return self._shakes[solver, threads]

    @functools.cached_property
    def garment(self) -> Garment:
        announce("  Muslin, the large garment")
        scene = scenes.hung_garment(self.garments, self.command.scratch)
        start, end = (1 / 30, 2 / 30) if self.quick else (0.5, 1)
        common = self.command.run(scene, 2, [start])
        two = self.command.branch(common, 2, [end] if self.quick else [end, scene["duration"]])
        return Garment(common, self.command.branch(common, 1, [end]), two, (start, end))

    def median_run(self, scene: Scene, threads: int, duration: float) -> Timed:
        """For runs so short that a single timing is mostly noise: the middle one of three."""
        runs = [self.command.run(scene, threads, [duration]) for _ in range(1 if self.quick else 3)]
        return sorted(runs, key=Timed.cost)[len(runs) // 2]
