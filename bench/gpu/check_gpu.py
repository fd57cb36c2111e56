"""Counts what the CUDA backend does, and compares it with the targets. tools/scripts/check-gpu runs this."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import modelled
import targets
from emulator import Emulator
from findings import Finding, bound_by_baseline, store_baseline
from machine_code import inspect_step_kernel


def count_all(build: Path, emulator: Emulator) -> list[Finding]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        parts = [  # longest first
            pool.submit(modelled.model_all, emulator),
            pool.submit(inspect_step_kernel, build, emulator.folder),
            pool.submit(targets.threads_at_work, emulator),
            pool.submit(targets.shirt_over_floor, emulator),
            pool.submit(targets.resets, emulator),
            pool.submit(targets.step_calls, emulator),
        ]
        return [finding for part in parts for finding in part.result()]


def model_run(run: Path, emulator: Emulator) -> list[Finding]:
    snapshot = emulator.folder / "run.snapshot"
    # It follows two lines: see src/io/run/checkpoint.h.
    snapshot.write_bytes((run / "checkpoint.bin").read_bytes().split(b"\n", 2)[-1])
    steps = 6
    _, kernel = emulator.model(
        snapshot, modelled.H100_MULTIPROCESSORS, "", steps=steps, seconds=modelled.STEP
    )
    return [
        Finding(f"{run.name}: modelled microseconds for 1/60 s", kernel["modelled_microseconds"] / steps),
        Finding(f"{run.name}: active lanes", kernel["mean_active_lanes"]),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--ptxrun", type=Path, required=True)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--store", action="store_true")
    choice.add_argument("--run", type=Path)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    with tempfile.TemporaryDirectory() as folder:
        emulator = Emulator(arguments.ptxrun, build / "bench/gpu/muslin_gpu_probe", Path(folder))
        try:
            findings = model_run(arguments.run, emulator) if arguments.run else count_all(build, emulator)
        except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
            print(f"check-gpu: {error}\n{getattr(error, 'stderr', None) or ''}", file=sys.stderr)
            return 2
    if arguments.store:
        store_baseline(findings)
    findings = bound_by_baseline(findings)
    print(*findings, sep="\n")
    missed = [finding for finding in findings if not finding.holds]
    if any(finding.recorded for finding in missed):
        print("If a step is meant to cost more, run tools/scripts/check-gpu --store.", file=sys.stderr)
    print(f"GPU targets missed: {len(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
