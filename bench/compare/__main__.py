"""Times Muslin and its peers on the same scenes, and prints a table of time and error.

The table goes to standard output. With results.json and the plot of the row `strip`, it is also saved.
Exit status: 0 measured, even if a peer is missing or a target is missed; 1 Muslin failed; 2 bad input.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import muslin

from . import machine, scenes
from .command import Command
from .peers import CannotRunError, Driver
from .results import Case, Line, Results
from .rows import ROWS
from .suite import Suite, announce

ROOT = Path(__file__).resolve().parents[2]
PEERS = {"newton": "Newton", "mujoco": "MuJoCo", "botrail": "botrail"}
PLOT = "error-against-cost.png"


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="benchmark", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--rows", nargs="+", choices=ROWS, metavar="ROW", help=f"run only these, of: {', '.join(ROWS)}")
    add("--quick", action="store_true", help="only the scenes' first moments, and `garment` only if named")
    files = ", ".join(scenes.GARMENT_FILES)
    add("--garments", type=Path, metavar="DIR", help=f"a folder with {files} (default: generated shirts)")
    add(
        "--fold-pace", type=float, default=2, metavar="N", help="the fold's --pace, from 1 to 10 (default: 2)"
    )
    add("--out", type=Path, default=ROOT / "out/benchmark", metavar="DIR", help="default: out/benchmark")
    command = os.environ.get("MUSLIN_COMMAND") or ROOT / "build/muslin"
    add(
        "--muslin",
        type=Path,
        default=command,
        metavar="FILE",
        help="the command, with libmuslin.so beside it",
    )
    add("--against", type=Path, metavar="DIR", help="a built checkout of an earlier release, to time as well")
    for key, name in PEERS.items():
        add(f"--{key}-python", default=sys.executable, metavar="FILE", help=f"a Python that has {name}")
    return parser


def check(arguments: argparse.Namespace) -> None:
    """Raises an error for bad input before anything is timed. Also loads the library."""
    if not 1 <= arguments.fold_pace <= 10:
        raise ValueError("--fold-pace must be from 1 to 10")
    if arguments.garments:
        if missing := [name for name in scenes.GARMENT_FILES if not (arguments.garments / name).is_file()]:
            raise ValueError(f"{arguments.garments} lacks {', '.join(missing)}")
        scenes.read_hanger(arguments.garments)
    if not (arguments.muslin.is_file() and os.access(arguments.muslin, os.X_OK)):
        raise ValueError(f"{arguments.muslin} is not a program: build it, or give --muslin")
    if arguments.against:
        needed = "build/muslin", "build/libmuslin.so", "capi/python/muslin/__init__.py"
        if missing := [name for name in needed if not (arguments.against / name).is_file()]:
            raise ValueError(f"{arguments.against} lacks {', '.join(missing)}")
    library = os.environ.get("MUSLIN_LIBRARY") or arguments.muslin.resolve().with_name("libmuslin.so")
    os.environ["MUSLIN_LIBRARY"] = str(Path(library).absolute())
    muslin.library_version()
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "table.md").touch()


def remarks(arguments: argparse.Namespace) -> list[str]:
    said = []
    if arguments.quick:
        said.append("This is a quick run of the scenes' first moments, so the targets are not judged.")
    if not arguments.garments:
        said.append(
            "Without `--garments`, the shirts on hangers are generated ones, as in `data/hanger.json`."
        )
    if machine.cores() < 2:
        said.append("Only one core could be used, so the figures for two threads mean nothing.")
    return said


def measure(arguments: argparse.Namespace, scratch: Path) -> int:
    peers = {}
    for key, name in PEERS.items():
        python = getattr(arguments, f"{key}_python")
        # Not resolved, since a virtual environment's Python is a link out of it.
        peers[key] = Driver(
            name, f"{key}_driver", str(Path(python).absolute()) if os.sep in python else python
        )
    garments = arguments.garments and arguments.garments.resolve()
    command = Command(arguments.muslin.resolve(), scratch)
    builds = [Driver("Muslin", "everyday_driver")]
    if arguments.against:
        builds.append(Driver("Earlier release", "everyday_driver", checkout=arguments.against.resolve()))
    suite = Suite(command, garments, arguments.quick, arguments.fold_pace, **peers, builds=builds)
    results = Results(machine.describe(), arguments.quick, {"Muslin": muslin.library_version()})
    results.remarks = remarks(arguments)
    announce(results.hardware)

    chosen = arguments.rows or [name for name in ROWS if name != "garment" or not arguments.quick]
    status, start = 0, time.monotonic()
    for name in (name for name in ROWS if name in chosen):
        announce(f"{name}, after {time.monotonic() - start:.0f} s")
        try:
            cases = ROWS[name](suite)
        except CannotRunError as error:
            cases, status = [Case(name, [Line("Muslin", failure=str(error))])], 1
        results.cases += cases
        results.versions |= {peer.name: peer.version for peer in (*builds, *peers.values()) if peer.version}
        # After every row, so that an interrupted run keeps what it has.
        (arguments.out / "results.json").write_text(results.as_json(), encoding="utf-8")
        (arguments.out / "table.md").write_text(results.as_markdown(), encoding="utf-8")
    print(results.as_markdown(), end="", flush=True)

    for case in results.cases:
        if any(line.series for line in case.lines):
            # Only the plot needs Matplotlib.
            from . import plot

            plot.draw(case, arguments.out / PLOT)
    announce(f"Saved in {arguments.out}, after {time.monotonic() - start:.0f} s")
    return status


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    try:
        check(arguments)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            return measure(arguments, Path(scratch))
    except KeyboardInterrupt:
        announce(f"Interrupted. The rows that were finished are in {arguments.out}")
        return 130


if __name__ == "__main__":
    sys.exit(main())
