"""Finds the CUDA streams on which the caller works with a step's arrays.

DLPack only makes a step wait for its inputs. So that later work also waits for the step, the library has to
be told the caller's stream, which each array library keeps for itself.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

from ._dlpack import LEGACY_STREAM


@dataclass(frozen=True)
class Stream:
    handle: int
    capturing: bool = False


def library_of(array: object) -> set[str]:
    """The top-level packages of its class and of that one's bases."""
    return {kind.__module__.partition(".")[0] for kind in type(array).__mro__}


def current_streams(device: int, arrays: Iterable[object]) -> dict[str, Stream]:
    """By library, for those that are in use. Nothing is imported or started."""
    streams = {}
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        handle = torch.cuda.current_stream(device).cuda_stream
        capturing = bool(handle) and torch.cuda.is_current_stream_capturing()
        streams["torch"] = Stream(handle or LEGACY_STREAM, capturing)
    if cupy := sys.modules.get("cupy"):
        stream = cupy.cuda.get_current_stream(device)
        streams["cupy"] = Stream(stream.ptr or LEGACY_STREAM, bool(stream.ptr) and stream.is_capturing())
    if any("warp" in library_of(array) for array in arrays):
        stream = sys.modules["warp"].get_stream(f"cuda:{device}")
        streams["warp"] = Stream(stream.cuda_stream or LEGACY_STREAM, stream.is_capturing)
    return streams
