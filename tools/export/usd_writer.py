"""Writes a USD file for usd_export.cpp. The build embeds this file in the muslin command.

The argument is the file to write. Beside it lie clip.json, and arrays.bin, into which that points. With no
argument, the exit status only tells whether OpenUSD is there.
"""

import json
import mmap
import sys
from array import array
from pathlib import Path
from typing import Any

try:
    from pxr import Gf, Kind, Sdf, Tf, Usd, UsdGeom, UsdUtils, Vt  # type: ignore[import-not-found]
except ImportError:
    sys.exit(1)


class Writer:
    def __init__(self, stage: Usd.Stage, clip: dict[str, Any], arrays: mmap.mmap) -> None:
        self.stage = stage
        self.arrays = arrays
        self.codes = [round(time * clip["fps"], 6) for time in clip["times"]]

    def path_for(self, parent: str, name: str) -> Sdf.Path:
        """Names that differ may give the same identifier, so it gets a number if it is taken."""
        UsdGeom.Scope.Define(self.stage, parent)
        identifier = Tf.MakeValidIdentifier(name)
        path, number = Sdf.Path(parent).AppendChild(identifier), 1
        while self.stage.GetPrimAtPath(path):
            number += 1
            path = Sdf.Path(parent).AppendChild(f"{identifier}_{number}")
        return path

    def samples(self, listed: list[Any]) -> list[tuple[Usd.TimeCode, slice]]:
        """What never changes is written without a time."""
        if len(listed) == 1:
            return [(Usd.TimeCode.Default(), slice(*listed[0][1]))]
        return [(Usd.TimeCode(self.codes[frame]), slice(*place)) for frame, place in listed]

    def vectors(self, kind: type[Vt.Vec3fArray], place: slice, width: int) -> Vt.Vec3fArray:
        data = self.arrays[place]
        return kind.FromBuffer(memoryview(data).cast("f", (len(data) // (4 * width), width)))

    def add_mesh(self, path: Sdf.Path, source: dict[str, Any]) -> UsdGeom.Mesh:
        mesh = UsdGeom.Mesh.Define(self.stage, path)
        mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
        mesh.CreateDoubleSidedAttr(True)
        mesh.CreateDisplayColorAttr([Gf.Vec3f(*source["colour"])])
        for time, place in self.samples(source["points"]):
            points = self.vectors(Vt.Vec3fArray, place, 3)
            mesh.GetPointsAttr().Set(points, time)
            mesh.GetExtentAttr().Set(UsdGeom.PointBased.ComputeExtent(points), time)
        for time, place in self.samples(source["normals"]):
            mesh.GetNormalsAttr().Set(self.vectors(Vt.Vec3fArray, place, 3), time)
        for time, place in self.samples(source["triangles"]):
            corners = array("i", self.arrays[place])
            mesh.GetFaceVertexIndicesAttr().Set(Vt.IntArray.FromBuffer(corners), time)
            mesh.GetFaceVertexCountsAttr().Set(Vt.IntArray(len(corners) // 3, [3]), time)
        if "pattern" in source:
            pattern = UsdGeom.PrimvarsAPI(mesh).CreatePrimvar(
                "st", Sdf.ValueTypeNames.TexCoord2fArray, UsdGeom.Tokens.faceVarying
            )
            for time, place in self.samples(source["pattern"]):
                pattern.Set(self.vectors(Vt.Vec2fArray, place, 2), time)
        return mesh

    def add_cloth(self, cloth: dict[str, Any]) -> None:
        mesh = self.add_mesh(self.path_for("/Run/Cloths", cloth["name"]), cloth["mesh"])
        mesh.GetPrim().SetMetadata("displayName", cloth["name"])

    def add_body(self, body: dict[str, Any]) -> None:
        frame = UsdGeom.Xform.Define(self.stage, self.path_for("/Run/Bodies", body["name"]))
        frame.GetPrim().SetMetadata("displayName", body["name"])
        shift, orient = frame.AddTranslateOp(), frame.AddOrientOp(UsdGeom.XformOp.PrecisionDouble)
        moves = any(pose != body["poses"][0] for pose in body["poses"])
        for time, pose in zip(self.codes if moves else [Usd.TimeCode.Default()], body["poses"], strict=False):
            shift.Set(Gf.Vec3d(*pose[:3]), time)
            orient.Set(Gf.Quatd(*pose[3:]), time)
        if "mesh" in body:
            self.add_mesh(frame.GetPath().AppendChild("shapes"), body["mesh"])


def write_layer(path: Path) -> None:
    clip = json.loads(path.with_name("clip.json").read_bytes())
    stage = Usd.Stage.CreateNew(str(path))
    with path.with_name("arrays.bin").open("rb") as file:
        writer = Writer(stage, clip, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, UsdGeom.LinearUnits.meters)
    stage.SetTimeCodesPerSecond(clip["fps"])
    stage.SetFramesPerSecond(clip["fps"])
    stage.SetStartTimeCode(writer.codes[0])
    stage.SetEndTimeCode(writer.codes[-1])
    root = UsdGeom.Xform.Define(stage, "/Run").GetPrim()
    Usd.ModelAPI(root).SetKind(Kind.Tokens.component)
    stage.SetDefaultPrim(root)
    for cloth in clip["cloths"]:
        writer.add_cloth(cloth)
    for body in clip["bodies"]:
        writer.add_body(body)
    stage.Save()


def write(path: Path) -> bool:
    layer = path.with_suffix(".usdc") if path.suffix == ".usdz" else path
    write_layer(layer)
    return layer == path or bool(UsdUtils.CreateNewUsdzPackage(Sdf.AssetPath(str(layer)), str(path)))


if __name__ == "__main__" and len(sys.argv) > 1:
    try:
        sys.exit(0 if write(Path(sys.argv[1])) else 1)
    except (Tf.ErrorException, OSError) as error:
        print(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(1)
