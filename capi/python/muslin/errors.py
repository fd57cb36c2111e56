"""One exception for each status of the C interface. Its text is the library's message."""


class MuslinError(Exception):
    """The base of all of them."""


class InvalidArgumentError(MuslinError, ValueError):
    """A value is out of range, an array has the wrong shape or type, or a thing no longer exists."""


class InvalidMeshError(MuslinError, ValueError):
    """A bad index, a coordinate that is not finite, or a triangle that is repeated or has no area."""


class OutOfMemoryError(MuslinError, MemoryError):
    """On the host or on the device."""


class BackendUnavailableError(MuslinError):
    """No such device or instruction set here, or not in this build."""


class DeviceError(MuslinError):
    """A CUDA call failed. The world can only be closed."""


class SimulationFailedError(MuslinError):
    """The world is left at the end of its last good substep."""


class InternalError(MuslinError):
    """A bug in Muslin."""


class InvalidSnapshotError(MuslinError, ValueError):
    """It is damaged, is no snapshot, or comes from a later version."""


class FileError(MuslinError, OSError):
    """A file cannot be read or written."""


class ClosedError(MuslinError, ValueError):
    """Something was used after it, or the world or batch that it is in, was closed."""


class LibraryError(MuslinError, OSError):
    """The shared library cannot be loaded, or does not fit this package."""


BY_STATUS: dict[str, type[MuslinError]] = {
    "invalid_argument": InvalidArgumentError,
    "invalid_mesh": InvalidMeshError,
    "out_of_memory": OutOfMemoryError,
    "backend_unavailable": BackendUnavailableError,
    "device_error": DeviceError,
    "simulation_failed": SimulationFailedError,
    "internal_error": InternalError,
    "invalid_snapshot": InvalidSnapshotError,
    "file_error": FileError,
}
