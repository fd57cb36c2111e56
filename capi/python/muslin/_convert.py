"""Checked conversions between Python's values and C's. ctypes and NumPy would cut numbers off silently."""

import ctypes
import dataclasses
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._library import call
from .errors import InvalidArgumentError

Struct = TypeVar("Struct", bound=ctypes.Structure)
Record = TypeVar("Record")
Scalar = TypeVar("Scalar", bound=np.generic)

#: None stands for any length.
Dimensions = tuple[int | None, ...]

_ELEMENTS: dict[type, Any] = {
    np.float32: ctypes.c_float,
    np.float64: ctypes.c_double,
    np.int32: ctypes.c_int32,
    np.uint32: ctypes.c_uint32,
}

ORIGIN = (0.0, 0.0, 0.0)
UNTURNED = (1.0, 0.0, 0.0, 0.0)


def real(name: str, value: object) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise InvalidArgumentError(f"{name} must be a number, not {value!r}")
    return float(value)


def whole(name: str, value: object, bits: int = 32) -> int:
    if not isinstance(value, numbers.Integral) or not 0 <= int(value) < 1 << bits:
        raise InvalidArgumentError(
            f"{name} must be a whole number from 0 to {(1 << bits) - 1}, not {value!r}"
        )
    return int(value)


def text(name: str, value: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise InvalidArgumentError(f"{name} contains a null character")
    return encoded


def choice(name: str, enum: str, value: object) -> int:
    known = _abi.ENUMS[enum]
    if enum == "muslin_switch" and isinstance(value, bool):
        value = "on" if value else "off"
    if not isinstance(value, str) or value not in known:
        raise InvalidArgumentError(f"{name} must be one of {', '.join(map(repr, known))}, not {value!r}")
    return known[value]


def require_shape(name: str, actual: tuple[int, ...], wanted: Dimensions) -> None:
    if len(actual) != len(wanted) or any(w not in (None, a) for a, w in zip(actual, wanted, strict=True)):
        raise InvalidArgumentError(
            f"{name} must have the shape {str(wanted).replace('None', 'n')}, not {actual}"
        )


def _array(name: str, value: ArrayLike, shape: Dimensions, kinds: str, described: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InvalidArgumentError(f"{name} is not an array: {error}") from error
    if array.shape == (0,) and shape[0] is None:
        return np.zeros([length or 0 for length in shape], int)
    if array.dtype.kind not in kinds:
        raise InvalidArgumentError(f"{name} must hold {described}, not {array.dtype}")
    require_shape(name, array.shape, shape)
    whole(f"the length of {name}", len(array))
    return array


def reals(name: str, value: ArrayLike, shape: Dimensions, dtype: type[Scalar]) -> NDArray[Scalar]:
    """What is too large for `dtype` becomes infinite, which the library refuses."""
    with np.errstate(over="ignore"):
        return np.array(_array(name, value, shape, "fiu", "numbers"), dtype, order="C")


def indices(name: str, value: ArrayLike, shape: Dimensions = (None,)) -> NDArray[np.uint32]:
    array = _array(name, value, shape, "iu", "integers")
    if array.size:
        whole(f"each of {name}", int(array.min()))
        whole(f"each of {name}", int(array.max()))
    return np.array(array, np.uint32, order="C")


def pointer(array: NDArray[Any] | None) -> object:
    """It keeps the array alive, and so does a struct that it is put in, which `ctypes.data_as` would not."""
    if array is None:
        return None
    return (_ELEMENTS[array.dtype.type] * array.size).from_buffer(array)


def pose(position: ArrayLike, orientation: ArrayLike) -> _abi.Pose:
    return _abi.Pose(
        tuple(reals("position", position, (3,), np.float64)),
        tuple(reals("orientation", orientation, (4,), np.float64)),
    )


def defaults(kind: type[Struct]) -> Struct:
    struct = kind()
    call(f"{struct.c_name}_init", struct, ctypes.sizeof(struct))
    return struct


def fill(struct: Struct, values: Mapping[str, Any], allowed: Iterable[str]) -> Struct:
    """Sets fields of plain values. `allowed` keeps callers from those that give the length of an array."""
    known = list(allowed)
    types: dict[str, Any] = {field[0]: field[1] for field in struct._fields_}
    for name, value in values.items():
        if name not in known:
            raise TypeError(f"unknown keyword {name!r}; the options are {', '.join(known)}")
        if enum := _abi.ENUM_FIELDS.get((struct.c_name, name)):
            setattr(struct, name, choice(name, enum, value))
        elif issubclass(types[name], ctypes.Array):
            setattr(struct, name, tuple(reals(name, value, (types[name]._length_,), np.float64)))
        elif types[name] is ctypes.c_double:
            setattr(struct, name, _abi.DERIVED if value is None else real(name, value))
        else:
            setattr(struct, name, whole(name, value))
    return struct


def define(kind: type[Struct], options: type, values: Mapping[str, Any]) -> Struct:
    """A definition with its defaults, changed by keyword arguments of the type `options`."""
    return fill(defaults(kind), values, options.__annotations__)


def field_value(struct: ctypes.Structure, name: str) -> object:
    value = getattr(struct, name)
    if enum := _abi.ENUM_FIELDS.get((struct.c_name, name)):
        return next((key for key, number in _abi.ENUMS[enum].items() if number == value), str(value))
    if isinstance(value, ctypes.Array):
        return np.array(value[:])
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value == _abi.DERIVED else value


def read(struct: ctypes.Structure, record: type[Record], **others: object) -> Record:
    """Copies a struct into a data class. `others` are the fields that are no plain values."""
    names = [field.name for field in dataclasses.fields(record)]  # type: ignore[arg-type]
    return record(**{name: others[name] if name in others else field_value(struct, name) for name in names})


def copied(source: Any, *shape: int) -> NDArray[Any]:  # noqa: ANN401
    """A copy of the C array that `source` points to."""
    if 0 in shape:
        return np.zeros(shape, source._type_)
    return np.ctypeslib.as_array(source, shape).copy()


def listed(fetch: Callable[..., None], dtype: type[Scalar], *row: int) -> NDArray[Scalar]:
    """All results of a call that ends with an array, its capacity and the count. Hold the lock around it."""
    count = ctypes.c_uint32()
    fetch(None, 0, count)
    results = np.empty((count.value, *row), dtype)
    if count.value:
        fetch(pointer(results), len(results), count)
    return results
