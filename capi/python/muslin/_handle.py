"""Ownership of the library's objects, so that no order of calls from Python reaches freed memory."""

from __future__ import annotations

import ctypes
import threading
import weakref
from typing import TYPE_CHECKING, Any

from ._library import call, function
from .errors import ClosedError

if TYPE_CHECKING:
    from typing_extensions import Self


class Handle:
    """A pointer, with the lock that gives it to one thread at a time."""

    def __init__(self, kind: str, pointer: ctypes.c_void_p, lock: threading.RLock) -> None:
        self.kind = kind
        self.lock = lock
        self._pointer = pointer

    @property
    def closed(self) -> bool:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    @property
    def pointer(self) -> ctypes.c_void_p:
        """Valid while the caller holds the lock."""
        if self.closed:
            raise ClosedError(f"the {self.kind} is closed")
        return self._pointer

    def call(self, name: str, *arguments: object) -> None:
        """Calls a function whose first parameter is this object."""
        with self.lock:
            call(name, self.pointer, *arguments)


def _destroy(name: str, pointer: ctypes.c_void_p, lock: threading.RLock, in_use: list[object]) -> None:
    with lock:
        function(name)(pointer)
        in_use.clear()


class Owner(Handle):
    """Destroys its object when it is closed or collected."""

    def __init__(
        self, kind: str, create: str, *arguments: object, lock: threading.RLock | None = None
    ) -> None:
        """`create` names a function whose last parameter receives the object."""
        pointer = ctypes.c_void_p()
        call(create, *arguments, pointer)
        super().__init__(kind, pointer, lock or threading.RLock())
        #: What must outlive the object.
        self.in_use: list[object] = []
        self._free = weakref.finalize(
            self, _destroy, f"muslin_{kind}_destroy", pointer, self.lock, self.in_use
        )
        # At exit, a daemon thread may still be inside a step.
        self._free.atexit = False

    @property
    def closed(self) -> bool:
        return not self._free.alive

    def close(self) -> None:
        with self.lock:
            self._free()


class Part(Handle):
    """An object that lives as long as another, and keeps that alive."""

    def __init__(self, owner: Owner, pointer: ctypes.c_void_p) -> None:
        super().__init__(owner.kind, pointer, owner.lock)
        self._owner = owner

    @property
    def closed(self) -> bool:
        return self._owner.closed

    def close(self) -> None:
        pass


class Resource:
    """Is freed by `close`, at the end of a `with` block, or when nothing refers to it any more."""

    _handle: Handle

    @property
    def closed(self) -> bool:
        return self._handle.closed

    def close(self) -> None:
        """Frees it, once any call from another thread has returned. Later use raises ClosedError."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied; a world's snapshot can")
