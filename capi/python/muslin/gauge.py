"""Measurements of a cloth from its positions alone, for rewards and checks."""

from __future__ import annotations

import ctypes
import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _convert
from ._convert import ORIGIN, UNTURNED, Record
from ._handle import Owner, Resource
from ._library import call
from .geometry import Geometry, shape_def
from .mesh import Mesh, cloth_def
from .records import Clearance, Extent, Folds, OpeningValues, Stretch, TorsoOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Opening(OpeningValues):
    """A rim of the cloth, such as a hem."""

    #: In order along the rim.
    vertices: NDArray[np.uint32]


def _vector(name: str, value: ArrayLike) -> object:
    return _convert.pointer(_convert.reals(name, value, (3,), np.float64))


class Gauge(Resource):
    """Needs no world, so it serves a live cloth and a recording alike. It starts where the cloth would."""

    def __init__(
        self, mesh: Mesh, *, position: ArrayLike = ORIGIN, orientation: ArrayLike = UNTURNED
    ) -> None:
        self._handle = Owner("gauge", "muslin_gauge_create", cloth_def(mesh, position, orientation))

    def set_positions(self, positions: ArrayLike) -> None:
        checked = _convert.reals("positions", positions, (None, 3), np.float32)
        self._handle.call("muslin_gauge_set_positions", _convert.pointer(checked), len(checked))

    def _measure(
        self, name: str, kind: type[ctypes.Structure], record: type[Record], *arguments: object
    ) -> Record:
        struct = _convert.defaults(kind)
        self._handle.call(name, *arguments, struct)
        return _convert.read(struct, record)

    def extent(self) -> Extent:
        """The box around the cloth, and the area of its shadow."""
        return self._measure("muslin_gauge_get_extent", _abi.Extent, Extent)

    def stretch(self) -> Stretch:
        """Over the edges: length / rest length - 1."""
        return self._measure("muslin_gauge_get_stretch", _abi.Stretch, Stretch)

    def find_crossings(self) -> NDArray[np.float64]:
        """(n, 3): where the cloth passes through itself."""
        with self._handle.lock:
            return _convert.listed(
                functools.partial(self._handle.call, "muslin_gauge_find_crossings"), np.float64, 3
            )

    def clearance(
        self, shape: Geometry, position: ArrayLike = ORIGIN, orientation: ArrayLike = UNTURNED
    ) -> Clearance:
        """How a shape lies to the cloth's mesh, when its body has this pose."""
        placed = shape_def(shape), _convert.pose(position, orientation)
        return self._measure("muslin_gauge_get_clearance", _abi.Clearance, Clearance, *placed)

    def _opening_count(self) -> int:
        count = ctypes.c_uint32()
        self._handle.call("muslin_gauge_get_opening_count", count)
        return count.value

    def openings(self) -> list[Opening]:
        """From the longest rim at the start to the shortest."""
        openings, rim = [], _convert.defaults(_abi.Opening)
        with self._handle.lock:
            for index in range(self._opening_count()):
                self._handle.call("muslin_gauge_get_opening", index, rim)
                openings.append(
                    _convert.read(rim, Opening, vertices=_convert.copied(rim.vertices, rim.vertex_count))
                )
        return openings

    def opening_gap(self, index: int, across: ArrayLike, forward: ArrayLike) -> float:
        """How far it gapes along `forward`, in the plane through its centre with the normal `across`."""
        gap = ctypes.c_double()
        directions = _vector("across", across), _vector("forward", forward)
        self._handle.call("muslin_gauge_get_opening_gap", _convert.whole("index", index), *directions, gap)
        return gap.value

    def winding(self, points: ArrayLike) -> NDArray[np.int32]:
        """For each of (n, 3) points: 1 inside the cloth with its openings capped, and 0 outside."""
        checked = _convert.reals("points", points, (None, 3), np.float64)
        windings = np.empty(len(checked), np.int32)
        arguments = _convert.pointer(checked), len(checked), _convert.pointer(windings)
        self._handle.call("muslin_gauge_get_winding", *arguments)
        return windings

    def cap_crossings(
        self, shape: Geometry, position: ArrayLike = ORIGIN, orientation: ArrayLike = UNTURNED
    ) -> NDArray[np.uint32]:
        """For each opening, how often a shape crosses its cap."""
        counts = np.empty(self._opening_count(), np.uint32)
        placed = shape_def(shape), _convert.pose(position, orientation)
        self._handle.call("muslin_gauge_get_cap_crossings", *placed, _convert.pointer(counts), len(counts))
        return counts

    def set_torso(self, **torso: Unpack[TorsoOptions]) -> None:
        """Picks the material points for `folds`, from where the cloth is now."""
        self._handle.call("muslin_gauge_set_torso", _convert.define(_abi.TorsoDef, TorsoOptions, torso))

    def folds(self) -> Folds:
        """RMS depths of the folds on the torso."""
        return self._measure("muslin_gauge_get_folds", _abi.Folds, Folds)


def outline_distance(corners: ArrayLike, point: ArrayLike) -> float:
    """From a point to a closed outline of (n, 3) corners, seen from above. It is negative inside."""
    checked = _convert.reals("corners", corners, (None, 3), np.float64)
    distance = ctypes.c_double()
    call(
        "muslin_outline_get_distance",
        _convert.pointer(checked),
        len(checked),
        _vector("point", point),
        distance,
    )
    return distance.value
