"""Shows cloth in MuJoCo's viewer and renderer. Those light only a triangle's front, so each goes twice."""

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from .._convert import reals
from ..errors import InvalidArgumentError
from ..things import Cloth

_BLUE = (0.25, 0.45, 0.8, 1.0)
#: Each side is moved out by this much, so that the two neither hide nor shadow each other [m].
_OFFSET = 0.0003


def add_skin(spec: mujoco.MjSpec, name: str, cloth: Cloth, rgba: ArrayLike = _BLUE) -> None:
    """Adds the cloth to a model that is not yet compiled, as a smooth skin with no part in the physics."""
    positions, front = cloth.positions, cloth.triangles.astype(int)
    count = 2 * len(positions)
    skin = spec.add_skin()
    skin.name = name
    skin.rgba = reals("rgba", rgba, (4,), np.float32)
    skin.inflate = _OFFSET
    skin.vert = np.vstack([positions, positions]).ravel().tolist()
    skin.face = np.vstack([front, front[:, ::-1] + len(positions)]).ravel().tolist()
    skin.bodyname = ["world"]
    skin.bindpos = [0, 0, 0]
    skin.bindquat = [1, 0, 0, 0]
    skin.vertid = [list(range(count))]
    skin.vertweight = [[1.0] * count]


def update_skin(model: mujoco.MjModel, name: str, cloth: Cloth) -> None:
    """Moves that skin to where the cloth is. Call it before `viewer.sync` or `renderer.update_scene`."""
    skin = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_SKIN, name)
    if skin < 0:
        raise InvalidArgumentError(f"the model has no skin {name!r}: call add_skin before compiling it")
    positions = cloth.positions
    if model.skin_vertnum[skin] != 2 * len(positions):
        raise InvalidArgumentError(f"the skin {name!r} is of another cloth, or the cloth has torn: use draw")
    model.skin_vert[model.skin_vertadr[skin] :][: 2 * len(positions)] = np.vstack([positions, positions])


def draw(scene: mujoco.MjvScene, cloth: Cloth, rgba: ArrayLike = _BLUE) -> None:
    """Appends the cloth's triangles to `renderer.scene` or `viewer.user_scn`.

    It is slower than a skin, and shows facets, but it works with a compiled model and with cloth that tears.
    """
    front = cloth.positions.astype(np.float64)[cloth.triangles]
    corners = np.vstack([front, front[:, ::-1]])
    if scene.ngeom + len(corners) > scene.maxgeom:
        raise InvalidArgumentError(
            f"the scene needs a max_geom of {scene.ngeom + len(corners)}, not {scene.maxgeom}"
        )
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normals = np.cross(first, second)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), np.finfo(float).tiny)
    # MuJoCo's triangle spans the X and Y axes of its frame, which need not be orthonormal.
    frames = np.stack([first, second, normals], axis=2).reshape(-1, 9)
    colour, size, triangle = reals("rgba", rgba, (4,), np.float32), np.ones(3), mujoco.mjtGeom.mjGEOM_TRIANGLE
    origins = corners[:, 0] + _OFFSET * normals
    for geom, corner, frame in zip(scene.geoms[scene.ngeom :], origins, frames, strict=False):
        mujoco.mjv_initGeom(geom, triangle, size, corner, frame, colour)
        geom.objtype, geom.objid, geom.segid = mujoco.mjtObj.mjOBJ_UNKNOWN, -1, -1
        geom.category = mujoco.mjtCatBit.mjCAT_DYNAMIC
    scene.ngeom += len(corners)
