"""Many worlds of one model."""

import ctypes
import operator
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _convert
from ._handle import Handle, Owner, Part
from ._stepper import Lender, Stepper, queue_of
from .errors import InvalidArgumentError
from .world import World

_STATUS_NAMES = np.array(list(_abi.ENUMS["muslin_status"]))


class Batch(Stepper):
    """Copies of a world, as it is now, that step together. Each gives the bits that it would give alone.

    `batch[i]` is a World, which lives as long as the batch; its own `close` does nothing. A step that fails
    in one world raises, but the others have finished theirs: see `statuses`.
    """

    _kind = "batch"
    _handle: Owner
    _world_count: int

    def __init__(self, model: World, count: int) -> None:
        if not isinstance(model, World):
            raise InvalidArgumentError(f"model must be a World, not {type(model).__name__}")
        self._world_count = _convert.whole("count", count)
        with model._handle.lock:
            self._handle = Owner("batch", "muslin_batch_create", model._handle.pointer, self._world_count)
        self._lender = Lender(self._handle, queue_of(self._any_world(), model._lender.queue.stream))
        self._worlds: dict[int, World] = {}

    def _part(self, index: int) -> Part:
        pointer = ctypes.c_void_p()
        self._handle.call("muslin_batch_get_world", index, pointer)
        return Part(self._handle, pointer)

    def _any_world(self) -> Handle:
        return self._part(0)

    def __len__(self) -> int:
        return self._world_count

    def __getitem__(self, index: int) -> World:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no world {index} in a batch of {len(self)}")
        index = operator.index(index) % len(self)
        with self._handle.lock:
            if index not in self._worlds:
                self._worlds[index] = World._of_batch(
                    self._part(index), Lender(self._handle, self._lender.queue)
                )
        return self._worlds[index]

    def __iter__(self) -> Iterator[World]:
        return (self[index] for index in range(len(self)))

    @property
    def statuses(self) -> NDArray[np.str_]:
        """For each world, how its last steps went: "ok", or a failure such as "simulation_failed"."""
        statuses = np.empty(len(self), np.int32)
        self._handle.call("muslin_batch_get_statuses", _convert.pointer(statuses), len(statuses))
        return _STATUS_NAMES[statuses]

    def reset(self, worlds: ArrayLike | None = None) -> None:
        """Makes worlds copies of the model again: all, or those of a list of indices or a boolean mask."""
        if worlds is None:
            self._handle.call("muslin_batch_reset", None, 0)
            return
        if np.asarray(worlds).dtype == bool:
            _convert.require_shape("the mask", np.shape(worlds), (len(self),))
            worlds = np.flatnonzero(worlds)
        indices = _convert.indices("worlds", worlds)
        self._handle.call("muslin_batch_reset", _convert.pointer(indices), len(indices))
