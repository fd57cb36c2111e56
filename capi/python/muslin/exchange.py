"""The arrays that a step reads and writes in place."""

import ctypes
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypedDict

from . import _abi, _convert, _dlpack
from ._dlpack import Capsule, SupportsDLPack
from ._streams import current_streams, library_of
from .buffer import Buffer, Queue
from .errors import InvalidArgumentError


class Exchange(TypedDict, total=False):
    """Contiguous arrays in the backend's memory. For a batch, each has a first axis more, for the worlds.

    Bodies come oldest first, and so do the cloths, whose vertices follow each other.
    """

    #: In, float32 (bodies, 7): x, y, z, qw, qx, qy, qz of every body at the step's end.
    poses: SupportsDLPack | None
    #: Out, float32 (vertices, 3).
    positions: SupportsDLPack | None
    velocities: SupportsDLPack | None
    #: Out, float32 (bodies, 6).
    wrenches: SupportsDLPack | None
    #: Out, int32 (worlds,), which is (1,) for one: 1 where the other rows are left to the next wait.
    stalled: SupportsDLPack | None
    #: In, int32 (grippers,): 0 for a gripper that is to be open in this step, else 1. They come oldest first.
    grippers: SupportsDLPack | None
    #: In, int32 (worlds,), for a batch and with `poses`: 1 to reset a world before this step.
    resets: SupportsDLPack | None


#: The field of muslin_exchange that counts an array's entries, and the shape of each.
_ROWS: dict[str, tuple[str, tuple[int, ...]]] = {
    "poses": ("body_capacity", (7,)),
    "wrenches": ("body_capacity", (6,)),
    "positions": ("vertex_capacity", (3,)),
    "velocities": ("vertex_capacity", (3,)),
    "grippers": ("gripper_capacity", ()),
}
_INTEGERS = {"stalled", "grippers", "resets"}
_INPUTS = {"poses", "grippers", "resets"}


#: Their arrays never change, and DLPack 0, which they speak, cannot say so.
_IMMUTABLE_LIBRARIES = {"jax", "jaxlib", "tensorflow"}


def _is_immutable(array: Any) -> bool:  # noqa: ANN401
    if library_of(array) & _IMMUTABLE_LIBRARIES:
        return True
    with suppress(TypeError, ValueError, BufferError):
        return memoryview(array).readonly
    return False


def _check_place(name: str, array: SupportsDLPack, queue: Queue) -> None:
    if not hasattr(array, "__dlpack__"):
        raise InvalidArgumentError(f"{name} must be an array with __dlpack__, not {type(array).__name__}")
    kind, number = array.__dlpack_device__()
    if queue.device is None:
        if kind not in (_dlpack.CPU, _dlpack.CUDA_HOST):
            raise InvalidArgumentError(f"{name} must be in host memory, since the backend is the CPU")
    elif kind not in (_dlpack.CUDA, _dlpack.CUDA_MANAGED) or number != queue.device:
        raise InvalidArgumentError(
            f"{name} must be on CUDA device {queue.device}; buffer() makes arrays there"
        )
    elif queue.stream is None and not isinstance(array, Buffer):
        raise InvalidArgumentError(
            f"{name} belongs to another library, which cannot order its work with a stream of the world's "
            "own: give the world a stream"
        )


def order_streams(arrays: Mapping[str, Any], queue: Queue) -> tuple[int | None, bool]:
    """muslin_exchange's `stream` and `synchronize`, so that all who use the arrays see the step in order."""
    if queue.device is None:
        return None, False
    current = current_streams(queue.device, arrays.values())
    for stream in current.values():
        if stream.capturing:
            return stream.handle, False
    named: set[int | None] = set()
    unnamed = False
    for array in arrays.values():
        if isinstance(array, Buffer):
            consumers = array._consumer_streams()
            if consumers:
                named |= {stream.handle for stream in current.values()}
            # A consumer's stream may have been destroyed since, unless it is a current one.
            unnamed |= bool(consumers - named - {queue.stream}) or array._queue is not queue
        elif own := library_of(array) & current.keys():
            named |= {current[library].handle for library in own}
        else:
            unnamed |= not _is_immutable(array)
    named -= {queue.stream}
    return (named.pop(), unnamed) if len(named) == 1 else (None, unnamed or bool(named))


def _borrow(name: str, array: SupportsDLPack, stream: int | None) -> Capsule:
    """`stream` is to wait for the array's own library."""
    if isinstance(array, Buffer):
        stream = _dlpack.NO_SYNCHRONISATION
    try:
        capsule = Capsule.of(array, stream)
    except BufferError as error:
        raise InvalidArgumentError(f"{name} cannot be shared: {error}") from error
    dtype = "int32" if name in _INTEGERS else "float32"
    if capsule.dtype != dtype:
        raise InvalidArgumentError(f"{name} must hold {dtype}, not {capsule.dtype}")
    if not capsule.contiguous or capsule.address % 4:
        raise InvalidArgumentError(f"{name} must be aligned, and contiguous in C order")
    if name not in _INPUTS and (not capsule.writable or _is_immutable(array)):
        raise InvalidArgumentError(
            f"{name} must be writable, and this {type(array).__name__} is not; buffer() makes arrays that are"
        )
    return capsule


def borrow(
    arrays: Mapping[str, Any], queue: Queue, worlds: int | None
) -> tuple[_abi.Exchange, list[Capsule]]:
    """The struct is valid while the capsules live. `worlds` is None for a world that steps alone."""
    for name in arrays.keys() - Exchange.__annotations__.keys():
        raise TypeError(f"unknown keyword {name!r}; the arrays are {', '.join(Exchange.__annotations__)}")
    arrays = {name: array for name, array in arrays.items() if array is not None}
    for name, array in arrays.items():
        _check_place(name, array, queue)
    exchange = _convert.defaults(_abi.Exchange)
    exchange.stream, exchange.synchronize = order_streams(arrays, queue)
    stream = None if queue.device is None else exchange.stream or queue.stream
    capsules = []
    capacities: dict[str, int] = {}
    for name, array in arrays.items():
        capsule = _borrow(name, array, stream)
        if name not in _ROWS:
            _convert.require_shape(name, capsule.shape, (worlds or 1,))
        else:
            capacity, entry = _ROWS[name]
            row = (capacities.get(capacity), *entry)
            _convert.require_shape(name, capsule.shape, row if worlds is None else (worlds, *row))
            capacities[capacity] = capsule.shape[-len(row)]
        setattr(exchange, name, ctypes.cast(capsule.address, type(getattr(exchange, name))))
        capsules.append(capsule)
    return _convert.fill(exchange, capacities, capacities), capsules
