"""The benchmark's arithmetic, table and command. No test needs Newton or botrail, or judges a time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import muslin
from compare import machine, measures, scenes
from compare.command import Command
from compare.drivers import chores, waits
from compare.jobs import Fabric
from compare.peers import Driver
from compare.results import Case, Line, Results, Target
from compare.rows import ball, strip

ROOT = Path(__file__).resolve().parents[2]
FABRIC = Fabric(0.1, 0.003, (200, 200), 100, (2e-5, 2e-5), 0, 0.3)


@pytest.fixture
def command(tmp_path):
    if "MUSLIN_COMMAND" not in os.environ:
        pytest.skip("MUSLIN_COMMAND is not set")
    return Command(Path(os.environ["MUSLIN_COMMAND"]).resolve(), tmp_path)


def benchmark(*arguments):
    packages = os.pathsep.join([str(ROOT / "bench"), str(ROOT / "capi/python")])
    return subprocess.run(
        [sys.executable, "-m", "compare", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": packages},
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_strips_closed_form_is_the_sum_of_its_modes():
    length, times = 0.8, np.linspace(0, 0.2, 41)
    odd = np.arange(1, 400, 2)
    at_rest = FABRIC.density * 9.81 * length**2 / (2 * 200)
    shares = 32 / np.pi**3 * (-1) ** (odd // 2) / odd**3
    frequencies = odd * np.pi / (2 * length) * np.sqrt(200 / FABRIC.density)
    series = at_rest * (1 - np.cos(np.outer(times, frequencies))) @ shares
    # The modes that are left out have shares below 1e-7.
    assert measures.released_strip_elongation(FABRIC, length, times) == pytest.approx(
        series, abs=1e-6 * at_rest
    )


def test_flattened_triangles_keep_their_sides_and_their_upward_direction():
    corners = np.random.default_rng(1).normal(size=(50, 3, 3))
    corners[0, :, 2] = 0
    corners[1, :, 1] = 0
    flat = measures.laid_flat(corners)
    assert measures.side_lengths(flat) == pytest.approx(measures.side_lengths(corners))
    assert (np.linalg.det(flat[:, 1:] - flat[:, :1]) > 0).all()
    assert flat[1, :, 1] == pytest.approx(corners[1, :, 2] - corners[1, 0, 2])


def test_muslin_and_mujoco_are_given_the_strip_that_the_theory_describes(command):
    pytest.importorskip("mujoco")
    scene = scenes.released_strip(FABRIC, 0.06, {"method": "pd", "fixed_substep": 1 / 1000})
    timed = command.run(scene, 1, [scene["duration"]])
    ((track,),) = Driver("MuJoCo", "mujoco_driver").run([strip.job(timed, "soft", 1000, 100)])
    # MuJoCo's implicit Euler at 1 ms takes a third of the amplitude in two bounces, and leaves the mean.
    ours, theirs = (strip.errors(timed, positions) for positions in (timed.positions(), track.positions))
    assert max(ours["mean_stretch"], theirs["mean_stretch"]) < 0.03
    assert ours["bounce"] < 0.1 < theirs["bounce"] < 0.25
    frozen = np.tile(timed.problem.positions, (len(timed.run.times), 1, 1))
    assert strip.errors(timed, frozen)["mean_stretch"] == pytest.approx(1)


def test_a_run_in_spans_is_the_same_run_and_a_window_starts_from_its_state(command):
    mesh = {"generator": "sheet", "cell": 0.1}
    scene = {"duration": 1, "air": {"density": 0}, "cloths": [{"mesh": mesh}]}
    whole, first = command.run(scene, 1, [0.2]), command.run(scene, 1, [0.1])
    rest = command.branch(first, 2, [0.2])
    assert np.array_equal(rest.positions(), whole.positions())
    assert rest.cost(0, 0.1) == first.cost()
    assert rest.clock[0.2] == rest.run.report["step_seconds"] > first.run.report["step_seconds"]
    # Implicit Euler is ahead by half a substep, which is at most 1/1200 s.
    assert rest.window(0.1, 0.01, 1).velocities[:, 2] == pytest.approx(-0.981, rel=0.01)


def test_the_rival_is_the_fastest_run_that_is_as_accurate():
    runs = [Line(str(cost), cost=cost, errors={"stretch": 1 / cost}) for cost in (1, 2, 4)]
    runs.append(Line("unstable", failure="it blew up"))
    assert ball.to_beat(runs, 0.5).name == "2"
    assert ball.to_beat(runs, 0.1).name == "4"
    assert ball.to_beat(runs[3:], 0.1) is None


def test_the_table_says_which_targets_are_met():
    lines = [
        Line("fast", 2, 1234.5, {"bounce": 0.0456}, 101, Target(100)),
        Line("large", ratio=12.5, target=Target(12, at_most=True)),
        Line("absent", failure="a | b", target=Target(5)),
    ]
    table = Results("CPU", quick=False, cases=[Case("Scene", lines)]).as_markdown()
    assert "| Scene | fast | 2 | 1,234 s | bounce 4.6% | 101 | ≥ 100, met |" in table
    assert "| 12.5 | ≤ 12, **missed** |" in table
    assert "| No figures: a \\| b |  | ≥ 5 |" in table
    assert "missed" not in Results("CPU", quick=True, cases=[Case("Scene", lines)]).as_markdown()


def test_busy_processes_end_when_the_measurement_fails():
    with pytest.raises(KeyError), machine.busy_processes(2) as processes:
        assert [process.poll() for process in processes] == [None, None]
        raise KeyError
    assert all(process.returncode is not None for process in processes)


def test_a_peer_that_cannot_run_is_listed_with_the_reason(command, tmp_path):
    done = benchmark("--quick", "--rows", "ball", "--out", tmp_path, "--mujoco-python", tmp_path / "none")
    assert done.returncode == 0, done.stderr
    assert done.stdout == (tmp_path / "table.md").read_text(encoding="utf-8")
    (case,) = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["cases"]
    one, two, peer = case["lines"]
    assert (one["threads"], two["threads"]) == (1, 2)
    assert peer["cost"] is None
    assert "none cannot be started" in peer["failure"]
    assert peer["failure"] in done.stdout


def test_the_flawed_shirt_has_its_flaws():
    mesh = waits.flawed(muslin.tshirt(cell=0.019))
    assert np.count_nonzero(measures.side_lengths(mesh.pattern) < 0.001) >= 300
    with muslin.World(backend="cpu") as world:
        world.add_cloth(mesh)
        assert len(world.find_crossings()) > 50


def test_the_ring_is_closed_and_has_a_toruss_volume():
    vertices, triangles = chores.torus(0.1, 0.04, 180)
    volume = np.linalg.det(vertices[triangles]).sum() / 6
    assert volume == pytest.approx(2 * np.pi**2 * 0.1 * 0.04**2, rel=0.002)


def test_jobs_and_waits_are_timed_against_another_checkout(command, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "build").symlink_to(command.path.parent)
    (other / "capi").symlink_to(ROOT / "capi")
    done = benchmark("--quick", "--rows", "wring", "waits", "--against", other, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    wring, once = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["cases"]
    own, earlier = wring["lines"]
    assert earlier["ratio"] == pytest.approx(earlier["cost"] / own["cost"])
    assert all(line["cost"] > 0 and line["ratio"] > 0 for line in once["lines"])
    assert "| Case | Run | Threads | Time | Error | Ratio | Target |" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rows", "hangar"], "invalid choice: 'hangar'"),
        (["--garments", ROOT / "data"], "lacks unisex_shirt.obj"),
        (["--against", ROOT / "data"], "lacks build/muslin"),
        (["--fold-pace", "nan"], "--fold-pace must be from 1 to 10"),
        (["--muslin", ROOT / "README.md"], "is not a program"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    done = benchmark(*arguments)
    assert done.returncode == 2
    assert message in done.stderr
