"""The arrays that a step reads and writes in place."""

import ctypes
from collections.abc import Mapping
from typing import Any, TypedDict

from . import _abi, _convert, _dlpack
from ._dlpack import Capsule, SupportsDLPack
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


#: The field of muslin_exchange that counts an array's entries, and the values in each.
_ROWS = {
    "poses": ("body_capacity", 7),
    "wrenches": ("body_capacity", 6),
    "positions": ("vertex_capacity", 3),
    "velocities": ("vertex_capacity", 3),
}


def _stream_for(name: str, array: SupportsDLPack, queue: Queue) -> int | None:
    """Checks where the array is, and says which stream must wait for it."""
    kind, number = array.__dlpack_device__()
    if queue.device is None:
        if kind not in (_dlpack.CPU, _dlpack.CUDA_HOST):
            raise InvalidArgumentError(f"{name} must be in host memory, since the backend is the CPU")
        return None
    if kind not in (_dlpack.CUDA, _dlpack.CUDA_MANAGED) or number != queue.device:
        raise InvalidArgumentError(
            f"{name} must be on CUDA device {queue.device}; buffer() makes arrays there"
        )
    if isinstance(array, Buffer):
        return _dlpack.NO_SYNCHRONISATION if array._queue is queue else queue.stream
    if queue.stream is None:
        raise InvalidArgumentError(
            f"{name} belongs to another library, which cannot order its work with a stream of the world's "
            "own: give the world a stream"
        )
    return queue.stream


def _borrow(name: str, array: SupportsDLPack, queue: Queue) -> Capsule:
    if not hasattr(array, "__dlpack__"):
        raise InvalidArgumentError(f"{name} must be an array with __dlpack__, not {type(array).__name__}")
    try:
        capsule = Capsule.of(array, _stream_for(name, array, queue))
    except BufferError as error:
        raise InvalidArgumentError(f"{name} cannot be shared: {error}") from error
    dtype = "int32" if name == "stalled" else "float32"
    if capsule.dtype != dtype:
        raise InvalidArgumentError(f"{name} must hold {dtype}, not {capsule.dtype}")
    if not capsule.contiguous or capsule.address % 4:
        raise InvalidArgumentError(f"{name} must be aligned, and contiguous in C order")
    if name != "poses" and not capsule.writable:
        raise InvalidArgumentError(f"{name} must be writable")
    return capsule


def borrow(
    arrays: Mapping[str, Any], queue: Queue, worlds: int | None
) -> tuple[_abi.Exchange, list[Capsule]]:
    """The struct is valid while the capsules live. `worlds` is None for a world that steps alone."""
    exchange = _convert.defaults(_abi.Exchange)
    capsules = []
    capacities: dict[str, int] = {}
    for name, array in arrays.items():
        if name not in Exchange.__annotations__:
            raise TypeError(f"unknown keyword {name!r}; the arrays are {', '.join(Exchange.__annotations__)}")
        if array is None:
            continue
        capsule = _borrow(name, array, queue)
        if name == "stalled":
            _convert.require_shape(name, capsule.shape, (worlds or 1,))
        else:
            capacity, width = _ROWS[name]
            row = (capacities.get(capacity), width)
            _convert.require_shape(name, capsule.shape, row if worlds is None else (worlds, *row))
            capacities[capacity] = capsule.shape[-2]
        setattr(exchange, name, ctypes.cast(capsule.address, type(getattr(exchange, name))))
        capsules.append(capsule)
    return _convert.fill(exchange, capacities, capacities), capsules
