"""The GPU targets that can be counted in emulation. docs/internals/gpu.md explains each figure."""

from pathlib import Path

from emulator import Counts, Emulator, Option, minus
from findings import Finding

H100_MULTIPROCESSORS = 132
LEAST_BLOCKS = 128
MOST_BARRIERS = 100
MOST_LAUNCHES = 3
# Of the instructions, for four times the vertices.
MAX_FLOOR_GROWTH = 5
# Seven doubles for each body, and for the world itself.
POSE_BYTES = 56
SECTOR_BYTES = 32
# A vertex gathers its neighbours' 16-byte records, each from a sector of its own at worst.
LEAST_SECTOR_USE = 0.5

TICK = 1 / 600
COARSE_CELL = 0.055  # 310 vertices
FLOOR_CELLS = 0.018, 0.009  # the second shirt has four times the vertices of the first
FINE_CELL = 0.0045  # 45,206 vertices
FASTEST_SHAKE = 3.95  # [s]


def count_barriers(narrow: Counts, wide: Counts) -> int:
    """From the same steps on two grids. A barrier is one atomic for each block, and no other atomic depends
    on the grid."""
    extra = minus(wide, narrow)
    if extra["blocks"] <= 0 or extra["global_atomics"] <= 0 or extra["global_atomics"] % extra["blocks"]:
        raise RuntimeError(f"{extra['global_atomics']} atomics in {extra['blocks']} blocks are no barriers")
    return extra["global_atomics"] // extra["blocks"]


def shaken_shirt(emulator: Emulator, name: str, snapshot: Path, steps: int = 4) -> list[Finding]:
    narrow, wide = (emulator.step(snapshot, size, steps=steps, seconds=5 * TICK) for size in (1, 2))
    ticks = 5 * steps
    name = f"{name}, {narrow['vertices']} vertices"
    return [
        Finding(f"{name}: barriers in 1/600 s", count_barriers(narrow, wide) / ticks, most=MOST_BARRIERS),
        Finding(f"{name}: searches in those {ticks}/600 s", narrow["searches"], least=1),
        Finding(
            f"{name}: instructions for a vertex in 1/600 s",
            narrow["instructions"] / narrow["vertices"] / ticks,
        ),
        Finding(f"{name}: double-precision instructions", narrow["fp64_instructions"], most=0),
        sector_use(name, narrow),
    ]


def sector_use(name: str, counts: Counts) -> Finding:
    wanted = counts["global_bytes_read"] + counts["global_bytes_written"]
    share = wanted / (SECTOR_BYTES * counts["global_sectors"])
    return Finding(f"{name}: bytes asked for over bytes of sectors moved", share, least=LEAST_SECTOR_USE)


def sweep_cost(emulator: Emulator, solver: str, snapshot: Path) -> list[Finding]:
    """What further sweeps add to one substep. Under projective dynamics, a sweep is a PCG iteration."""
    counted = "iterations" if solver == "vbd" else "linear_iterations"
    options: dict[str, Option] = {"solver": solver, "seconds": TICK, "iterations": 1}
    few, many = (emulator.step(snapshot, 1, **options | {counted: sweeps}) for sweeps in (6, 12))
    extra = minus(many, few)
    visits = few["vertices"] * extra[counted]
    return [
        Finding(
            f"{solver}: instructions for a vertex and sweep", extra["instructions"] / visits, recorded=True
        ),
        Finding(f"{solver}: sectors for a vertex and sweep", extra["global_sectors"] / visits, recorded=True),
        sector_use(f"{solver}, sweeps", extra),
    ]


def own_shirt(emulator: Emulator, solver: str) -> list[Finding]:
    snapshot = emulator.save(solver, solver=solver, seconds=FASTEST_SHAKE)
    return shaken_shirt(emulator, solver, snapshot) + sweep_cost(emulator, solver, snapshot)


def large_shirt(emulator: Emulator) -> list[Finding]:
    snapshot = emulator.save("large", solver="vbd", cell=FINE_CELL, seconds=1e-4)
    counts = emulator.step(snapshot, H100_MULTIPROCESSORS, seconds=1e-5)
    return [Finding(f"{counts['vertices']} vertices: blocks", counts["blocks"], least=LEAST_BLOCKS)]


def shirt_over_floor(emulator: Emulator) -> list[Finding]:
    """A short first step, whose one search is most of its cost. Every vertex makes a pair with the floor."""
    coarse, fine = (
        emulator.step(emulator.save(f"floor-{cell}", solver="vbd", cell=cell, floor=1), 2, seconds=1e-4)
        for cell in FLOOR_CELLS
    )
    name = f"over a floor, {fine['vertices']} vertices against {coarse['vertices']}"
    growth = {key: fine[key] / coarse[key] for key in ("vertices", "instructions")}
    return [
        Finding(f"{name}: searches", min(coarse["searches"], fine["searches"]), least=1),
        Finding(f"{name}: times the vertices", growth["vertices"], least=4),
        Finding(f"{name}: times the instructions", growth["instructions"], most=MAX_FLOOR_GROWTH),
    ]


def resets(emulator: Emulator) -> list[Finding]:
    """What resets with new fabrics add to two steps of a batch, between which they come."""
    snapshot = emulator.save("resets", cell=COARSE_CELL, seconds=0.25)
    worlds = 64
    none, one, every = (
        emulator.step(snapshot, 2, call="step", worlds=worlds, steps=2, seconds=1e-4, resets=count)
        for count in (0, 1, worlds)
    )
    counters = {
        "launches": ("direct_launches", "graph_launches"),
        "host synchronisations": ("host_synchronisations",),
        "device allocations": ("allocations",),
    }
    findings = []
    for name, keys in counters.items():
        for_one, for_all = (sum(minus(counts, none)[key] for key in keys) for counts in (one, every))
        findings.append(Finding(f"resetting one world with a new fabric: {name}", for_one))
        findings.append(Finding(f"resetting {worlds} worlds with new fabrics: {name}", for_all, most=for_one))
    return findings


def batches(emulator: Emulator) -> list[Finding]:
    snapshot = emulator.save("batch", cell=COARSE_CELL, seconds=0.25)
    worlds = 4
    narrow, wide = (emulator.step(snapshot, size) for size in (1, 2))
    alone = count_barriers(narrow, wide)
    # The hanger is still at rest, so each world has the atomics of the one alone.
    batch = emulator.step(snapshot, 2 * worlds, worlds=worlds)
    together = count_barriers({name: worlds * count for name, count in narrow.items()}, batch)
    large = emulator.step(snapshot, H100_MULTIPROCESSORS, worlds=1024, seconds=1e-4)
    return [
        Finding(f"batch of {worlds}: barriers in a step, over those of one world", together / alone, most=1),
        Finding("batch of 1024: blocks", large["blocks"], least=LEAST_BLOCKS),
    ]


def call_cost(emulator: Emulator, snapshot: Path, call: str, worlds: int) -> list[Finding]:
    """What one more call adds, to the calls before it and to the wait at the end."""
    steps = 4
    few, many = (
        emulator.step(snapshot, 2, call=call, worlds=worlds, steps=count, seconds=TICK)
        for count in (2, 2 + steps)
    )
    cost = {name: count / steps for name, count in minus(many, few).items()}
    name = f"{call}, {'one world' if worlds == 1 else 'batch'}"
    waits = call == "step"
    poses = POSE_BYTES * (few["bodies"] + 1)
    copied = (cost["h2d_bytes"] + cost["d2d_bytes"] + (0 if waits else cost["d2h_bytes"])) / worlds
    launches = cost["direct_launches"] + cost["graph_launches"]
    findings = [
        Finding(f"{name}: launches", launches, least=1, most=MOST_LAUNCHES),
        Finding(
            f"{name}: allocations, host and device", cost["allocations"] + cost["host_allocations"], most=0
        ),
        Finding(f"{name}: host synchronisations", cost["host_synchronisations"], most=int(waits)),
        Finding(f"{name}: bytes copied for a world, which are its poses", copied, most=poses),
    ]
    if waits:
        findings.append(
            Finding(f"{name}: bytes of results read back for a world", cost["d2h_bytes"] / worlds)
        )
    return findings


def step_calls(emulator: Emulator) -> list[Finding]:
    snapshot = emulator.save("calls", cell=COARSE_CELL, seconds=2)
    return [
        finding
        for call in ("enqueue", "exchange", "step")
        for worlds in (1, 3)
        for finding in call_cost(emulator, snapshot, call, worlds)
    ]
