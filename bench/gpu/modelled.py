"""Everyday steps on an H100, by the emulator's model. docs/internals/gpu.md explains each figure."""

from dataclasses import dataclass, field

from emulator import Emulator, Option
from findings import Finding

H100_MULTIPROCESSORS = 132
MOST_REGISTERS = 128
LEAST_LANES = 26
LEAST_LANES_IN_QUERIES = 24

STEP = 1 / 60
FASTEST_SHAKE = 3.95  # [s]
MID_FOLD = 1.5  # [s]


@dataclass(frozen=True)
class Scene:
    name: str
    made: dict[str, Option]  # for the probe's `save`,
    stepped: dict[str, Option] = field(default_factory=dict)  # and for its `step`
    team: str = ""
    multiprocessors: int = H100_MULTIPROCESSORS


SHIRT: dict[str, Option] = {"seconds": FASTEST_SHAKE}
SCENES = [
    Scene("shirt", SHIRT),
    Scene("shirt without clusters", SHIRT, team="grid"),
    Scene("shirt under VBD", SHIRT | {"solver": "vbd"}),
    Scene("fine shirt", {"cell": 0.007, "seconds": 0.25}),
    Scene("fold", {"fold": 0.02, "seconds": MID_FOLD}, {"fold": 0.02}),
    # One multiprocessor stands for each of the card's, with its share of the cache and the bandwidth.
    Scene("batch of folds", {"fold": 0.028, "seconds": MID_FOLD}, {"fold": 0.028}, multiprocessors=1),
]


def model_scene(emulator: Emulator, scene: Scene) -> list[Finding]:
    snapshot = emulator.save(f"model of {scene.name}", **scene.made)
    counts, kernel = emulator.model(
        snapshot, scene.multiprocessors, scene.team, seconds=STEP, **scene.stepped
    )
    name = f"{scene.name}, {counts['vertices']} vertices"
    # The queries are by far the longest phase of a broad phase.
    searching = [phase for phase in kernel["phases"] if any("broad_phase.h" in at for at in phase["stack"])]
    findings = [
        Finding(f"{name}: modelled microseconds for 1/60 s", kernel["modelled_microseconds"], recorded=True),
        Finding(f"{name}: active lanes", kernel["mean_active_lanes"], least=LEAST_LANES),
        Finding(f"{name}: searches", counts["searches"], least=1),
    ]
    if counts["searches"]:
        lanes = max(searching, key=lambda phase: phase["warp_instructions"])["mean_active_lanes"]
        findings.append(Finding(f"{name}: active lanes in queries", lanes, least=LEAST_LANES_IN_QUERIES))
    if scene is SCENES[0]:
        findings.append(Finding("sm_90: registers", kernel["registers"], most=MOST_REGISTERS))
        findings.append(Finding("sm_90: bytes of spills in the code", kernel["spill_bytes"], recorded=True))
    return findings


def model_all(emulator: Emulator) -> list[Finding]:
    """One after the other, since the first has the kernel assembled for all."""
    return [finding for scene in SCENES for finding in model_scene(emulator, scene)]
