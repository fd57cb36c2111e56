"""Turns MuJoCo's geoms into shapes in their bodies' frames."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from .. import geometry
from ..errors import InvalidArgumentError

#: Vertices and triangles.
Surface = tuple[NDArray[np.float64], NDArray[np.int64]]

#: From pole to pole. An ellipsoid's mesh then lies within 0.5% of its greatest radius from it.
_ELLIPSOID_BANDS = 24


def _bands(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Two triangles for each cell of a grid of vertex indices. Where corners coincide, there is one."""
    a, b, c, d = (part.ravel() for part in (rows[:-1, :-1], rows[:-1, 1:], rows[1:, 1:], rows[1:, :-1]))
    triangles = np.concatenate([np.column_stack([a, b, c]), np.column_stack([a, c, d])])
    distinct: NDArray[np.bool_] = np.all(triangles != np.roll(triangles, 1, axis=1), axis=1)
    return triangles[distinct]


def _ellipsoid(radii: NDArray[np.float64]) -> Surface:
    around = 2 * _ELLIPSOID_BANDS
    polar, turn = np.meshgrid(
        np.linspace(0, np.pi, _ELLIPSOID_BANDS + 1)[1:-1],
        np.arange(around) * 2 * np.pi / around,
        indexing="ij",
    )
    rings = np.stack([np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)], axis=-1)
    vertices = np.vstack([rings.reshape(-1, 3), [0, 0, 1], [0, 0, -1]]) * radii
    rows = np.vstack([np.full(around, polar.size), np.arange(polar.size).reshape(polar.shape)])
    rows = np.vstack([rows, np.full(around, polar.size + 1)])
    return vertices, _bands(np.column_stack([rows, rows[:, 0]]))


def _height_field(model: mujoco.MjModel, field: int) -> Surface:
    """Closed by its sides and its base."""
    rows, columns, start = model.hfield_nrow[field], model.hfield_ncol[field], model.hfield_adr[field]
    half_x, half_y, height, depth = model.hfield_size[field]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    top = np.column_stack([x.ravel(), y.ravel(), model.hfield_data[start : start + x.size] * height])
    grid = np.arange(x.size).reshape(x.shape)
    rim = np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])
    base = np.vstack([top[rim], [0, 0, 0]])
    base[:, 2] = -depth
    skirt = np.vstack([np.full(len(rim), x.size + len(rim)), x.size + np.arange(len(rim)), rim])
    return np.vstack([top, base]), np.vstack([_bands(grid), _bands(np.column_stack([skirt, skirt[:, 0]]))])


def _mesh(model: mujoco.MjModel, mesh: int) -> Surface:
    vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    return vertices.astype(np.float64), model.mesh_face[model.mesh_faceadr[mesh] :][
        : model.mesh_facenum[mesh]
    ]


def geometry_of(model: mujoco.MjModel, geom: int) -> geometry.Geometry:
    size, center, turn = model.geom_size[geom], model.geom_pos[geom], model.geom_quat[geom]
    matrix = np.empty((3, 3))
    mujoco.mju_quat2Mat(matrix.reshape(9), turn)
    axis = matrix[:, 2]
    friction = float(model.geom_friction[geom, 0])
    kind = mujoco.mjtGeom(model.geom_type[geom]).name.removeprefix("mjGEOM_").lower()
    match kind:
        case "plane":
            return geometry.plane(center, axis, friction=friction)
        case "sphere":
            return geometry.sphere(size[0], center, friction=friction)
        case "capsule":
            return geometry.capsule(
                center - size[1] * axis, center + size[1] * axis, size[0], friction=friction
            )
        case "cylinder":
            return geometry.cylinder(
                center - size[1] * axis, center + size[1] * axis, size[0], friction=friction
            )
        case "box":
            return geometry.box(2 * size, center, turn, friction=friction)
        case "ellipsoid":
            vertices, triangles = _ellipsoid(size)
        case "hfield":
            vertices, triangles = _height_field(model, model.geom_dataid[geom])
        case "mesh" | "sdf" if model.geom_dataid[geom] >= 0:
            vertices, triangles = _mesh(model, model.geom_dataid[geom])
        case _:
            raise InvalidArgumentError(f"a geom of the type {kind} cannot be a shape")
    return geometry.mesh_shape(vertices @ matrix.T + center, triangles, friction=friction)
