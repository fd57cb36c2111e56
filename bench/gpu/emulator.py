"""Runs muslin_gpu_probe under ptxrun, and reads both programs' counters."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Counts = dict[str, int]
Option = str | int | float
Record = dict[str, Any]


def minus(more: Counts, fewer: Counts) -> Counts:
    """ptxrun counts a whole process, so the cost of some calls is the difference between two runs."""
    return {name: more[name] - fewer[name] for name in more}


@dataclass(frozen=True)
class Emulator:
    ptxrun: Path
    probe: Path
    folder: Path

    def save(self, name: str, **options: Option) -> Path:
        """A snapshot of a scene, made on the CPU."""
        snapshot = self.folder / f"{name}.snapshot"
        subprocess.run([self.probe, "save", snapshot, *_words(options)], check=True)
        return snapshot

    def step(self, snapshot: Path, multiprocessors: int, **options: Option) -> Counts:
        """The probe's counts, ptxrun's totals and its counts for the step kernel."""
        counts, stats = self._run("--stats", snapshot, multiprocessors, "", options)
        counts |= stats["totals"]
        return counts | {name: value for name, value in _step_kernel(stats).items() if isinstance(value, int)}

    def model(
        self, snapshot: Path, multiprocessors: int, team: str, **options: Option
    ) -> tuple[Counts, Record]:
        """The probe's counts, and the model of the step kernel. `team` is for MUSLIN_CUDA_TEAM."""
        counts, model = self._run("--model", snapshot, multiprocessors, team, options)
        return counts, _step_kernel(model)

    def _run(
        self, report: str, snapshot: Path, multiprocessors: int, team: str, options: dict[str, Option]
    ) -> tuple[Counts, Record]:
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            emulate = [str(self.ptxrun), "--arch", "90", "--sms", str(multiprocessors), report, file.name]
            command = [*emulate, str(self.probe), "step", str(snapshot), *_words(options)]
            environment = os.environ | {"MUSLIN_CUDA_TEAM": team}
            output = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout
            return json.loads(output), json.loads(Path(file.name).read_text())


def _step_kernel(report: Record) -> Record:
    kernels: list[Record] = report["kernels"]
    (kernel,) = (kernel for kernel in kernels if "::step_kernel(" in kernel["name"])
    return kernel


def _words(options: dict[str, Option]) -> list[str]:
    return [f"{name}={value}" for name, value in options.items()]
