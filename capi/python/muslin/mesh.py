"""Cloth meshes: your own, and generated ones."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _convert
from ._handle import Owner
from .errors import InvalidArgumentError
from .records import SheetOptions, TshirtOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Mesh:
    """The shape that a cloth is made from. It holds copies of the arrays.

    positions: (N, 3) [m].
    triangles: (T, 3) vertex indices.
    pattern: (T, 3, 2), each corner in the flat cutting pattern [m], weft along u and warp along v.
    stitches: (S, 2) vertex indices.
    landmarks: vertex indices by name.
    """

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        *,
        pattern: ArrayLike | None = None,
        stitches: ArrayLike = (),
        landmarks: Mapping[str, int] | None = None,
    ) -> None:
        self.positions = _convert.reals("positions", positions, (None, 3), np.float32)
        self.triangles = _convert.indices("triangles", triangles, (None, 3))
        corners = (len(self.triangles), 3, 2)
        self.pattern = None if pattern is None else _convert.reals("pattern", pattern, corners, np.float32)
        self.stitches = _convert.indices("stitches", stitches, (None, 2))
        self.landmarks = dict(landmarks or {})

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.positions)} vertices and {len(self.triangles)} triangles>"


def cloth_def(mesh: Mesh, position: ArrayLike, orientation: ArrayLike) -> _abi.ClothDef:
    if not isinstance(mesh, Mesh):
        raise InvalidArgumentError(f"mesh must be a Mesh, not {type(mesh).__name__}")
    # Its arrays may have been replaced since they were checked.
    mesh = Mesh(mesh.positions, mesh.triangles, pattern=mesh.pattern, stitches=mesh.stitches)
    definition = _convert.defaults(_abi.ClothDef)
    definition.pose = _convert.pose(position, orientation)
    definition.vertex_count, definition.positions = len(mesh.positions), _convert.pointer(mesh.positions)
    definition.triangle_count, definition.triangles = len(mesh.triangles), _convert.pointer(mesh.triangles)
    definition.stitch_count, definition.stitches = len(mesh.stitches), _convert.pointer(mesh.stitches)
    definition.pattern = _convert.pointer(mesh.pattern)
    return definition


def _generate(create: str, definition: ctypes.Structure) -> Mesh:
    made = Owner("mesh", create, definition)
    cloth = _convert.defaults(_abi.ClothDef)
    made.call("muslin_mesh_fill_cloth_def", cloth)
    count, name, vertex = ctypes.c_uint32(), ctypes.c_char_p(), ctypes.c_uint32()
    made.call("muslin_mesh_get_landmark_count", count)
    landmarks = {}
    for index in range(count.value):
        made.call("muslin_mesh_get_landmark", index, name, vertex)
        landmarks[(name.value or b"").decode()] = vertex.value
    return Mesh(
        _convert.copied(cloth.positions, cloth.vertex_count, 3),
        _convert.copied(cloth.triangles, cloth.triangle_count, 3),
        pattern=_convert.copied(cloth.pattern, cloth.triangle_count, 3, 2),
        stitches=_convert.copied(cloth.stitches, cloth.stitch_count, 2),
        landmarks=landmarks,
    )


def sheet(**options: Unpack[SheetOptions]) -> Mesh:
    """A level rectangle centred on the origin, weft along X and warp along Y."""
    return _generate("muslin_mesh_create_sheet", _convert.define(_abi.SheetDef, SheetOptions, options))


def tshirt(**options: Unpack[TshirtOptions]) -> Mesh:
    """A T-shirt. The default one stands upright around the default hanger."""
    return _generate("muslin_mesh_create_tshirt", _convert.define(_abi.TshirtDef, TshirtOptions, options))
