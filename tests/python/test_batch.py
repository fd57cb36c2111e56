"""Batches and snapshots."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scenes import draped

import muslin


def test_each_world_gives_the_bits_that_it_would_alone():
    def vary(world, index):
        world.set_environment(gravity=(index, 0, -9))
        world.cloths[0].set_fabric(muslin.Fabric(density=0.1 + 0.1 * index))
        world.bodies[0].set_pose((0, 0, 0.01 * index))

    model, cloth, _ = draped()
    batch = muslin.Batch(model, 3)
    for index, world in enumerate(batch):
        vary(world, index)
    batch.step(0.1)
    for index in range(3):
        alone, expected, _ = draped()
        vary(alone, index)
        alone.step(0.1)
        assert_array_equal(cloth.in_world(batch[index]).positions, expected.positions)


@pytest.mark.parametrize(
    ("chosen", "reset"), [(None, [0, 1, 2]), ([2, 0], [0, 2]), ([False, True, False], [1]), ([], [])]
)
def test_a_subset_is_reset(chosen, reset):
    batch = muslin.Batch(draped()[0], 3)
    batch.step(0.01)
    batch.reset(chosen)
    assert [index for index, world in enumerate(batch) if world.time == 0] == reset


def test_indices_are_checked():
    batch = muslin.Batch(draped()[0], 2)
    assert batch[-1] == batch[1] != batch[0]
    with pytest.raises(IndexError):
        batch[2]
    for bad in ([2], [True], [-1]):
        with pytest.raises(muslin.InvalidArgumentError):
            batch.reset(bad)


def test_a_world_that_fails_raises_and_the_others_go_on():
    model, _, ball = draped()
    batch = muslin.Batch(model, 3)
    ball.in_world(batch[1]).set_pose((0, 0, 1e5))
    with pytest.raises(muslin.SimulationFailedError, match="1"):
        batch.step(0.01)
    assert list(batch.statuses) == ["ok", "simulation_failed", "ok"]
    assert batch[2].time == pytest.approx(0.01)


@pytest.mark.parametrize("way", ["memory", "pickle", "bytes", "file"])
def test_a_restored_world_goes_on_with_the_same_bits(way, tmp_path):
    world, cloth, _ = draped()
    world.step(0.1)
    snapshot = world.snapshot()
    if way == "pickle":
        snapshot = pickle.loads(pickle.dumps(snapshot))
    elif way == "bytes":
        snapshot = muslin.Snapshot.from_bytes(bytearray(bytes(snapshot)))
    elif way == "file":
        snapshot.save(tmp_path / "état.muslin")
        snapshot = muslin.Snapshot.load(tmp_path / "état.muslin")
    other = muslin.World(backend="cpu")
    other.restore(snapshot)
    for each in (world, other):
        each.step(0.1)
    assert_array_equal(cloth.in_world(other).positions, cloth.positions)


def test_a_damaged_or_missing_snapshot_is_refused(tmp_path):
    damaged = np.frombuffer(bytes(draped()[0].snapshot()), np.uint8).copy()
    damaged[len(damaged) // 2] ^= 1
    for contents in (damaged.tobytes(), b"", b"not a snapshot"):
        with pytest.raises(muslin.InvalidSnapshotError):
            muslin.Snapshot.from_bytes(contents)
    with pytest.raises(muslin.FileError, match="missing"):
        muslin.Snapshot.load(tmp_path / "missing")
