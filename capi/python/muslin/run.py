"""Reads the folders that `muslin run` writes."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import FileError, InvalidArgumentError
from .mesh import Mesh

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class RunCloth:
    """One cloth of a run, with its own vertex numbers."""

    #: As it was before it was placed, with its landmarks. A Gauge can be made from it.
    mesh: Mesh
    #: (F, n, 3)
    positions: NDArray[np.float32] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Frame:
    """All cloths at one time. The vertices that tearing has added by then follow the meshes' own."""

    time: float
    positions: NDArray[np.float32]
    triangles: NDArray[np.int32]
    #: For each vertex, the one that it was torn from, or else itself.
    parents: NDArray[np.int32]
    held: NDArray[np.int32] | None


@dataclass(frozen=True, eq=False)
class _Tears:
    #: Rows of frame and parent, and of frame, triangle, corner and vertex.
    vertices: NDArray[np.int32]
    corners: NDArray[np.int32]
    #: Frame f has the rows from starts[f] to starts[f + 1] of the other two.
    starts: NDArray[np.int64]
    positions: NDArray[np.float32]
    held: NDArray[np.int32] | None


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """F frames of N vertices, B bodies and S shapes. The frames stay on disk until they are used.

    The arrays are of the meshes as they started. If `torn`, draw and measure `frame(index)` instead.
    """

    folder: Path
    #: (F,)
    times: NDArray[np.float64]
    #: (F, N, 3), of all cloths one after another.
    positions: NDArray[np.float32]
    #: (T, 3)
    triangles: NDArray[np.int32]
    #: (F, B, 7): position, then w, x, y, z.
    poses: NDArray[np.float64]
    #: (F, B, 6)
    wrenches: NDArray[np.float64]
    #: (F, S, 6)
    shape_wrenches: NDArray[np.float64]
    #: (F, N): the index of the gripper that holds each vertex, or -1. None in a run without grippers.
    held: NDArray[np.int32] | None
    cloths: dict[str, RunCloth]
    #: Names, in the order of the arrays.
    bodies: list[str]
    grippers: list[str]
    #: report.json and contents.json.
    report: dict[str, Any]
    contents: dict[str, Any]
    _tears: _Tears | None

    @property
    def torn(self) -> bool:
        return self._tears is not None

    def frame(self, index: int) -> Frame:
        index = range(len(self.times))[index]
        positions, triangles = np.array(self.positions[index]), self.triangles.copy()
        parents = np.arange(len(positions), dtype=np.int32)
        held = None if self.held is None else np.array(self.held[index])
        if tears := self._tears:
            rows = slice(*tears.starts[index : index + 2])
            positions = np.vstack([positions, tears.positions[rows]])
            parents = np.append(parents, tears.vertices[: rows.stop - rows.start, 1])
            if held is not None and tears.held is not None:
                held = np.append(held, tears.held[rows])
            for _, triangle, corner, vertex in tears.corners[tears.corners[:, 0] <= index].tolist():
                triangles[triangle, corner] = vertex
        return Frame(float(self.times[index]), positions, triangles, parents, held)

    def __repr__(self) -> str:
        return f"<Run in {self.folder}: {len(self.times)} frames of {', '.join(self.cloths)}>"


def _document(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: cannot read it as part of a run: {error}") from error
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise FileError(f"{path}: this version reads only format {_FORMAT}")
    return document


def _array(path: Path, *row: int, least: int = 0) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise FileError(f"{path}: cannot read it as an array: {error}") from error
    if array.ndim == 0 or array.shape[1:] != row or len(array) < least:
        raise FileError(f"{path}: its shape is {array.shape}, but the run needs {(least, *row)}")
    return array


def _cloths(
    folder: Path, entries: list[dict[str, Any]], positions: NDArray[np.float32]
) -> dict[str, RunCloth]:
    vertices, triangles, stitches = (
        np.cumsum([0, *(entry[count] for entry in entries)])
        for count in ("vertex_count", "triangle_count", "stitch_count")
    )
    rest = _array(folder / "rest_positions.npy", 3, least=vertices[-1])
    corners = _array(folder / "triangles.npy", 3, least=triangles[-1])
    pattern = _array(folder / "pattern.npy", 3, 2, least=triangles[-1])
    pairs = _array(folder / "stitches.npy", 2, least=stitches[-1])
    cloths = {}
    for k, entry in enumerate(entries):
        own, faces = slice(*vertices[k : k + 2]), slice(*triangles[k : k + 2])
        mesh = Mesh(
            rest[own],
            corners[faces] - own.start,
            pattern=pattern[faces] if entry["rest_shape"] == "pattern" else None,
            stitches=pairs[stitches[k] : stitches[k + 1]] - own.start,
            landmarks={landmark["name"]: landmark["vertex"] for landmark in entry["landmarks"]},
        )
        cloths[entry["name"]] = RunCloth(mesh, positions[:, own])
    return cloths


def _tears(folder: Path, frame_count: int, has_grippers: bool) -> _Tears | None:
    positions = folder / "torn_positions.npy"
    # A run makes torn_vertices.npy last, before it writes a row to any of these files.
    if not (folder / "torn_vertices.npy").exists() and not (positions.exists() and len(_array(positions, 3))):
        return None
    vertices = np.array(_array(folder / "torn_vertices.npy", 2))
    starts = np.cumsum([0, *np.searchsorted(vertices[:, 0], np.arange(frame_count), side="right")])
    if starts[-1] == 0:
        return None
    corners = np.array(_array(folder / "torn_corners.npy", 4))
    held = _array(folder / "torn_held.npy", least=starts[-1]) if has_grippers else None
    return _Tears(vertices, corners, starts, _array(positions, 3, least=starts[-1]), held)


def _load(folder: Path, contents: dict[str, Any]) -> Run:
    times = np.array(_array(folder / "times.npy"))

    def frames(name: str, *row: int) -> NDArray[Any]:
        # During a run and after a kill, the other arrays may be ahead of the times.
        return _array(folder / f"{name}.npy", *row, least=len(times))[: len(times)]

    vertex_count = sum(cloth["vertex_count"] for cloth in contents["cloths"])
    bodies = contents["bodies"]
    positions = frames("positions", vertex_count, 3)
    return Run(
        folder=folder,
        times=times,
        positions=positions,
        triangles=np.array(_array(folder / "triangles.npy", 3)),
        poses=frames("poses", len(bodies), 7),
        wrenches=frames("wrenches", len(bodies), 6),
        shape_wrenches=frames("shape_wrenches", sum(len(body["shapes"]) for body in bodies), 6),
        held=frames("held", vertex_count) if contents["grippers"] else None,
        cloths=_cloths(folder, contents["cloths"], positions),
        bodies=[body["name"] for body in bodies],
        grippers=list(contents["grippers"]),
        report=_document(folder / "report.json"),
        contents=contents,
        _tears=_tears(folder, len(times), bool(contents["grippers"])),
    )


def load_run(folder: str | os.PathLike[str]) -> Run:
    """Opens a run, also one that was stopped or is still going. A damaged one raises FileError."""
    path = Path(folder) / "contents.json"
    try:
        return _load(Path(folder), _document(path))
    except (KeyError, TypeError, InvalidArgumentError) as error:
        raise FileError(f"{path}: it does not describe this run: {error!r}") from error
