"""What the two MuJoCo examples share: loading, eased moves, and playing with or without a window."""

import argparse
import math
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

import muslin
from muslin.mujoco import Bridge, add_skin, update_skin

#: It yields the name of its phase after every step.
Script = Iterator[str]
Vector = NDArray[np.float64]

FRAME = 1 / 30


def load(file: str, cloth: muslin.Cloth) -> tuple[mujoco.MjModel, mujoco.MjData]:
    """A model beside this file, with a skin for the cloth."""
    spec = mujoco.MjSpec.from_file(str(Path(__file__).with_name(file)))
    add_skin(spec, "cloth", cloth)
    model = spec.compile()
    return model, mujoco.MjData(model)


def shares(model: mujoco.MjModel, seconds: float) -> Iterator[float]:
    """For each step of a move that starts and ends at rest, how much of it is done."""
    count = round(seconds / model.opt.timestep)
    return ((1 - math.cos(math.pi * step / count)) / 2 for step in range(1, count + 1))


def play(description: str | None, bridge: Bridge, cloth: muslin.Cloth, script: Script) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--view", action="store_true", help="watch it in MuJoCo's viewer")
    if not parser.parse_args().view:
        for _ in script:
            pass
        return

    from mujoco.viewer import launch_passive

    others = set(threading.enumerate())
    with launch_passive(bridge.model, bridge.data) as viewer:
        drawing = set(threading.enumerate()) - others
        shown, due = -math.inf, time.monotonic()
        for _ in script:
            if bridge.data.time >= shown + FRAME and viewer.is_running():
                with viewer.lock():
                    update_skin(bridge.model, "cloth", cloth)
                viewer.sync()
                time.sleep(max(0, due - time.monotonic()))
                shown, due = bridge.data.time, time.monotonic() + FRAME
    # The viewer closes in its own thread, and crashes if Python ends first.
    for thread in drawing:
        thread.join()
