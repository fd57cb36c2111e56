"""Folders that the real command wrote."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import patch

import muslin

SHEET = {"generator": "sheet", "width": 0.2, "length": 0.2, "cell": 0.05}


def run_scene(folder, scene):
    (folder / "scene.json").write_text(json.dumps(scene))
    command = [os.environ["MUSLIN_COMMAND"], "run", folder / "scene.json", "--out", folder / "run"]
    subprocess.run([*command, "--backend", "cpu"], check=True, capture_output=True)
    return folder / "run"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    scene = {
        "duration": 0.25,
        "fps": 16,
        "cloths": [{"name": "low", "mesh": SHEET}, {"name": "high", "mesh": SHEET, "position": [0, 0, 1]}],
        "bodies": [{"name": "floor", "position": [0, 0, -0.01], "shapes": [{"type": "plane"}]}],
        "grippers": [{"name": "peg", "cloth": "high", "vertices": [3], "closed": [[0, 1]]}],
    }
    return run_scene(tmp_path_factory.mktemp("recorded"), scene)


@pytest.fixture
def folder(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "run")


def test_a_run_loads_in_one_line(recorded):
    run, mesh = muslin.load_run(recorded), patch()
    assert_allclose(run.times, np.arange(5) / 16)
    assert (run.bodies, run.grippers, list(run.cloths)) == (["floor"], ["peg"], ["low", "high"])
    assert (run.report["status"], run.torn) == ("finished", False)
    high = run.cloths["high"]
    assert_array_equal(high.mesh.triangles, mesh.triangles)
    assert_array_equal(high.mesh.pattern, mesh.pattern)
    assert high.mesh.landmarks == mesh.landmarks
    assert_allclose(high.positions[:, 3] - mesh.positions[3] - (0, 0, 1), 0, atol=1e-6)
    assert_array_equal(np.flatnonzero(run.held[-1] == 0), [len(mesh.positions) + 3])
    assert run.wrenches[-1, 0, 2] == pytest.approx(-0.04 * 0.19 * 9.81, rel=0.02)
    assert_array_equal(run.frame(-1).positions, run.positions[-1])
    assert muslin.Gauge(high.mesh).extent().footprint == pytest.approx(0.04)


def test_a_killed_run_ends_at_its_last_time(folder):
    np.save(folder / "times.npy", np.load(folder / "times.npy")[:3])
    run = muslin.load_run(folder)
    assert len(run.positions) == len(run.poses) == len(run.held) == len(run.cloths["low"].positions) == 3


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("contents.json", lambda path: path.unlink()),
        ("contents.json", lambda path: path.write_text('{"format": 99}')),
        ("contents.json", lambda path: path.write_text('{"format": 1}')),
        ("positions.npy", lambda path: path.write_bytes(path.read_bytes()[:-8])),
        ("poses.npy", lambda path: np.save(path, np.load(path)[:2])),
        ("wrenches.npy", lambda path: path.write_bytes(b"")),
    ],
)
def test_a_damaged_run_names_the_file(folder, name, damage):
    damage(folder / name)
    with pytest.raises(muslin.FileError, match=name):
        muslin.load_run(folder)


def test_a_torn_run_gives_each_frame_its_own_triangles(tmp_path):
    mesh = patch()
    left, right = (np.flatnonzero(side * mesh.positions[:, 0] > 0.099).tolist() for side in (-1, 1))
    scene = {
        "duration": 0.5,
        "fps": 20,
        "gravity": [0, 0, 0],
        "cloths": [{"mesh": SHEET, "fabric": {"tear_strain": 0.2}, "pins": [{"vertices": left}]}],
        "bodies": [{"name": "hand", "moves": [{"until": 0.5, "by": [0.4, 0, 0]}]}],
        "grippers": [{"body": "hand", "vertices": right, "closed": [[0, 1]]}],
    }
    run = muslin.load_run(run_scene(tmp_path, scene))

    def longest_edge(corners):
        return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max()

    assert run.torn
    frames = [run.frame(index) for index in range(len(run.times))]
    assert len(frames[0].positions) == len(mesh.positions) < len(frames[-1].positions)
    unstretched = longest_edge(mesh.positions[mesh.triangles])
    for frame in frames:
        assert len(frame.positions) == len(frame.parents) == len(frame.held) == frame.triangles.max() + 1
        assert_array_equal(frame.parents[frame.triangles], mesh.triangles)
        assert longest_edge(frame.positions[frame.triangles]) < 2 * unstretched
    assert longest_edge(run.positions[-1][run.triangles]) > 0.3

    (run.folder / "torn_vertices.npy").unlink()
    with pytest.raises(muslin.FileError, match="torn_vertices"):
        muslin.load_run(run.folder)


def test_the_example_scenes_are_found():
    assert (muslin.data_folder() / "hanger.json").is_file()
