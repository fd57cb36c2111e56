"""Prints one mesh of a USD file as JSON, for usd.cpp. The build embeds this file in libmuslin_io.

Arguments: the file; the prim's path or name, which may be empty; and the most vertices and triangles. Text
on standard input is read in place of the file's content. A fault in the file is printed as {"error": cause}.
Nothing is printed, and the exit status is NO_OPENUSD, if OpenUSD is missing.
"""

import json
import math
import re
import sys
from collections.abc import Iterable
from typing import Any

NO_OPENUSD = 3
MAX_LISTED = 20
MAX_COORDINATE = 1e15

try:
    from pxr import Gf, Sdf, Tf, Usd, UsdGeom  # type: ignore[import-not-found]
except ImportError:
    sys.exit(NO_OPENUSD)

# An animated attribute gives its first sample, and any other its one value.
START = Usd.TimeCode.EarliestTime()


class BadFileError(Exception):
    """A mistake in the user's file."""


def listing(prims: list[Usd.Prim]) -> str:
    more = f" and {len(prims) - MAX_LISTED} more" if len(prims) > MAX_LISTED else ""
    return ", ".join(str(prim.GetPath()) for prim in prims[:MAX_LISTED]) + more


def choose_mesh(stage: Usd.Stage, wanted: str) -> UsdGeom.Mesh:
    """The mesh at that path or of that name, or else the only one beneath such a prim."""
    meshes = [prim for prim in stage.Traverse(Usd.TraverseInstanceProxies()) if prim.IsA(UsdGeom.Mesh)]
    if not meshes:
        raise BadFileError("has no Mesh prim")

    def is_wanted(path: Sdf.Path) -> bool:
        return wanted.rstrip("/") in ("", str(path), path.name)

    matches = [prim for prim in meshes if is_wanted(prim.GetPath())]
    matches = matches or [prim for prim in meshes if any(map(is_wanted, prim.GetPath().GetPrefixes()))]
    if not matches:
        raise BadFileError(f'has no mesh at "{wanted}"; its meshes are {listing(meshes)}')
    if len(matches) > 1:
        raise BadFileError(f'has {len(matches)} meshes; choose one with "prim" or --prim: {listing(matches)}')
    return UsdGeom.Mesh(matches[0])


def coordinates(vectors: Iterable[Iterable[float]], name: str) -> list[list[float]]:
    rows = [list(vector) for vector in vectors]
    for index, row in enumerate(rows):
        if not all(math.isfinite(value) and abs(value) <= MAX_COORDINATE for value in row):
            raise BadFileError(f"{name}[{index}] is not finite, or is too large for a coordinate")
    return rows


def texture_coordinates(mesh: UsdGeom.Mesh, corners: list[int]) -> tuple[list[list[float]], list[int]]:
    """The values of primvars:st, or of the first other set, and an index into them for each face corner."""
    primvars = [
        primvar
        for primvar in UsdGeom.PrimvarsAPI(mesh).GetPrimvarsWithAuthoredValues()
        if primvar.GetPrimvarName() == "st" or primvar.GetTypeName() == Sdf.ValueTypeNames.TexCoord2fArray
    ]
    primvar = min(primvars, key=lambda each: each.GetPrimvarName() != "st", default=None)
    if primvar is None or primvar.GetInterpolation() not in ("faceVarying", "vertex", "varying"):
        return [], []
    name = primvar.GetName()
    if not primvar.GetTypeName().isArray or primvar.GetTypeName().scalarType.type.typeName[:6] != "GfVec2":
        raise BadFileError(f"{name} is a {primvar.GetTypeName()}, not an array of pairs")
    values = coordinates(primvar.Get(START) or [], name)
    indices = list(primvar.GetIndices(START) if primvar.IsIndexed() else range(len(values)))
    if not all(0 <= index < len(values) for index in indices):
        raise BadFileError(f"{name}:indices has an index outside its {len(values)} values")
    per_corner = primvar.GetInterpolation() == "faceVarying"
    needed = len(corners) if per_corner else len(mesh.GetPointsAttr().Get(START))
    if len(indices) != needed:
        raise BadFileError(f"{name} has {len(indices)} entries, and its interpolation calls for {needed}")
    return values, indices if per_corner else [indices[vertex] for vertex in corners]


def check_size(mesh: UsdGeom.Mesh, max_vertices: int, max_triangles: int) -> None:
    """Looks at OpenUSD's own arrays, which are small beside the lists that describe() makes."""
    vertices = len(mesh.GetPointsAttr().Get(START) or [])
    faces = len(mesh.GetFaceVertexCountsAttr().Get(START) or [])
    triangles = max(faces, len(mesh.GetFaceVertexIndicesAttr().Get(START) or []) - 2 * faces)
    for count, limit, noun in (vertices, max_vertices, "vertices"), (triangles, max_triangles, "triangles"):
        if count > limit:
            raise BadFileError(f"has at least {count} {noun}, and the limit is {limit}")


def describe(mesh: UsdGeom.Mesh) -> dict[str, Any]:
    stage = mesh.GetPrim().GetStage()
    to_world = mesh.ComputeLocalToWorldTransform(START)
    points = [to_world.Transform(Gf.Vec3d(point)) for point in mesh.GetPointsAttr().Get(START) or []]
    counts = list(mesh.GetFaceVertexCountsAttr().Get(START) or [])
    corners = list(mesh.GetFaceVertexIndicesAttr().Get(START) or [])
    if not corners:
        raise BadFileError(f"{mesh.GetPath()} has no faces")
    if sum(counts) != len(corners) or min(counts) < 0:
        raise BadFileError(f"faceVertexCounts does not add up to the {len(corners)} faceVertexIndices")
    for vertex in (min(corners), max(corners)):
        if not 0 <= vertex < len(points):
            raise BadFileError(f"there is no point {vertex}; the mesh has {len(points)}, counted from 0")
    unit = UsdGeom.GetStageMetersPerUnit(stage)
    if not 0 < unit < math.inf:
        raise BadFileError(f"metersPerUnit must be above 0, not {unit}")
    up = UsdGeom.GetStageUpAxis(stage).upper()
    if up not in ("Y", "Z"):
        raise BadFileError(f'upAxis must be "Y" or "Z", not "{up}"')
    uv, uv_indices = texture_coordinates(mesh, corners)
    return {
        "prim": str(mesh.GetPath()),
        "unit": unit,
        "unit_is_stated": UsdGeom.StageHasAuthoredMetersPerUnit(stage),
        "up": up,
        "up_is_stated": stage.HasAuthoredMetadata("upAxis"),
        "points": coordinates(points, "points"),
        "counts": counts,
        "corners": corners,
        "holes": list(mesh.GetHoleIndicesAttr().Get(START) or []),
        "uv": uv,
        "uv_indices": uv_indices,
        "subsets": {
            subset.GetPrim().GetName(): list(subset.GetIndicesAttr().Get(START) or [])
            for subset in UsdGeom.Subset.GetGeomSubsets(mesh, UsdGeom.Tokens.face)
        },
    }


def open_stage(path: str) -> Usd.Stage:
    text = sys.stdin.buffer.read().decode()
    if not text:
        return Usd.Stage.Open(path)
    # A layer in memory under the file's own name, so that relative references still resolve.
    layer = Sdf.Layer.New(Sdf.FileFormat.FindById("usda"), path)
    layer.ImportFromString(text)
    return Usd.Stage.Open(layer)


def read(path: str, prim: str, max_vertices: int, max_triangles: int) -> dict[str, Any]:
    try:
        stage = open_stage(path)
        mesh = choose_mesh(stage, prim)
        check_size(mesh, max_vertices, max_triangles)
        return describe(mesh)
    except BadFileError as error:
        return {"error": str(error)}
    except (TypeError, ValueError) as error:
        return {
            "error": f"an attribute of the mesh has the wrong type ({str(error).strip().splitlines()[0]})"
        }
    except Tf.ErrorException as error:
        cause = re.sub(r"\s+", " ", error.args[0].commentary).strip()
        return {"error": f"OpenUSD cannot read it: {cause[:300]}"}


if __name__ == "__main__":
    sys.stdout.write(json.dumps(read(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))))
