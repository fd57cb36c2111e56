"""What users wait for besides plain steps, with a small and a large shirt."""

from pathlib import Path

import muslin

from .. import scenes
from ..command import Command
from ..jobs import WaitJob
from ..peers import Driver
from ..results import Case, Line
from ..suite import Suite, announce

CELLS = 0.019, 0.0065
FRAMES = 6


def _through_command(command: Command, cell: float, folder: Path) -> dict[str, float]:
    scene = scenes.example("hanger.json")
    scene["cloths"][0]["mesh"] = {"generator": "tshirt", "cell": cell}
    scene.update(duration=(FRAMES - 1) / 120, fps=120)
    folder.mkdir()
    run, garment, one = folder / "run", folder / "shirt.obj", ("--threads", 1)
    whole = command.time("run", command.write(scene), "--out", run, "--backend", "cpu", *one)
    return {
        "`run`, less its steps": whole - muslin.load_run(run).report["step_seconds"],
        "`export` of an OBJ": command.time("export", run, "--no-bodies", "--out", garment),
        f"`export` of {FRAMES} frames as glTF": command.time("export", run, "--out", folder / "run.glb"),
        "`inspect`, which loads that OBJ": command.time("inspect", garment, "--picture", "none"),
        f"`measure` of {FRAMES} frames": command.time("measure", run),
        "`render` of a picture": command.time("render", run, "--out", folder / "one.png", *one),
        "`render`, for each frame": command.time("render", run, "--out", folder / "#.png", *one) / FRAMES,
    }


def _times(suite: Suite, driver: Driver, cell: float) -> dict[str, float]:
    announce(f"  {driver.name}, cells of {cell} m")
    times: dict[str, float] = driver.run([WaitJob(cell, 1 if suite.quick else 3)])[0][0]
    scratch = suite.command.scratch / f"{driver.name} {cell}"
    path = driver.checkout / "build/muslin" if driver.checkout else suite.command.path
    scratch.mkdir()
    return times | _through_command(Command(path, scratch), cell, scratch / "files")


def waits(suite: Suite) -> list[Case]:
    cases = []
    for cell in (0.05,) if suite.quick else CELLS:
        own, *earlier = (_times(suite, driver, cell) for driver in suite.builds)
        lines = [
            Line(name, 1, seconds, ratio=earlier[0][name] / seconds if earlier else None)
            for name, seconds in own.items()
        ]
        size = len(muslin.tshirt(cell=cell).positions)
        cases.append(Case(f"Waits, {size:,} vertices", lines, is_once=True))
    cases[0].note = (
        "A jersey shirt on a hanger, through Python and then through the command. The flawed shirt has 300 "
        "edges of 0.5 mm, and its front pokes through its back. A ratio is the earlier release's time over "
        "this build's. `muslin_bench` times such calls through C."
    )
    return cases
