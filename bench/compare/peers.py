"""Starts the drivers."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import muslin


class CannotRunError(Exception):
    """A solver is not installed, or it failed. The message says why."""


@dataclass
class Driver:
    name: str
    #: Of the package `drivers`.
    module: str
    python: str = sys.executable
    #: A built checkout of Muslin, if the driver is not to use this one.
    checkout: Path | None = None
    #: Known once it has run.
    version: str = ""

    def run(self, jobs: Sequence[object]) -> list[list[Any]]:
        """For each job, its tracks."""
        package = (
            self.checkout / "capi/python" if self.checkout else Path(muslin.__file__).resolve().parents[1]
        )
        packages = [Path(__file__).resolve().parents[1], package]
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, packages)),
            # NumPy's idle threads would spin beside the solver.
            "OPENBLAS_NUM_THREADS": "1",
        }
        if self.checkout:
            environment["MUSLIN_LIBRARY"] = str(self.checkout / "build/libmuslin.so")
        with tempfile.TemporaryDirectory() as scratch:
            question, answer = Path(scratch, "jobs"), Path(scratch, "tracks")
            question.write_bytes(pickle.dumps(list(jobs)))
            command = [self.python, "-m", f"compare.drivers.{self.module}", str(question), str(answer)]
            try:
                done = subprocess.run(
                    command, cwd=scratch, env=environment, capture_output=True, text=True, check=False
                )
            except OSError as error:
                raise CannotRunError(f"{self.python} cannot be started: {error.strerror}") from error
            if done.returncode != 0:
                lines = done.stderr.strip().splitlines()
                killed = done.returncode < 0 or not lines
                raise CannotRunError(f"it ended with status {done.returncode}" if killed else lines[-1])
            reply: tuple[str, list[list[Any]]] = pickle.loads(answer.read_bytes())
        self.version = reply[0]
        return reply[1]
