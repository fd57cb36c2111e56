"""Recognises a garment in a bare mesh: its landmarks, its shoulders, and a hanger that fits it."""

import ctypes
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from . import _abi, _convert
from ._library import call
from .errors import InvalidArgumentError
from .geometry import Geometry, hanger
from .mesh import Mesh
from .records import HangerOptions, Shoulders


@dataclass(frozen=True, eq=False)
class HangerFit:
    """For `world.add_body(fit.shapes, position=fit.position, orientation=fit.orientation)`."""

    #: The arguments of `hanger` that make `shapes`.
    options: HangerOptions
    shapes: list[Geometry]
    position: NDArray[np.float64]
    orientation: NDArray[np.float64]


def _garment_def(mesh: Mesh) -> _abi.GarmentDef:
    if not isinstance(mesh, Mesh):
        raise InvalidArgumentError(f"mesh must be a Mesh, not {type(mesh).__name__}")
    positions = _convert.reals("positions", mesh.positions, (None, 3), np.float64)
    triangles = _convert.indices("triangles", mesh.triangles, (None, 3))
    stitches = _convert.indices("stitches", mesh.stitches, (None, 2))
    definition = _convert.defaults(_abi.GarmentDef)
    definition.vertex_count, definition.positions = len(positions), _convert.pointer(positions)
    definition.triangle_count, definition.triangles = len(triangles), _convert.pointer(triangles)
    definition.stitch_count, definition.stitches = len(stitches), _convert.pointer(stitches)
    return definition


def find_landmarks(mesh: Mesh) -> dict[str, int]:
    """The landmarks that `tshirt` names, on a mesh with a neckline, two cuffs and a hem.

    The mesh must be posed as worn, along Y or Z. Any other mesh has no landmarks.
    """
    definition, count = _garment_def(mesh), ctypes.c_uint32()
    call("muslin_garment_find_landmarks", definition, None, None, 0, count)
    names, vertices = (ctypes.c_char_p * count.value)(), (ctypes.c_uint32 * count.value)()
    call("muslin_garment_find_landmarks", definition, names, vertices, len(names), count)
    return {name.decode(): vertex for name, vertex in zip(names, vertices, strict=True)}


def find_shoulders(mesh: Mesh) -> Shoulders | None:
    """The neckline and shoulders of a garment that stands along Z, or None if it has none."""
    shoulders = _convert.defaults(_abi.Shoulders)
    call("muslin_garment_find_shoulders", _garment_def(mesh), shoulders)
    return _convert.read(shoulders, Shoulders) if shoulders.found else None


def fit_hanger(mesh: Mesh, clearance: float = 0.004) -> HangerFit:
    """A hanger inside a garment that stands along Z, `clearance` [m] from its mesh.

    Raises InvalidMeshError if the garment has no shoulders, or no room in them.
    """
    definition, pose = _convert.defaults(_abi.HangerDef), _abi.Pose()
    gap = _convert.real("clearance", clearance)
    call("muslin_garment_fit_hanger", _garment_def(mesh), gap, definition, pose)
    options = cast(HangerOptions, {name: getattr(definition, name) for name in HangerOptions.__annotations__})
    return HangerFit(options, hanger(**options), np.array(pose.position[:]), np.array(pose.orientation[:]))
