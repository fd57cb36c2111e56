"""Enqueued steps, buffers and DLPack."""

import ctypes
import gc
import sys
import types
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import draped, patch

import muslin
from muslin._dlpack import Capsule

STEP = 1 / 256
VERTICES = len(patch().positions)


class Foreign:
    """Another library's tensor, of a DLPack from before versions. It has nothing but the protocol."""

    def __init__(self, array):
        self._array, self.streams = array, []

    def __dlpack__(self, stream=None):
        self.streams.append(stream)
        return self._array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


def rising(height):
    return np.array([[0, 0, height, 1, 0, 0, 0]], np.float32)


def by_plain_calls(heights):
    world, cloth, ball = draped()
    for height in heights:
        ball.set_pose(rising(height)[0, :3])
        world.step(STEP)
    assert ball.wrench[2] < 0
    return cloth.positions, cloth.velocities, ball.wrench[None]


def test_numpy_arrays_are_read_and_written_in_place():
    world, _, _ = draped()
    positions, velocities = np.zeros((2, VERTICES, 3), np.float32)
    wrenches, stalled = np.zeros((1, 6), np.float32), np.ones(1, np.int32)
    poses = rising(0.002)
    poses.flags.writeable = False
    world.step(
        STEP, poses=poses, positions=positions, velocities=velocities, wrenches=wrenches, stalled=stalled
    )
    expected = by_plain_calls([0.002])
    assert_array_equal(positions, expected[0])
    assert_array_equal(velocities, expected[1])
    assert_allclose(wrenches, expected[2], rtol=1e-5, atol=1e-9)
    assert stalled[0] == 0


@pytest.mark.parametrize("wrap", [lambda buffer: buffer, Foreign], ids=["buffer", "foreign"])
def test_a_batch_steps_on_arrays_in_its_backends_memory(backend, wrap):
    batch = muslin.Batch(draped(backend)[0], 2)
    heights = [(0.001, 0.003), (0.002, 0.005)]
    positions = batch.buffer((2, VERTICES, 3))
    for step in range(2):
        poses = batch.buffer((2, 1, 7))
        poses.write([rising(each[step]) for each in heights])
        batch.enqueue_step(STEP, poses=wrap(poses), positions=wrap(positions))
        poses.close()
    batch.wait()
    assert_array_equal(positions.read(), [by_plain_calls(each)[0] for each in heights])


def test_the_producer_is_told_the_worlds_stream(backend):
    world, _, _ = draped(backend)
    positions = Foreign(world.buffer((VERTICES, 3)))
    world.step(STEP, positions=positions)
    assert positions.streams == [1 if backend == "cuda" else None]


@pytest.mark.parametrize("max_version", [None, (1, 0)])
def test_an_export_describes_the_buffer(backend, max_version):
    buffer = muslin.World(backend=backend).buffer((2, 5), np.int32)
    device = (2 if backend == "cuda" else 1, 0)
    assert buffer.__dlpack_device__() == device
    exported = Capsule(buffer.__dlpack__(max_version=max_version))
    assert (exported.tensor.device_type, exported.tensor.device_id) == device
    assert (exported.shape, exported.dtype, exported.writable) == ((2, 5), "int32", True)
    buffer.write(np.arange(10).reshape(2, 5))
    assert_array_equal(np.from_dlpack(buffer, device="cpu").ravel(), np.arange(10))


@pytest.mark.cuda
@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
def test_cuda_refuses_host_arrays_and_those_that_it_cannot_order(backend):
    world, _, _ = draped(backend, stream=None)
    with pytest.raises(muslin.InvalidArgumentError, match="on CUDA device"):
        world.step(STEP, poses=rising(0))
    positions = world.buffer((VERTICES, 3))
    with pytest.raises(muslin.InvalidArgumentError, match="give the world a stream"):
        world.step(STEP, positions=Foreign(positions))
    with pytest.raises(muslin.InvalidArgumentError, match="host memory"):
        draped("cpu")[0].step(STEP, positions=positions)
    world.step(STEP, positions=positions)
    assert_array_equal(positions.read(), world.cloths[0].positions)


def test_a_copy_says_that_it_is_one(backend):
    buffer = muslin.World(backend=backend).buffer(3)
    copied = Capsule(buffer.__dlpack__(max_version=(1, 0), dl_device=(1, 0), copy=True))
    assert copied._versioned.flags == 2  # DLPACK_FLAG_BITMASK_IS_COPIED
    assert Capsule(buffer.__dlpack__(max_version=(1, 0)))._versioned.flags == 0


def test_an_immutable_array_is_read_but_never_written():
    frozen = type("ArrayImpl", (Foreign,), {"__module__": "jaxlib._jax"})
    world, _, _ = draped()
    positions = floats(VERTICES, 3)
    with pytest.raises(muslin.InvalidArgumentError, match="writable"):
        world.step(STEP, positions=frozen(positions))
    assert not positions.any()
    world.step(STEP, poses=frozen(rising(0.002)), positions=positions)
    assert_array_equal(positions, by_plain_calls([0.002])[0])


class SideStream:
    """A non-blocking stream, on which a consumer copies results to the host."""

    def __init__(self):
        # A library's handle also finds the functions of the libraries that it needs.
        self.runtime, stream = muslin._library.library(), ctypes.c_void_p()
        assert self.runtime.cudaStreamCreateWithFlags(ctypes.byref(stream), 1) == 0
        self.stream, self.handle = stream, stream.value

    def read(self, capsule):
        values = np.empty(capsule.shape, np.float32)
        source, to = ctypes.c_void_p(capsule.address), ctypes.c_void_p(values.ctypes.data)
        assert self.runtime.cudaMemcpyAsync(to, source, ctypes.c_size_t(values.nbytes), 2, self.stream) == 0
        assert self.runtime.cudaStreamSynchronize(self.stream) == 0
        return values

    def pose_as_torch(self, monkeypatch, capturing=False):
        cuda = types.SimpleNamespace(
            is_initialized=lambda: True,
            current_stream=lambda device: types.SimpleNamespace(cuda_stream=self.handle),
            is_current_stream_capturing=lambda: capturing,
        )
        monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(cuda=cuda))
        return type("Tensor", (Foreign,), {"__module__": "torch"})


@pytest.mark.cuda
@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
@pytest.mark.parametrize("owner", ["buffer", "unknown library", "torch", "buffer in torch"])
def test_a_consumer_on_a_side_stream_sees_the_step(backend, owner, monkeypatch):
    world, _, ball = draped(backend)
    side = SideStream()
    buffer = world.buffer((VERTICES, 3))
    ball.set_pose(rising(0.002)[0, :3])
    world.step(STEP)
    tensor = side.pose_as_torch(monkeypatch) if "torch" in owner else Foreign
    exported = Capsule(buffer.__dlpack__(stream=side.handle if "buffer" in owner else -1))
    ball.set_pose(rising(0.004)[0, :3])
    world.enqueue_step(STEP, positions=buffer if "buffer" in owner else tensor(buffer))
    assert_array_equal(side.read(exported), by_plain_calls([0.002, 0.004])[0])


@pytest.mark.cuda
@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
def test_a_step_joins_the_capture_on_the_current_stream(backend, monkeypatch):
    world, cloth, _ = draped(backend)
    side, poses = SideStream(), world.buffer((1, 7))
    world.wait()
    graph, ready = ctypes.c_void_p(), ctypes.c_void_p()
    assert side.runtime.cudaStreamBeginCapture(side.stream, 0) == 0
    with monkeypatch.context() as patched:
        side.pose_as_torch(patched, capturing=True)
        with pytest.raises(muslin.InvalidArgumentError, match="use enqueue_step"):
            world.step(STEP)
        world.enqueue_step(STEP, poses=poses)
    assert side.runtime.cudaStreamEndCapture(side.stream, ctypes.byref(graph)) == 0
    assert side.runtime.cudaGraphInstantiate(ctypes.byref(ready), graph, ctypes.c_ulonglong(0)) == 0
    assert world.time == 0
    for height in (0.002, 0.004):
        poses.write(rising(height))
        assert side.runtime.cudaGraphLaunch(ready, side.stream) == 0
    assert world.time == 2 * STEP
    assert_array_equal(cloth.positions, by_plain_calls([0.002, 0.004])[0])


def test_the_device_can_be_named(backend):
    assert muslin.World(backend=backend, device=0).info.device_index == (0 if backend == "cuda" else -1)
    with pytest.raises(muslin.BackendUnavailableError):
        muslin.World(device=4096)


def test_an_export_shares_memory_and_frees_it_last(world):
    buffer = world.buffer((2, 3))
    memory, view = weakref.ref(buffer._memory), np.from_dlpack(buffer)
    view[1] = 7
    assert_array_equal(buffer.read(), [(0, 0, 0), (7, 7, 7)])
    buffer.close()
    world.close()
    gc.collect()
    assert memory() is not None
    assert view.sum() == 21
    del view
    assert memory() is None


def test_arrays_live_until_the_wait_and_no_longer():
    world, _, _ = draped()
    poses = rising(0)
    alive = weakref.ref(poses)
    world.enqueue_step(STEP, poses=poses)
    del poses
    assert alive() is not None
    world.wait()
    assert alive() is None


def floats(*shape):
    return np.zeros(shape, np.float32)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"positions": np.zeros((VERTICES, 3))}, "float32, not float64"),
        ({"positions": floats(VERTICES, 6)[:, ::2]}, "contiguous"),
        ({"positions": np.broadcast_to(floats(VERTICES, 3), (VERTICES, 3))}, "writable"),
        ({"positions": floats(VERTICES * 3)}, "shape"),
        ({"positions": floats(VERTICES - 1, 3)}, "capacity"),
        ({"positions": floats(VERTICES + 1, 3), "velocities": floats(VERTICES, 3)}, "velocities must have"),
        ({"poses": rising(0).tolist()}, "__dlpack__"),
        ({"stalled": np.zeros(0, np.int32)}, "shape"),
    ],
)
def test_an_array_that_does_not_fit_is_refused(arrays, message):
    world, _, _ = draped()
    with pytest.raises(muslin.InvalidArgumentError, match=message):
        world.step(STEP, **arrays)
    assert world.time == 0


def test_a_batch_needs_a_row_for_each_world():
    with pytest.raises(muslin.InvalidArgumentError, match=r"\(3, n, 3\)"):
        muslin.Batch(draped()[0], 3).step(STEP, positions=floats(2, VERTICES, 3))


@pytest.mark.parametrize("values", [[0.5], [1 << 31], [1, 2]])
def test_a_buffer_cuts_nothing_off(world, values):
    with pytest.raises(muslin.InvalidArgumentError):
        world.buffer(1, np.int32).write(values)


def test_an_episode_closes_a_gripper_and_resets_through_its_arrays():
    model = muslin.World(backend="cpu")
    model.set_environment(gravity=(0, 0, 0))
    cloth = model.add_cloth(patch())
    gripper = model.add_gripper(model.add_body(), point=cloth.positions[0], radius=1e-3)
    model.step(STEP)
    start = cloth.positions
    batch = muslin.Batch(model, 2)
    positions = np.zeros((2, VERTICES, 3), np.float32)
    poses = np.stack([rising(0.001)] * 2)
    batch.step(STEP, poses=poses, grippers=np.array([[1], [0]], np.int32), positions=positions)
    assert_allclose(positions[:, 0, 2] - start[0, 2], [0.001, 0], atol=1e-6)
    assert [gripper.in_world(world).info.state for world in batch] == ["closed", "open"]

    batch.step(STEP, poses=poses, resets=np.array([1, 0], np.int32), positions=positions)
    assert_allclose(positions[0], start, atol=1e-6)
    assert [world.time for world in batch] == pytest.approx([2 * STEP, 3 * STEP])
    with pytest.raises(muslin.InvalidArgumentError, match="grippers must hold int32"):
        batch.step(STEP, grippers=np.ones((2, 1), bool))
