#!/usr/bin/env python3
"""Time Muslin and NVIDIA Newton on the same scene, one after the other, on this machine's CPU.

Muslin's VBD is compared with Newton's VBD, and its projective dynamics with Newton's Style3D solver.
The scene has one cloth and one body made of spheres and capsules. Run this with a Python that has Newton:

    micromamba create -p ~/newton -c conda-forge python=3.12 "warp-lang=1.17=cpu*" newton=1.6.1 numpy
    ~/newton/bin/python bench/versus_newton.py SCENE.json --solver pd

Exit status: 0 compared; 1 a solver failed, or Newton is not installed; 2 bad input.
"""

import argparse
import contextlib
import importlib.util
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class MuslinRun:
    report: dict[str, Any]
    wall_seconds: float
    peak_megabytes: float


def read_scene(path: Path) -> dict[str, Any]:
    """The scene, if Newton can be given the same one."""
    scene: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
    if not isinstance(scene, dict) or "duration" not in scene:
        raise ValueError("this is not a scene: it has no duration")
    if len(scene.get("cloths", [])) != 1 or len(scene.get("bodies", [])) != 1:
        raise ValueError("the scene must have one cloth and one body")
    if scene["cloths"][0].get("pins") or scene.get("grippers"):
        raise ValueError("the scene must have no pins or grippers")
    for shape in scene["bodies"][0].get("shapes", []):
        if shape.get("type") not in ("sphere", "capsule"):
            raise ValueError(f"shapes must be spheres or capsules, not {shape.get('type')!r}")
    return scene


def run_muslin(command: Path, scene: Path, solver: str, threads: int, folder: Path) -> MuslinRun:
    options = ["--backend", "cpu", "--solver", solver, "--threads", str(threads)]
    start = time.perf_counter()
    with subprocess.Popen([command, "run", scene, "--out", folder, *options], stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    wall_seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"muslin run failed with exit status {os.waitstatus_to_exitcode(status)}")
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    return MuslinRun(report, wall_seconds, usage.ru_maxrss * 1024 / 1e6)


def processor_name() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.machine()


def parse_arguments() -> tuple[argparse.Namespace, dict[str, Any]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene", type=Path, help="a Muslin scene file, without comments")
    built = Path(__file__).resolve().parent.parent / "build" / "muslin"
    parser.add_argument("--muslin", type=Path, default=built, help="the command (default: build/muslin)")
    parser.add_argument("--solver", choices=["vbd", "pd"], default="vbd", help="Muslin's (default: vbd)")
    parser.add_argument("--threads", type=int, default=2, help="Muslin's threads (default: 2)")
    parser.add_argument(
        "--newton-seconds", type=float, default=0.5, help="how much of the scene Newton runs (default: 0.5)"
    )
    arguments = parser.parse_args()
    if not arguments.muslin.is_file():
        parser.error(f"{arguments.muslin} does not exist: build it, or give --muslin")
    if not arguments.newton_seconds > 0:
        parser.error("--newton-seconds must be positive")
    try:
        return arguments, read_scene(arguments.scene)
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.scene}: {error}")


def main() -> None:
    arguments, scene = parse_arguments()
    duration = scene["duration"]
    style3d = arguments.solver == "pd"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "run"
        muslin = run_muslin(
            arguments.muslin.resolve(), arguments.scene, arguments.solver, arguments.threads, folder
        )
        muslin_cost = muslin.report["step_seconds"] / duration
        print(f"CPU     {processor_name()}, {len(os.sched_getaffinity(0))} cores")
        print(
            f"Muslin  {muslin_cost:.3f} s per simulated second over {duration:g} s "
            f"({muslin.report['solver']}, {muslin.report['device']}, threads: {arguments.threads})\n"
            f"        {muslin.wall_seconds:.1f} s for the whole command, "
            f"peak memory {muslin.peak_megabytes:.0f} MB",
            flush=True,
        )
        if importlib.util.find_spec("newton") is None:
            sys.exit(f"Newton is not installed in {sys.executable}, so there is no ratio: see --help")
        # Imported only now, because a child's peak memory starts from that of its parent.
        with contextlib.redirect_stdout(sys.stderr):
            import newton_side

            seconds = min(arguments.newton_seconds, duration)
            newton_cost = newton_side.cost_per_simulated_second(scene, folder, seconds, style3d)
    print(f"Newton  {newton_cost:.3f} s per simulated second over the first {seconds:g} s")
    print(f"        {newton_side.description(style3d)}")
    print(f"Ratio   {newton_cost / muslin_cost:.1f} (Newton's time over Muslin's)")
    print("Newton's CPU path uses one thread, and is not what Newton is tuned for.")


if __name__ == "__main__":
    main()
