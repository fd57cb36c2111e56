"""Arrays in the memory of a world's backend."""

from __future__ import annotations

import ctypes
import math
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _convert, _dlpack
from ._handle import Handle, Owner, Resource
from .errors import ClosedError, InvalidArgumentError


@dataclass(frozen=True, eq=False)
class Queue:
    """Where the work of a world or a batch goes."""

    #: The CUDA device's number, or None for the host.
    device: int | None
    #: None for one of the library's own, which nobody else can wait for.
    stream: int | None


def locate(memory: Handle) -> tuple[int, int | None]:
    """A buffer's address and device."""
    address, device = ctypes.c_void_p(), ctypes.c_int32()
    memory.call("muslin_buffer_get_pointer", address, device)
    return address.value or 0, device.value if device.value >= 0 else None


@dataclass(frozen=True, eq=False)
class _Export:
    """Lives as long as the consumer's tensor."""

    __array_interface__: dict[str, Any]
    memory: Owner
    stream: int


class Buffer(Resource):
    """A zeroed array on the GPU, or in host memory under the CPU backend. `World.buffer` makes one.

    `torch.from_dlpack(buffer)` and its like share the memory, and keep it alive even after `close`.
    """

    def __init__(self, world: Handle, queue: Queue, shape: int | tuple[int, ...], dtype: DTypeLike) -> None:
        lengths = shape if isinstance(shape, tuple | list) else (shape,)
        self._shape = tuple(_convert.whole("each length of shape", length) for length in lengths)
        self._dtype = np.dtype(dtype)
        if self._dtype.kind not in "fiu" or not self._dtype.isnative:
            raise InvalidArgumentError(f"a buffer holds floats or integers, not {self._dtype}")
        size = _convert.whole("the buffer's size", math.prod(self._shape) * self._dtype.itemsize, bits=63)
        with world.lock:
            memory = Owner("buffer", "muslin_buffer_create", world.pointer, max(size, 1), lock=world.lock)
        self._memory: Owner | None = memory
        self._queue = queue
        self._exports: weakref.WeakSet[_Export] = weakref.WeakSet()

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def closed(self) -> bool:
        return self._memory is None

    def close(self) -> None:
        self._memory = None

    def _open(self) -> Owner:
        if (memory := self._memory) is None:
            raise ClosedError("the buffer is closed")
        return memory

    def read(self) -> NDArray[Any]:
        """A copy on the host. This waits for the stream."""
        values = np.empty(self._shape, self._dtype)
        self._open().call("muslin_buffer_read", values.ctypes.data, values.nbytes)
        return values

    def write(self, values: ArrayLike) -> None:
        """Copies an array of the same shape from the host, in stream order."""
        given = np.asarray(values)
        _convert.require_shape("values", given.shape, self._shape)
        rounds = self._dtype.kind == "f"
        if given.dtype.kind not in ("fiu" if rounds else "iu"):
            raise InvalidArgumentError(f"a buffer of {self._dtype} cannot take values of {given.dtype}")
        converted = np.array(given, self._dtype, order="C")
        if not rounds and not np.array_equal(converted, given):
            raise InvalidArgumentError(f"the values do not fit in {self._dtype}")
        self._open().call("muslin_buffer_write", converted.ctypes.data, converted.nbytes)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_dlpack.CPU, 0) if self._queue.device is None else (_dlpack.CUDA, self._queue.device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:  # noqa: ANN401
        """For a consumer on another stream than the world's, this waits for the world's."""
        memory = self._open()
        own_device = self.__dlpack_device__()
        device = own_device if dl_device is None else (int(dl_device[0]), int(dl_device[1]))
        version: dict[str, Any] = {} if max_version is None else {"max_version": max_version}
        if copy or device != own_device:
            if copy is False or device != (_dlpack.CPU, 0):
                raise BufferError("a buffer can be shared where it is, or copied to the host")
            copied = _dlpack.Capsule(self.read().__dlpack__(**version))
            copied.mark_copied()
            return copied.capsule

        consumer = stream or _dlpack.LEGACY_STREAM
        if self._queue.device is not None and consumer not in (
            self._queue.stream,
            _dlpack.NO_SYNCHRONISATION,
        ):
            memory.call("muslin_buffer_read", ctypes.create_string_buffer(1), 1)
        # NumPy makes the capsule, since its deleter must be C code: that may run on any thread, and after the
        # interpreter has gone. NumPy never reads the memory, so that may be the device's.
        interface = {
            "version": 3,
            "shape": self._shape,
            "typestr": self._dtype.str,
            "data": (locate(memory)[0], False),
        }
        export = _Export(interface, memory, consumer)
        self._exports.add(export)
        exported = _dlpack.Capsule(np.asarray(export).__dlpack__(**version))
        exported.tensor.device_type, exported.tensor.device_id = own_device
        return exported.capsule

    def _consumer_streams(self) -> set[int]:
        """Those that it was exported to, for the tensors that are still alive."""
        return {export.stream for export in list(self._exports)} - {_dlpack.NO_SYNCHRONISATION}

    def __repr__(self) -> str:
        place = "the host" if self._queue.device is None else f"CUDA device {self._queue.device}"
        return f"<Buffer of {self._shape} {self._dtype} on {place}>"
