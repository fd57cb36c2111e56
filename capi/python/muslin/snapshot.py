"""All that a world holds at one moment."""

from __future__ import annotations

import ctypes
import os
from typing import Any

from . import _convert
from ._handle import Owner, Resource


class Snapshot(Resource):
    """It never changes, and it can be pickled. `World.snapshot`, `load` and `from_bytes` make one."""

    def __init__(self, handle: Owner) -> None:
        self._handle = handle

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Snapshot:
        return Snapshot(Owner("snapshot", "muslin_snapshot_load", _convert.text("path", path)))

    @staticmethod
    def from_bytes(data: bytes | bytearray | memoryview) -> Snapshot:
        contents = memoryview(data).tobytes()
        return Snapshot(Owner("snapshot", "muslin_snapshot_from_bytes", contents, len(contents)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Whatever happens, the file has its old contents or the whole snapshot."""
        self._handle.call("muslin_snapshot_save", _convert.text("path", path))

    def __bytes__(self) -> bytes:
        address, size = ctypes.c_void_p(), ctypes.c_size_t()
        with self._handle.lock:
            self._handle.call("muslin_snapshot_get_bytes", address, size)
            return (ctypes.c_char * size.value).from_address(address.value or 0).raw

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot.from_bytes, (bytes(self),)
