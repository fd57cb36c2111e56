"""Runs OpenUSD's validators on a file, and prints their complaints and what the file holds as JSON.

Arguments: the file, and the times at which to read it, in seconds.
"""

import json
import sys
from collections.abc import Iterable

from pxr import Usd, UsdGeom, UsdValidation


def rows(vectors: Iterable[Iterable[float]]) -> list[list[float]]:
    return [list(vector) for vector in vectors]


def read_mesh(mesh: UsdGeom.Mesh, time: Usd.TimeCode) -> dict[str, object]:
    points = mesh.GetPointsAttr().Get(time)
    corners = mesh.GetFaceVertexIndicesAttr().Get(time)
    is_valid, reason = UsdGeom.Mesh.ValidateTopology(
        corners, mesh.GetFaceVertexCountsAttr().Get(time), len(points)
    )
    assert is_valid, reason
    assert len(mesh.GetNormalsAttr().Get(time)) == len(points)
    to_world = mesh.ComputeLocalToWorldTransform(time)
    pattern = UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st")
    return {
        "points": rows(to_world.Transform(point) for point in points),
        "corners": list(corners),
        "pattern": rows(pattern.ComputeFlattened(time)) if pattern else [],
    }


stage = Usd.Stage.Open(sys.argv[1])
validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
rate = stage.GetTimeCodesPerSecond()
meshes = [UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]
report = {
    "validators": len(validators),
    "complaints": [
        error.GetErrorAsString() for error in UsdValidation.ValidationContext(validators).Validate(stage)
    ],
    "unit": stage.GetMetadata("metersPerUnit"),
    "up": stage.GetMetadata("upAxis"),
    "end": stage.GetEndTimeCode() / rate,
    "meshes": {
        str(mesh.GetPath()): [read_mesh(mesh, Usd.TimeCode(round(float(t) * rate, 6))) for t in sys.argv[2:]]
        for mesh in meshes
    },
}
print(json.dumps(report))
