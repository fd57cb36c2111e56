"""Both examples, played to their ends and judged by the gauge."""

import itertools

import mujoco
import numpy as np
import pytest
from mujoco_fold import FINGERS, LENGTH, WIDTH, Fold
from mujoco_hanger import OntoHanger
from scenes import G

import muslin
from muslin.mujoco.geoms import geometry_of

pytestmark = pytest.mark.filterwarnings("error::muslin.mujoco.CouplingWarning")

FRAME = 50  # Steps.


def crossings(task, gauge, geoms):
    """Of the cloth with itself and with those geoms."""
    poses = (task.bridge.body(task.model.geom_bodyid[geom]).pose for geom in geoms)
    clearances = (
        gauge.clearance(geometry_of(task.model, g), *pose) for g, pose in zip(geoms, poses, strict=True)
    )
    return len(gauge.find_crossings()) + sum(each.crossing_count for each in clearances)


@pytest.mark.parametrize(("cell", "pace"), [(0.04, 2), pytest.param(0.02, 1, marks=pytest.mark.full)])
def test_the_shirt_goes_on_one_shoulder_at_a_time_and_the_hanger_sags_by_its_weight(cell, pace):
    task = OntoHanger(cell, pace)
    model, data, gauge = task.model, task.data, muslin.Gauge(task.mesh)
    joints = [mujoco.mjtJoint(model.jnt_type[joint]).name for joint in model.actuator_trnid[:, 0]]
    assert joints == 3 * ["mjJNT_SLIDE"] + 2 * ["mjJNT_HINGE"]
    solid = np.flatnonzero(model.geom_contype)
    inside, sags = {}, []
    for step, phase in enumerate(task.script()):
        if phase == "hang":
            sags.append(task.sag)
        if step % FRAME == 0:
            gauge.set_positions(task.shirt.positions)
            assert crossings(task, gauge, solid) == 0
            points = [data.geom(name).xpos for name in ("pad_left9", "pad_right9", "hook3")]
            inside.setdefault(phase, []).append(tuple(gauge.winding(points)))

    assert set(inside["start"] + inside["lift the shoulder"]) == {(0, 0, 0)}
    assert set(inside["lift the sleeve"]) == {(1, 0, 0)}
    assert set(inside["let go"] + inside["rise"] + inside["hang"]) == {(1, 1, 0)}
    assert not task.shirt.held_by.any()
    assert gauge.extent().low[2] > 0.05
    assert task.world.warnings == []

    pattern = task.mesh.pattern
    weight = abs(np.linalg.det(pattern[:, 1:] - pattern[:, :1])).sum() / 2 * 0.19 * G
    expected = weight / model.actuator("z").gainprm[0]
    print(f"sag {1000 * np.mean(sags):.4f} mm, weight over gain {1000 * expected:.4f} mm")
    assert np.mean(sags) == pytest.approx(expected, rel=0.05)

    task.bridge.feedback = False
    for _ in task.move("relieved", 0.5 * pace):
        pass
    assert abs(task.sag) < 0.01 * expected


def test_the_arm_folds_the_cloth_by_friction_without_shaking():
    task = Fold()
    model, data, gauge = task.model, task.data, muslin.Gauge(task.mesh)
    assert task.bridge.feedback
    assert task.world.grippers == []
    fingers = [model.body(name).id for name in FINGERS]
    solid = [model.geom(name).id for name in ("table", *FINGERS)]
    near, far = (task.mesh.landmarks[name] for name in ("edge_right", "edge_left"))
    grips, speeds, highest = [], [], 0
    for step, phase in enumerate(task.script()):
        if phase == "carry":
            grips.append([task.bridge.wrenches[f, :3] @ data.xmat[f].reshape(3, 3)[:, 0] for f in fingers])
            speeds.append(abs(data.qvel[-2:]).max())
        if step % FRAME == 0:
            positions = task.cloth.positions
            gauge.set_positions(positions)
            assert crossings(task, gauge, solid) == 0
            highest = max(highest, positions[near, 2])

    # From 0.1 s into the carry, when the fingers have left the table.
    grips, speed = np.array(grips[100:]), max(speeds[100:])
    share, apart = (
        gauge.extent().footprint / (LENGTH * WIDTH),
        np.linalg.norm(positions[near] - positions[far]),
    )
    print(f"grip {grips.min():.3f} to {grips.max():.3f} N, fingers {1000 * speed:.1f} mm/s")
    print(f"lifted {highest:.3f} m, footprint {share:.3f}, edges {apart:.4f} m apart")
    assert grips == pytest.approx(model.actuator("grip").forcerange[1], rel=0.1)
    assert speed < 0.005
    assert highest > 0.04
    assert share < 0.6
    assert apart < 0.03
    assert gauge.extent().high[2] < 0.03
    assert task.world.warnings == []


def test_without_friction_the_arm_picks_nothing_up():
    task = Fold(finger_friction=0)
    phases = itertools.takewhile(lambda _: task.data.time < 1.8, task.script())
    assert list(phases)[-1] == "carry"
    assert task.data.site("tool").xpos[2] > 0.03
    assert task.cloth.positions[:, 2].max() < 0.005
