"""Runs muslin_gpu_probe under ptxrun, and reads both programs' counters."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Counts = dict[str, int]
Option = str | int | float

THREADS_PER_BLOCK = 128


def minus(more: Counts, fewer: Counts) -> Counts:
    """ptxrun counts a whole process, so the cost of some calls is the difference between two runs."""
    return {name: more[name] - fewer[name] for name in more}


@dataclass(frozen=True)
class Emulator:
    ptxrun: Path
    probe: Path
    folder: Path

    def save(self, name: str, **options: Option) -> Path:
        """A snapshot of the hanger scene, made on the CPU."""
        snapshot = self.folder / f"{name}.snapshot"
        subprocess.run([self.probe, "save", snapshot, *_words(options)], check=True)
        return snapshot

    def step(self, snapshot: Path, multiprocessors: int, **options: Option) -> Counts:
        """The probe's counts, ptxrun's totals and its counts for the step kernel, with that one's blocks."""
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            emulate = [str(self.ptxrun), "--sms", str(multiprocessors), "--stats", file.name]
            command = [*emulate, str(self.probe), "step", str(snapshot), *_words(options)]
            output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
            stats = json.loads(Path(file.name).read_text())
        (kernel,) = (kernel for kernel in stats["kernels"] if "::step_kernel(" in kernel["name"])
        counts: Counts = json.loads(output) | stats["totals"]
        counts |= {name: value for name, value in kernel.items() if isinstance(value, int)}
        counts["blocks"] = kernel["threads"] // kernel["launches"] // THREADS_PER_BLOCK
        return counts


def _words(options: dict[str, Option]) -> list[str]:
    return [f"{name}={value}" for name, value in options.items()]
