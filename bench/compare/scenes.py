"""The scenes, as the contents of scene files."""

import json
import math
import re
from pathlib import Path

import numpy as np

import muslin

from .command import Scene
from .jobs import Fabric
from .measures import GRAVITY, wave_speed

SHIRT, HANGER, GARMENT = GARMENT_FILES = "unisex_shirt.obj", "unisex_shirt.hanger.json", "Female_T_Shirt.usd"
SHIRT_FABRIC = {
    "density": 0.1,
    "thickness": 0.003,
    "stretch": 200,
    "bend": 2e-5,
    "damping": 1e-4,
    "friction": 0.3,
}
GARMENT_FABRIC = {
    **SHIRT_FABRIC,
    "density": 0.3,
    "thickness": 0.002,
    "stretch": 100,
    "shear": 10,
    "bend": [3e-5, 6e-5],
}
#: Where the hanger is clear inside that garment.
GARMENT_HANGER_POSITION = [0, 0.0166, 1.4447]
SHAKING = 3, 5
BALL_RADIUS = 0.15
STRIP_PERIOD = 0.09
STRIP_FPS = 100
#: When the ball of `dropped_shirt` starts to push it.
TOUCH = 5


def example(name: str) -> Scene:
    """A scene of the data folder, which may have lines of comment."""
    folder = muslin.data_folder()
    scene: Scene = json.loads(re.sub(r"(?m)^\s*//.*$", "", (folder / name).read_text(encoding="utf-8")))
    for body in scene["bodies"]:
        if "motion" in body:
            body["motion"] = str(folder / body["motion"])
    return scene


def read_hanger(garments: Path) -> Scene:
    """The hanger's position and shapes. Raises ValueError if its file is something else."""
    try:
        keys = json.loads((garments / HANGER).read_text(encoding="utf-8"))
        shapes = [{"type": "sphere", **sphere} for sphere in keys["spheres"]]
        shapes += [{"type": "capsule", **capsule} for capsule in keys["capsules"]]
        x, y, z = map(float, keys["position"])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(
            f"{garments / HANGER} must hold a position, spheres and capsules: {error!r}"
        ) from error
    return {"position": [x, y, z], "shapes": shapes}


def _on_hanger(cloth: Scene, hanger: Scene, duration: float, motion: Path) -> Scene:
    """Writes the motion file: 5 cm to either side at 1 Hz, faded in and out over the span of shaking."""
    times = np.arange(round(120 * duration) + 1) / 120
    turns = np.clip(times, *SHAKING) - SHAKING[0]
    sway = 0.05 * np.sin(2 * np.pi * turns) * np.sin(np.pi * turns / 2) ** 2 * (times < SHAKING[1])
    rows = np.column_stack([times, hanger["position"] + np.outer(sway, [1, 0, 0])])
    np.savetxt(motion, rows, fmt="%.9g", delimiter=",", header="t,x,y,z", comments="")
    return {
        "duration": duration,
        "solver": {"substep": 1 / 600},
        "cloths": [{"name": "shirt", **cloth}],
        "bodies": [{"name": "hanger", "friction": 0.3, "shapes": hanger["shapes"], "motion": str(motion)}],
    }


def shaken_shirt(garments: Path | None, scratch: Path) -> Scene:
    if garments is None:
        return example("hanger.json")
    cloth = {"mesh": str(garments / SHIRT), "fabric": SHIRT_FABRIC}
    return _on_hanger(cloth, read_hanger(garments), 6, scratch / "shirt.csv")


def hung_garment(garments: Path | None, scratch: Path) -> Scene:
    if garments is None:
        scene = example("hanger.json")
        scene["cloths"][0].update(mesh={"generator": "tshirt", "cell": 0.0045}, fabric=GARMENT_FABRIC)
    else:
        cloth = {"mesh": str(garments / GARMENT), "fabric": GARMENT_FABRIC}
        hanger = {**read_hanger(garments), "position": GARMENT_HANGER_POSITION}
        scene = _on_hanger(cloth, hanger, 2.5, scratch / "garment.csv")
    return {**scene, "duration": 2.5, "air": {"damping": 4}}


def strip_length(fabric: Fabric) -> float:
    return wave_speed(fabric) * STRIP_PERIOD / 4


def released_strip(fabric: Fabric, cell: float, solver: Scene) -> Scene:
    """A strip, twelve cells wide, hangs along -Y and bounces twice. Nothing damps it."""
    length = strip_length(fabric)
    heights = muslin.sheet(width=12 * cell, length=length, cell=cell).positions[:, 1]
    cloth = {
        "mesh": {"generator": "sheet", "width": 12 * cell, "length": length, "cell": cell},
        "fabric": {**vars(fabric), "stretch": fabric.stretch[0], "damping": 0},
        "pins": [{"vertices": np.flatnonzero(heights > heights.max() - cell / 100).tolist()}],
    }
    return {
        "duration": 2 * STRIP_PERIOD,
        "fps": STRIP_FPS,
        "gravity": [0, -GRAVITY, 0],
        "air": {"density": 0},
        "solver": solver,
        "cloths": [cloth],
    }


def sheet_over_ball(solver: Scene) -> Scene:
    """Its fabric is isotropic and it has no air, so that MuJoCo can be given the same."""
    fabric = {"density": 0.15, "thickness": 0.002, "stretch": 200, "bend": 1e-5, "damping": 1e-3}
    mesh = {"generator": "sheet", "width": 0.6, "length": 0.6, "cell": 0.02}
    ball = {"type": "sphere", "center": [0, 0, BALL_RADIUS], "radius": BALL_RADIUS}
    return {
        "duration": 1,
        "fps": 50,
        "air": {"density": 0},
        "solver": solver,
        "cloths": [{"mesh": mesh, "fabric": fabric, "position": [0, 0, 2 * BALL_RADIUS + 0.02]}],
        "bodies": [{"shapes": [ball]}, {"shapes": [{"type": "plane"}]}],
    }


def dropped_shirt() -> Scene:
    """The fold's shirt falls aslant on a floor. When it has lain for a while, a ball pushes its hem."""
    tilt = 0.3
    cloth = {
        **example("fold.json")["cloths"][0],
        "position": [0, 0, 0.25],
        "orientation": [math.cos(tilt / 2), 0, math.sin(tilt / 2), 0],
    }
    ball = {
        "position": [0, -0.5, 0],
        "shapes": [{"type": "sphere", "radius": 0.05}],
        "moves": [{"from": TOUCH, "until": TOUCH + 1, "by": [0, 0.3, 0]}],
    }
    return {"duration": TOUCH + 1, "cloths": [cloth], "bodies": [{"shapes": [{"type": "plane"}]}, ball]}
