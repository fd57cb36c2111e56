"""Bad input, lifetimes and threads."""

import copy
import gc
import pickle
import sys
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scenes import draped, patch

import muslin

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w, c, b: c.pin([0.5]), "must hold integers"),
        (lambda w, c, b: c.pin([True, False]), "must hold integers"),
        (lambda w, c, b: c.pin([-1]), "whole number from 0"),
        (lambda w, c, b: c.pin([1 << 32]), "whole number from 0"),
        (lambda w, c, b: c.pin([[0, 1]]), r"shape \(n,\)"),
        (lambda w, c, b: c.pin([9999]), "9999"),
        (lambda w, c, b: c.pin([0], c), "must be a Body"),
        (lambda w, c, b: c.pin([0], draped()[2]), "another world"),
        (lambda w, c, b: b.set_pose((0, 0)), r"position must have the shape \(3,\)"),
        (lambda w, c, b: b.set_pose((0, 0, np.nan)), "position"),
        (lambda w, c, b: b.set_pose((0, 0, 1j)), "must hold numbers"),
        (lambda w, c, b: b.set_pose([0, [1, 2], 0]), "not an array"),
        (lambda w, c, b: w.step("1"), "must be a number"),
        (lambda w, c, b: w.step(-1), "seconds|step"),
        (lambda w, c, b: w.set_solver(iterations=(1 << 32) + 1), "iterations"),
        (lambda w, c, b: w.set_solver(iterations=2.5), "iterations"),
        (lambda w, c, b: w.set_solver(solver="xpbd"), "'vbd', 'pd'"),
        (lambda w, c, b: w.add_cloth(patch(), "velvet"), "denim"),
        (lambda w, c, b: w.add_cloth(patch(), "denim\0x"), "null character"),
        (lambda w, c, b: w.add_cloth(patch(), muslin.Fabric(density=-1)), "density"),
        (
            lambda w, c, b: w.add_cloth(patch(), panel_fabrics=["silk"], triangle_panels=[0]),
            "triangle_panels",
        ),
        (lambda w, c, b: w.add_body([muslin.sphere(1), muslin.sphere(-1)]), "radius"),
        (lambda w, c, b: muslin.Mesh(TRIANGLE, [(0, 1, 2)], pattern=[(0, 0)]), "pattern"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    world, cloth, ball = draped()
    with pytest.raises(muslin.InvalidArgumentError, match=message):
        call(world, cloth, ball)
    assert (world.cloths, world.bodies, len(world.shapes)) == ([cloth], [ball], 1)
    twin = draped()
    for each in (world, twin[0]):
        each.step(0.01)
    assert_array_equal(cloth.positions, twin[1].positions)


def test_unknown_keywords_are_refused_and_so_are_array_lengths(world):
    with pytest.raises(TypeError, match=r"'densty'.*density"):
        muslin.Fabric(densty=1)
    with pytest.raises(TypeError, match="vertex_count"):
        world.add_cloth(patch(), vertex_count=10**6)


def test_a_mesh_that_was_edited_is_checked_again(world):
    mesh = patch()
    mesh.pattern = mesh.pattern[:1]
    with pytest.raises(muslin.InvalidArgumentError, match="pattern"):
        world.add_cloth(mesh)


def test_a_bad_mesh_has_its_own_exception_with_the_librarys_message(world):
    with pytest.raises(muslin.InvalidMeshError, match="triangle 0") as caught:
        world.add_cloth(muslin.Mesh(TRIANGLE, [(0, 1, 7)]))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_use_after_close_is_an_exception():
    world, cloth, ball = draped()
    batch, snapshot, buffer, gauge = (
        muslin.Batch(world, 2),
        world.snapshot(),
        world.buffer(3),
        muslin.Gauge(patch()),
    )
    member = batch[1]
    for resource in (world, batch, snapshot, buffer, gauge):
        resource.close()
        resource.close()
        assert resource.closed
    for use in (
        lambda: world.step(0.1),
        lambda: cloth.positions,
        lambda: ball.set_pose((0, 0, 0)),
        lambda: muslin.Batch(world, 1),
        lambda: batch.step(0.1),
        lambda: batch[0],
        lambda: member.time,
        lambda: bytes(snapshot),
        lambda: muslin.World().restore(snapshot),
        lambda: np.from_dlpack(buffer),
        world.snapshot,
        buffer.read,
        gauge.extent,
    ):
        with pytest.raises(muslin.ClosedError):
            use()


def test_a_part_keeps_its_whole_alive():
    world, cloth, _ = draped()
    expected = cloth.positions
    member = cloth.in_world(muslin.Batch(world, 2)[1])
    del world
    gc.collect()
    member.world.close()
    assert_array_equal(cloth.positions, expected)
    assert_array_equal(member.positions, expected)


def test_a_world_cannot_be_copied_into_a_second_owner(world):
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="snapshot"):
            duplicate(world)


def start_long_step(world):
    """With no forced switches, this returns before the step has only if the step gives up the GIL."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=world.step, args=(20,))
        thread.start()
        return thread, thread.is_alive()
    finally:
        sys.setswitchinterval(interval)


def test_python_runs_during_a_step_and_closing_waits_for_it():
    world, _, _ = draped()
    thread, overlapped = start_long_step(world)
    assert overlapped
    time.sleep(0.01)
    world.close()
    thread.join()


def test_threads_with_their_own_worlds_give_the_same_bits():
    scenes = [draped() for _ in range(3)]
    threads = [threading.Thread(target=world.step, args=(0.3,)) for world, _, _ in scenes[1:]]
    for thread in threads:
        thread.start()
    scenes[0][0].step(0.3)
    for thread, (_, cloth, _) in zip(threads, scenes[1:], strict=True):
        thread.join()
        assert_array_equal(cloth.positions, scenes[0][1].positions)
