"""Reads DLPack capsules in place. Whoever keeps a capsule keeps its tensor, and dropping it frees that."""

import ctypes
from typing import Any, Protocol

import numpy as np

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13

#: Values of __dlpack__'s `stream`. The first is also CUDA's own handle for that stream.
LEGACY_STREAM, NO_SYNCHRONISATION = 1, -1

_READ_ONLY, _COPIED = 1, 2
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}

# Prototypes of our own, since those in ctypes.pythonapi are shared with every other package.
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class SupportsDLPack(Protocol):
    """An array of NumPy, PyTorch, CuPy, JAX or Warp, or a Buffer."""

    @property
    def __dlpack__(self) -> Any: ...  # noqa: ANN401

    @property
    def __dlpack_device__(self) -> Any: ...  # noqa: ANN401


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


class Capsule:
    def __init__(self, capsule: object) -> None:
        self.capsule = capsule
        name = _capsule_name(capsule)
        address = _capsule_pointer(capsule, name)
        self._versioned = None
        if name == b"dltensor":
            self.tensor, self.writable = _Tensor.from_address(address), True
        elif name == b"dltensor_versioned" and (managed := _Versioned.from_address(address)).major == 1:
            self.tensor, self.writable = managed.tensor, not managed.flags & (_READ_ONLY | _COPIED)
            self._versioned = managed
        else:
            raise BufferError("it gave no tensor of DLPack 0 or 1")

    @staticmethod
    def of(array: SupportsDLPack, stream: int | None) -> "Capsule":
        """On CUDA, the array's library makes `stream` wait for its own work on the array."""
        try:
            return Capsule(array.__dlpack__(stream=stream, max_version=(1, 0)))
        except TypeError:
            return Capsule(array.__dlpack__(stream=stream))

    def mark_copied(self) -> None:
        """Tells the consumer that it has the memory to itself. DLPack 0 has no way to say so."""
        if self._versioned is not None:
            self._versioned.flags |= _COPIED

    @property
    def address(self) -> int:
        return int((self.tensor.data or 0) + self.tensor.byte_offset)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.tensor.shape[: self.tensor.ndim])

    @property
    def dtype(self) -> str:
        lanes = f"x{self.tensor.lanes}" if self.tensor.lanes != 1 else ""
        return f"{_KINDS.get(self.tensor.code, 'other')}{self.tensor.bits}{lanes}"

    @property
    def contiguous(self) -> bool:
        shape = self.shape
        if not self.tensor.strides or 0 in shape:
            return True
        return all(n == 1 or self.tensor.strides[k] == np.prod(shape[k + 1 :]) for k, n in enumerate(shape))
