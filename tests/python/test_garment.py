"""Landmarks, shoulders and hangers, found on generated shirts from which all but the mesh is taken."""

import ctypes

import numpy as np
import pytest

import muslin
from muslin import _abi, _convert
from muslin._library import call


def bare(mesh, angle=0.0):
    """Rotated about Z."""
    cosine, sine = np.cos(angle), np.sin(angle)
    rotation = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    return muslin.Mesh(mesh.positions @ rotation.T, mesh.triangles, stitches=mesh.stitches)


@pytest.mark.parametrize("seams", ["shared", "stitched"])
def test_landmarks_agree_with_the_generators(seams):
    shirt = muslin.tshirt(cell=0.02, seams=seams)
    found = muslin.find_landmarks(bare(shirt))
    assert found.keys() == shirt.landmarks.keys()
    for name, vertex in found.items():
        # A bare mesh shows no seams, so two cells are allowed.
        assert np.linalg.norm(shirt.positions[vertex] - shirt.positions[shirt.landmarks[name]]) < 0.04, name


def test_shoulders_are_measured_and_lined_up():
    shoulders = muslin.find_shoulders(bare(muslin.tshirt(cell=0.02, neck_width=0.16), 0.6))
    assert shoulders.rotation == pytest.approx([np.cos(0.3), 0, 0, -np.sin(0.3)], abs=2e-3)
    # The shirt is opened up, which takes a few centimetres from the widths of its pattern.
    assert 0.14 < shoulders.neck_width < 0.165
    assert 0.46 < shoulders.trunk_width < 0.52


@pytest.mark.parametrize("angle", [0, 0.6])
def test_a_fitted_hanger_is_clear_of_the_shirt_and_holds_it(angle):
    shirt = bare(muslin.tshirt(cell=0.04), angle)
    fit = muslin.fit_hanger(shirt, clearance=0.005)
    pose = {"position": fit.position, "orientation": fit.orientation}
    gauge = muslin.Gauge(shirt)
    # It is lowered in steps of 2 mm.
    assert 0.005 <= min(gauge.clearance(shape, **pose).gap for shape in fit.shapes) < 0.008

    world = muslin.World(backend="cpu", thread_count=1)
    world.add_body(fit.shapes, **pose)
    cloth = world.add_cloth(shirt)
    world.step(0.5)
    assert cloth.positions[:, 2].max() > shirt.positions[:, 2].max() - 0.05


def test_a_sheet_is_no_garment():
    sheet = muslin.sheet()
    assert muslin.find_landmarks(sheet) == {}
    assert muslin.find_shoulders(sheet) is None
    with pytest.raises(muslin.InvalidMeshError, match="no neckline"):
        muslin.fit_hanger(sheet)


def test_a_hanger_that_finds_no_room_is_an_error():
    with pytest.raises(muslin.InvalidMeshError, match="no room"):
        muslin.fit_hanger(muslin.tshirt(cell=0.04), clearance=0.1)
    with pytest.raises(muslin.InvalidArgumentError, match="clearance"):
        muslin.fit_hanger(muslin.tshirt(cell=0.04), clearance=-1)


@pytest.mark.parametrize("find", [muslin.find_landmarks, muslin.find_shoulders, muslin.fit_hanger])
@pytest.mark.parametrize(
    ("positions", "triangle", "stitches", "cause"),
    [
        (np.eye(3), [0, 1, 3], [], "triangle 0 uses vertex 3"),
        (np.eye(3), [0, 1, 1], [], "triangle 0 uses a vertex twice"),
        (np.full((3, 3), np.nan), [0, 1, 2], [], "vertex 0"),
        (np.eye(3), [0, 1, 2], [[0, 7]], "stitch 0 ends at vertex 7"),
        (np.eye(3), [0, 1, 2], [[0, 1]], "close every triangle"),
    ],
)
def test_a_bad_mesh_is_named(find, positions, triangle, stitches, cause):
    with pytest.raises(muslin.InvalidMeshError, match=cause):
        find(muslin.Mesh(positions, [triangle], stitches=stitches))


def test_a_mesh_with_no_extent_has_nothing():
    point = muslin.tshirt(cell=0.04)
    point.positions[:] = 0
    assert muslin.find_landmarks(point) == {}
    assert muslin.find_shoulders(point) is None


def test_a_definition_without_arrays_is_refused():
    with pytest.raises(muslin.InvalidArgumentError, match="positions is a null pointer"):
        call(
            "muslin_garment_find_landmarks",
            _convert.defaults(_abi.GarmentDef),
            None,
            None,
            0,
            ctypes.c_uint32(),
        )
