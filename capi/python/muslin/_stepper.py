"""What worlds and batches have in common."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import DTypeLike

from . import _convert
from ._handle import Handle, Owner, Resource
from .buffer import Buffer, Queue, locate
from .errors import InvalidArgumentError
from .exchange import Exchange, borrow, order_streams

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: The library waits by itself after 64 steps, so it is done with the arrays of any that are older than this.
_STEPS_IN_FLIGHT = 128


class Lender:
    """Knows where a world or a batch works, and keeps the arrays of its enqueued steps alive."""

    def __init__(self, owner: Owner, queue: Queue) -> None:
        self.queue = queue
        self.lent: deque[object] = deque(maxlen=_STEPS_IN_FLIGHT)
        owner.in_use.append(self.lent)


def queue_of(world: Handle, stream: int | None) -> Queue:
    with world.lock:
        return Queue(locate(Owner("buffer", "muslin_buffer_create", world.pointer, 1))[1], stream)


class Stepper(Resource):
    _kind: str
    _lender: Lender
    #: None for a world.
    _world_count: int | None

    def _any_world(self) -> Handle:
        raise NotImplementedError

    def step(self, seconds: float, **arrays: Unpack[Exchange]) -> None:
        """Advances by `seconds`, and returns when that is done. Other Python threads run meanwhile."""
        if order_streams({}, self._lender.queue)[0] is not None:
            raise InvalidArgumentError("step waits, so it cannot be part of a CUDA graph: use enqueue_step")
        if not arrays:
            self._handle.call(f"muslin_{self._kind}_step", _convert.real("seconds", seconds))
            return
        with self._handle.lock:
            self.enqueue_step(seconds, **arrays)
            self.wait()

    def enqueue_step(self, seconds: float, **arrays: Unpack[Exchange]) -> None:
        """Puts a step on the stream without waiting for it; the CPU backend does it at once.

        The step reads and writes the arrays in place, in stream order. They are kept alive meanwhile. A
        failure is raised by the next call that steps or waits. The call can be captured in a CUDA graph,
        whose arrays the caller has to keep alive.
        """
        duration = _convert.real("seconds", seconds)
        with self._handle.lock:
            exchange, capsules = borrow(arrays, self._lender.queue, self._world_count)
            self._handle.call(f"muslin_{self._kind}_enqueue_step", duration, exchange)
            self._lender.lent.append(capsules)

    def wait(self) -> None:
        """Returns when all enqueued steps and replays are done, or else gets ready for a capture."""
        with self._handle.lock:
            self._handle.call(f"muslin_{self._kind}_wait")
            self._lender.lent.clear()

    def buffer(self, shape: int | tuple[int, ...], dtype: DTypeLike = np.float32) -> Buffer:
        """A zeroed array in the backend's memory."""
        return Buffer(self._any_world(), self._lender.queue, shape, dtype)
