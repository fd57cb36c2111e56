"""A MuJoCo arm pinches a cloth on a table with its parallel gripper, and folds it. Only friction holds it."""

import math

import numpy as np
from mujoco_player import Script, load, play, shares

import muslin
from muslin.mujoco import Bridge

FINGERS = ("left_finger", "right_finger")
LENGTH, WIDTH = 0.32, 0.12
#: Commands for the gap between the fingers [m]. The second is out of reach, so they press with full force.
OPEN, SHUT = 0.03, -0.005


class Fold:
    def __init__(self, cell: float = 0.012, finger_friction: float = 1.2) -> None:
        self.mesh = muslin.sheet(width=LENGTH, length=WIDTH, cell=cell)
        self.world = muslin.World()
        self.cloth = self.world.add_cloth(self.mesh, "fleece", position=(0, 0, 0.0011))

        self.model, self.data = load("mujoco_fold.xml", self.cloth)
        for finger in FINGERS:
            self.model.geom(finger).friction[0] = finger_friction
        #: The fingertips' X and Z, the gripper's swing about Y, and the gap.
        self.command = np.array([(LENGTH - OPEN) / 2 - 0.004, 0.04, 0, OPEN])
        self.data.ctrl = self.controls()
        self.data.qpos = [*self.data.ctrl[:-1], OPEN / 2, OPEN / 2]
        self.bridge = Bridge(self.model, self.data, self.world, feedback=True, compliant=FINGERS)

    def controls(self) -> list[float]:
        """The joint angles and the gap for the command."""
        model = self.model
        tips_x, tips_z, swing, gap = self.command
        hand = -model.site("tool").pos[2]
        palm = np.array([tips_x + hand * math.sin(swing), 0, tips_z + hand * math.cos(swing)])
        x, y, z = palm - model.body("palm").pos - model.body("turret").pos
        yaw, reach = math.atan2(y, x), math.hypot(x, y)
        half_bend = math.acos(math.hypot(reach, z) / (2 * model.body("forearm").pos[0]))
        shoulder, elbow = -math.atan2(z, reach) - half_bend, 2 * half_bend
        return [yaw, shoulder, elbow, -shoulder - elbow, -yaw, swing, gap]

    def move(self, phase: str, seconds: float, rise: float = 0, **goals: float) -> Script:
        """Goes straight to new values of the command, or on an arc that rises this much above that line."""
        start = self.command
        end = np.array(
            [goals.get(name, now) for name, now in zip(("x", "z", "swing", "gap"), start, strict=True)]
        )
        for share in shares(self.model, seconds):
            along = (1 - math.cos(math.pi * share)) / 2 if rise else share
            self.command = start + along * (end - start)
            self.command[1] += rise * math.sin(math.pi * share)
            self.data.ctrl = self.controls()
            self.bridge.step()
            yield phase

    def script(self) -> Script:
        # The fingertips grip the cloth better than the table does, so closing them raises a ridge.
        yield from self.move("press", 0.4, z=0.0014)
        yield from self.move("press", 0.1)
        yield from self.move("pinch", 0.6, gap=SHUT)
        yield from self.move("pinch", 0.1)

        # The gripper swings with the cloth, so that the ridge opens out when it is let go.
        far_edge = float(self.cloth.positions[self.mesh.landmarks["edge_left"], 0])
        yield from self.move("carry", 1.6, rise=0.05, x=far_edge + 0.04, z=0.025, swing=-1.1)
        yield from self.move("let go", 0.3, gap=OPEN)
        yield from self.move("withdraw", 0.6, x=far_edge - 0.06, z=0.1, swing=0)
        yield from self.move("settle", 0.3)


if __name__ == "__main__":
    task = Fold()
    play(__doc__, task.bridge, task.cloth, task.script())
    gauge = muslin.Gauge(task.mesh)
    gauge.set_positions(task.cloth.positions)
    print(f"The cloth covers {gauge.extent().footprint / (LENGTH * WIDTH):.0%} of what it did.")
