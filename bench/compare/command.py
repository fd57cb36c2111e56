"""Runs the muslin command, and turns its run folders into problems for the peers."""

import itertools
import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import muslin

from .jobs import Fabric, Problem, Reals, Window
from .measures import laid_flat
from .peers import CannotRunError

Scene = dict[str, Any]


@dataclass(frozen=True)
class Timed:
    """A finished run of Muslin."""

    scene: Scene
    run: muslin.Run
    problem: Problem
    #: Wall time of stepping up to each simulated time at which the run was stopped, and up to 0.
    clock: dict[float, float]

    def cost(self, start: float = 0, end: float | None = None) -> float:
        """Wall time for each simulated second between two stops."""
        end = max(self.clock) if end is None else end
        return (self.clock[end] - self.clock[start]) / (end - start)

    def frame(self, time: float) -> int:
        return int(np.abs(self.run.times - time).argmin())

    def positions(self) -> Reals:
        return np.array(self.run.positions, float)

    def window(self, start: float, frame_time: float, frame_count: int) -> Window:
        """Starts from this run's state. The velocity is the difference of the frames on either side."""
        frame, times, positions = self.frame(start), self.run.times, self.run.positions
        velocities = np.zeros(positions.shape[1:])
        if frame > 0:
            after = min(frame + 1, len(times) - 1)
            velocities += (positions[after] - positions[frame - 1]) / (times[after] - times[frame - 1])
        return Window(
            float(times[frame]), frame_time, frame_count, positions[frame].astype(float), velocities
        )


class Command:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path, self.scratch = path, scratch
        self._numbers = itertools.count()

    def _call(self, *arguments: object) -> str:
        done = subprocess.run([self.path, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            lines = done.stderr.strip().splitlines()
            raise CannotRunError(lines[-1] if lines else f"muslin ended with status {done.returncode}")
        return done.stdout

    def time(self, *arguments: object) -> float:
        """The wall time of one call."""
        start = time.perf_counter()
        self._call(*arguments)
        return time.perf_counter() - start

    def write(self, content: object) -> Path:
        path = self.scratch / f"{next(self._numbers)}.json"
        path.write_text(json.dumps(content), encoding="utf-8")
        return path

    def fabric(self, scene: Scene) -> Fabric:
        """That of the scene's cloth, with presets and defaults spelled out."""
        given = scene["cloths"][0].get("fabric", "cotton_jersey")
        keys = json.loads(self._call("fabric", given if isinstance(given, str) else self.write(given)))
        stretch, bend = (np.resize(keys[name], 2).tolist() for name in ("stretch", "bend"))
        keys.setdefault("shear", (stretch[0] * stretch[1]) ** 0.5 / (2 + 2 * keys["poisson"]))
        numbers = {name: keys[name] for name in ("density", "thickness", "shear", "damping", "friction")}
        return Fabric(stretch=(stretch[0], stretch[1]), bend=(bend[0], bend[1]), **numbers)

    def run(self, scene: Scene, threads: int, stops: list[float], *options: object) -> Timed:
        """Runs to each of the `stops` in turn, resuming from the one before."""
        return self._advance(scene, self.write(scene), {0: 0}, threads, stops, options)

    def branch(self, timed: Timed, threads: int, stops: list[float]) -> Timed:
        """Goes on with a copy of a run."""
        file = self.write(timed.scene)
        shutil.copytree(timed.run.folder, file.with_suffix(""))
        return self._advance(timed.scene, file, dict(timed.clock), threads, stops, ())

    def _advance(
        self,
        scene: Scene,
        file: Path,
        clock: dict[float, float],
        threads: int,
        stops: list[float],
        options: tuple[object, ...],
    ) -> Timed:
        folder = file.with_suffix("")
        for stop in stops:
            resume = ["--resume"] if folder.exists() else []
            machine = "--backend", "cpu", "--threads", threads
            self._call("run", file, "--out", folder, "--duration", stop, *machine, *resume, *options)
            clock[stop] = muslin.load_run(folder).report["step_seconds"]
        run = muslin.load_run(folder)
        return Timed(scene, run, self._problem(scene, run), clock)

    def _problem(self, scene: Scene, run: muslin.Run) -> Problem:
        (cloth,) = run.cloths.values()
        positions, triangles = run.positions[0].astype(float), run.triangles.astype(np.int64)
        if cloth.mesh.pattern is None:
            pattern = laid_flat(positions[triangles])
        else:
            pattern = cloth.mesh.pattern.astype(float)
            pattern[np.linalg.det(pattern[:, 1:] - pattern[:, :1]) < 0] *= [-1, 1]
        air = scene.get("air", {})
        return Problem(
            positions=positions,
            triangles=triangles,
            pattern=pattern,
            pinned=np.load(run.folder / "pinned.npy").astype(np.int64),
            fabric=self.fabric(scene),
            gravity=np.array(scene.get("gravity", [0, 0, -9.81]), float),
            air_drag=air.get("density", 1.2) * air.get("drag_coefficient", 1.2) / 2,
            air_damping=air.get("damping", 0),
            bodies=run.report["bodies"],
            times=run.times,
            poses=np.array(run.poses),
        )
