"""Fabrics from measurements, and the cantilever and drape tests that check them."""

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from . import _abi, _convert
from ._handle import Owner
from ._library import call
from ._stepper import Lender, queue_of
from .errors import InvalidArgumentError
from .fabric import Fabric, fabric_struct
from .records import Backend, CantileverValues, Cut, DrapeValues, FabricValues, Solver
from .world import World


@dataclass(frozen=True)
class Cantilever(CantileverValues):
    """The result of `cantilever_test`."""

    at_rest: bool
    #: Its one cloth is the strip.
    world: World


@dataclass(frozen=True)
class Drape(DrapeValues):
    """The result of `drape_test`."""

    at_rest: bool
    #: Its one cloth is the specimen.
    world: World


def _by_cut(name: str, value: float | Sequence[float]) -> tuple[float, ...]:
    listed = value if isinstance(value, Sequence) else np.atleast_1d(value)
    values = _convert.reals(name, listed, (None,), np.float64)
    if len(values) > 3:
        raise InvalidArgumentError(f"{name} has values for warp, weft and bias, not {len(values)} values")
    return (*values, 0.0, 0.0, 0.0)[:3]


def fabric_from_measurements(
    base: Fabric | str | None = None,
    *,
    density: float = 0,
    thickness: float = 0,
    overhang: float | Sequence[float] = (),
    strain: float | Sequence[float] = (),
    tension: float | Sequence[float] = (),
) -> Fabric:
    """`base`, or the default fabric, with the values that the measurements determine replaced.

    overhang: lengths in the 41.5 degree cantilever test [m].
    strain: how much longer strips get under `tension`, the load per unloaded width [N/m].

    Each of these three is one value, or a list of warp and weft, or of warp, weft and bias.
    """
    fabric = fabric_struct(Fabric() if base is None else base)
    measured = _convert.defaults(_abi.Measurements)
    measured.density = _convert.real("density", density)
    measured.thickness = _convert.real("thickness", thickness)
    measured.overhang = _by_cut("overhang", overhang)
    measured.strain = _by_cut("strain", strain)
    measured.tension = _by_cut("tension", tension)
    call("muslin_fabric_apply_measurements", fabric, measured)
    return Fabric(**vars(_convert.read(fabric, FabricValues)))


def _run(test: str, fabric: Fabric | str, machine: Mapping[str, object], *arguments: object) -> World:
    definition = _convert.fill(_convert.defaults(_abi.WorldDef), machine, machine)
    owner = Owner("world", test, fabric_struct(fabric), ctypes.pointer(definition), *arguments)
    return World._of_batch(owner, Lender(owner, queue_of(owner, definition.stream)))


def cantilever_test(
    fabric: Fabric | str,
    cut: Cut = "warp",
    *,
    solver: Solver = "auto",
    backend: Backend = "auto",
    thread_count: int = 0,
) -> Cantilever:
    """Simulates the 41.5 degree cantilever test on a strip that is cut in this direction."""
    result = _convert.defaults(_abi.Cantilever)
    machine = {"solver": solver, "backend": backend, "thread_count": thread_count}
    direction = _convert.choice("cut", "muslin_cut", cut)
    world = _run("muslin_fabric_test_cantilever", fabric, machine, direction, result)
    return _convert.read(result, Cantilever, at_rest=bool(result.at_rest), world=world)


def drape_test(
    fabric: Fabric | str,
    *,
    diameter: float = 0.3,
    cell: float = 0.006,
    solver: Solver = "auto",
    backend: Backend = "auto",
    thread_count: int = 0,
) -> Drape:
    """Simulates Cusick's drape test on a round specimen, meshed with edges about `cell` long [m]."""
    result = _convert.defaults(_abi.Drape)
    machine = {"solver": solver, "backend": backend, "thread_count": thread_count}
    sizes = _convert.real("diameter", diameter), _convert.real("cell", cell)
    world = _run("muslin_fabric_test_drape", fabric, machine, *sizes, result)
    return _convert.read(result, Drape, at_rest=bool(result.at_rest), world=world)
