"""The checks that frameworks.py runs. Each is given the framework's module, and raises if it fails."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

import muslin

STEP = 1 / 60
#: A GPU takes far longer over such a step than the host takes to start a copy of its results.
LONG_STEP = 0.25
REPLAYS = 12
WORLDS = 3
SHEET = muslin.sheet(width=0.2, length=0.2, cell=0.02)
VERTICES = len(SHEET.positions)

DLPACK_CPU = 1, 0
DLPACK_FLAGS_OFFSET = 24
DLPACK_IS_COPIED = 2


def swinging_sheet(**options: Any) -> muslin.World:  # noqa: ANN401
    """A sheet that is pinned to a body along one side. It touches nothing, so it never stalls."""
    world = muslin.World(**options)
    side = np.flatnonzero(SHEET.positions[:, 1] > SHEET.positions[:, 1].max() - 1e-4)
    world.add_cloth(SHEET).pin(side, world.add_body())
    return world


def falling_sheets(**options: Any) -> muslin.World:  # noqa: ANN401
    """Sheets land on each other after the first step. Their pairs outgrow the buffer, which stalls a GPU."""
    world = muslin.World(**options)
    world.add_body(muslin.plane())
    for layer in range(4):
        world.add_cloth(SHEET, position=(0, 0, 0.002 + 0.04 * layer))
    return world


def positions_of(world: muslin.World) -> NDArray[np.float32]:
    return np.concatenate([cloth.positions for cloth in world.cloths])


def require_bits(found: NDArray[np.float32], expected: NDArray[np.float32]) -> None:
    np.testing.assert_array_equal(found.view(np.uint32), expected.view(np.uint32))


def swung_on_cpu(*steps: float) -> NDArray[np.float32]:
    with swinging_sheet(backend="cpu") as world:
        for seconds in steps:
            world.step(seconds)
        return positions_of(world)


@contextmanager
def refused() -> Iterator[None]:
    try:
        yield
    except muslin.InvalidArgumentError as error:
        print("Refused:", error)
    else:
        raise AssertionError("the call was not refused")


def a_named_device_gives_the_bits_of_the_cpu(_: ModuleType) -> None:
    with swinging_sheet(backend="cuda", device=0) as world:
        world.step(STEP)
        assert world.info.device_index == 0
        require_bits(positions_of(world), swung_on_cpu(STEP))


def only_a_copy_has_the_copied_flag(_: ModuleType) -> None:
    signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    pointer_in = signature(("PyCapsule_GetPointer", ctypes.pythonapi))

    def is_copied(capsule: object) -> bool:
        address = pointer_in(capsule, b"dltensor_versioned") + DLPACK_FLAGS_OFFSET
        return bool(ctypes.c_uint64.from_address(address).value & DLPACK_IS_COPIED)

    with muslin.World(backend="cuda") as world, world.buffer(4) as buffer:
        assert is_copied(buffer.__dlpack__(max_version=(1, 0), dl_device=DLPACK_CPU, copy=True))
        assert not is_copied(buffer.__dlpack__(max_version=(1, 0)))


def both_compute_in_one_process(torch: ModuleType) -> None:
    matrix = torch.ones((64, 64), device="cuda")
    assert (matrix @ matrix).sum().item() == 64**3
    positions = torch.zeros((VERTICES, 3), device="cuda")
    with swinging_sheet(backend="cuda") as world:
        world.step(STEP, positions=positions)
    require_bits(positions.cpu().numpy(), swung_on_cpu(STEP))


def worlds_take_their_device_and_leave_the_current_one(torch: ModuleType) -> None:
    current = torch.cuda.current_device()
    print("GPUs:", torch.cuda.device_count())
    for index in range(torch.cuda.device_count()):
        stream = torch.cuda.Stream(device=index)
        for options in ({"device": index}, {"stream": stream.cuda_stream}):
            with swinging_sheet(backend="cuda", **options) as world:
                world.step(STEP)
                assert world.info.device_index == index, options
                require_bits(positions_of(world), swung_on_cpu(STEP))
            assert torch.cuda.current_device() == current, options


def replay(torch: ModuleType, scene: Callable[..., muslin.World], worlds: int | None) -> bool:
    """Compares replays of a captured step with the CPU's steps. Returns whether the replays stalled."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    path = [np.array([[step / 1024, 0, 0, 1, 0, 0, 0]], np.float32) for step in range(1 + REPLAYS)]
    with scene(backend="cpu") as twin:
        for pose in path:
            twin.step(STEP, poses=pose)
        expected, time = positions_of(twin), twin.time

    with torch.cuda.stream(stream), scene(backend="cuda", stream=stream.cuda_stream) as model:
        stepper = model if worlds is None else muslin.Batch(model, worlds)
        rows = () if worlds is None else (worlds,)
        poses = torch.zeros((*rows, 1, 7), device="cuda")
        positions = torch.zeros((*rows, *expected.shape), device="cuda")
        stalled = torch.zeros((worlds or 1,), dtype=torch.int32, device="cuda")
        poses.copy_(torch.from_numpy(path[0]))
        stepper.step(STEP, poses=poses, positions=positions, stalled=stalled)
        with torch.cuda.graph(graph, stream=stream):
            stepper.enqueue_step(STEP, poses=poses, positions=positions, stalled=stalled)
        for pose in path[1:]:
            poses.copy_(torch.from_numpy(pose))
            graph.replay()
        had_stalled = bool(stalled.cpu().numpy().any())
        stepper.wait()

        results = positions.cpu().numpy().reshape(-1, *expected.shape)
        copies = list(stepper) if isinstance(stepper, muslin.Batch) else [stepper]
        for world, result in zip(copies, results, strict=True):
            assert abs(world.time - time) < 1e-9, (world.time, time)
            require_bits(result, expected)
            require_bits(positions_of(world), expected)
        stepper.close()
    return had_stalled


def a_world_replays_from_a_graph(torch: ModuleType) -> None:
    assert not replay(torch, swinging_sheet, None)


def a_batch_replays_from_a_graph(torch: ModuleType) -> None:
    assert not replay(torch, swinging_sheet, WORLDS)


def replays_that_stall_are_made_up(torch: ModuleType) -> None:
    for worlds in (None, WORLDS):
        assert replay(torch, falling_sheets, worlds), "the scene did not stall"


def a_refused_capture_leaves_the_graph_valid(torch: ModuleType) -> None:
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    options = {"backend": "cuda", "stream": stream.cuda_stream}
    with torch.cuda.stream(stream), swinging_sheet(**options) as cold, swinging_sheet(**options) as warm:
        counter = torch.zeros((1,), device="cuda")
        warm.enqueue_step(STEP)
        warm.wait()
        with torch.cuda.graph(graph, stream=stream):
            counter.add_(1)
            with refused():
                cold.enqueue_step(STEP)
            with refused():
                warm.step(STEP)
            with refused():
                warm.wait()
            counter.add_(1)
        graph.replay()
        assert counter.item() == 2
        cold.step(STEP)
        for world in (cold, warm):
            require_bits(positions_of(world), swung_on_cpu(STEP))


def read_after_a_step(world: muslin.World, output: Any, read: Callable[[], NDArray[np.float32]]) -> None:  # noqa: ANN401
    """`read` copies `output` on the current stream, which is not the world's, with no wait before it."""
    world.step(LONG_STEP, positions=output)
    read()  # The framework's first call is slow enough to hide a missing order.
    world.enqueue_step(LONG_STEP, positions=output)
    found = read()
    world.wait()
    require_bits(found, swung_on_cpu(LONG_STEP, LONG_STEP))


def a_tensor_is_ordered_for_a_side_stream(torch: ModuleType) -> None:
    own, side = torch.cuda.Stream(), torch.cuda.Stream()
    with swinging_sheet(backend="cuda", stream=own.cuda_stream) as world, torch.cuda.stream(side):
        tensor = torch.zeros((VERTICES, 3), device="cuda")
        read_after_a_step(world, tensor, lambda: tensor.cpu().numpy())


def an_exported_buffer_is_ordered_for_a_side_stream(torch: ModuleType) -> None:
    own, side = torch.cuda.Stream(), torch.cuda.Stream()
    with swinging_sheet(backend="cuda", stream=own.cuda_stream) as world, torch.cuda.stream(side):
        buffer = world.buffer((VERTICES, 3))
        tensor = torch.from_dlpack(buffer)
        read_after_a_step(world, buffer, lambda: tensor.cpu().numpy())


def an_array_is_ordered_for_a_side_stream(cupy: ModuleType) -> None:
    own, side = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
    with swinging_sheet(backend="cuda", stream=own.ptr) as world, side:
        array = cupy.zeros((VERTICES, 3), np.float32)
        read_after_a_step(world, array, array.get)


def an_array_is_refused_as_an_output(jax: ModuleType) -> None:
    array = jax.numpy.zeros((VERTICES, 3), np.float32)
    with swinging_sheet(backend="cuda") as world:
        with refused():
            world.step(STEP, positions=array)
        assert world.time == 0
        # As an input it is taken, so the refusal was not for its device or its type.
        world.step(STEP, poses=jax.numpy.array([[0, 0, 0, 1, 0, 0, 0]], np.float32))
    assert not np.asarray(array).any()


CHECKS: dict[str, list[Callable[[ModuleType], None]]] = {
    "numpy": [a_named_device_gives_the_bits_of_the_cpu, only_a_copy_has_the_copied_flag],
    "torch-after-muslin": [both_compute_in_one_process],
    # A broken capture can spoil the process, so the graphs come last.
    "torch": [
        both_compute_in_one_process,
        worlds_take_their_device_and_leave_the_current_one,
        a_tensor_is_ordered_for_a_side_stream,
        an_exported_buffer_is_ordered_for_a_side_stream,
        a_world_replays_from_a_graph,
        a_batch_replays_from_a_graph,
        replays_that_stall_are_made_up,
        a_refused_capture_leaves_the_graph_valid,
    ],
    "cupy": [an_array_is_ordered_for_a_side_stream],
    "jax": [an_array_is_refused_as_an_output],
}
