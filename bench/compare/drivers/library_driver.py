"""Muslin's library by itself. The command's peak memory is mostly that of drawing its picture."""

import time
from pathlib import Path

import numpy as np

import muslin

from ..jobs import SlideJob, SlideTrack, serve

STEP = 0.01


def status_bytes(key: str) -> int:
    lines = Path("/proc/self/status").read_text(encoding="utf-8").splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(f"{key}:"))


def work(job: SlideJob) -> list[SlideTrack]:
    mesh = muslin.tshirt(
        posture="flat",
        cell=0.0125,
        body_width=0.36 * job.size,
        body_length=0.5 * job.size,
        sleeve_length=0.14 * job.size,
        sleeve_width=0.16 * job.size,
        neck_width=0.12 * job.size,
        neck_depth=0.06 * job.size,
    )
    before = status_bytes("VmRSS")
    with muslin.World(backend="cpu", thread_count=1, **job.solver) as world:
        world.set_environment(air_density=0)
        world.add_body(muslin.plane(), friction=job.friction)
        shirt = world.add_cloth(mesh, position=(0, 0, 0.001), velocity=(job.speed, 0, 0))
        first = shirt.positions
        start = time.perf_counter()
        for _ in range(round(job.duration / STEP)):
            world.step(STEP)
        seconds = time.perf_counter() - start
        memory = status_bytes("VmHWM") - before
        return [SlideTrack(seconds / job.duration, np.array([first, shirt.positions]), memory_bytes=memory)]


if __name__ == "__main__":
    serve(muslin.library_version(), work)
