"""The GPU targets that can be counted in emulation. docs/internals/gpu.md explains each figure."""

from pathlib import Path

from emulator import Emulator, minus
from findings import Finding

MOST_LAUNCHES = 3
THREADS_PER_MULTIPROCESSOR = 512
# Of the instructions, for four times the vertices.
MAX_FLOOR_GROWTH = 5
# Seven doubles for each body, and for the world itself.
POSE_BYTES = 56

TICK = 1 / 600
COARSE_CELL = 0.055  # 310 vertices
FLOOR_CELLS = 0.018, 0.009  # the second shirt has four times the vertices of the first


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


def threads_at_work(emulator: Emulator) -> list[Finding]:
    """However many worlds there are, their teams have all of a card's threads."""
    snapshot = emulator.save("batch", cell=FLOOR_CELLS[0], seconds=1e-4)
    multiprocessors = 8
    findings = []
    for worlds in 1, 3, 9:
        counts = emulator.step(snapshot, multiprocessors, worlds=worlds, seconds=1e-5)
        share = counts["threads"] / counts["launches"] / (multiprocessors * THREADS_PER_MULTIPROCESSOR)
        findings.append(Finding(f"{worlds} worlds: share of the threads launched", share, least=1))
    return findings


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
