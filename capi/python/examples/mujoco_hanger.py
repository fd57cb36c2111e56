"""Puts a T-shirt onto a hanger, one shoulder at a time. Five MuJoCo position actuators carry the hanger."""

import mujoco
import numpy as np
from mujoco_player import Script, Vector, load, play, shares
from numpy.typing import ArrayLike

import muslin
from muslin.mujoco import Bridge

#: The hands pinch the front alone, so that the back sags and the neckline gapes.
SPOTS = {
    "pinch_neck": (0.065, 0.285, 0.1),
    "pinch_inner": (0.12, 0.28, 0.1),
    "pinch_middle": (0.17, 0.265, 0.1),
    "pinch_outer": (0.21, 0.25, 0.1),
    "sleeve_inner": (-0.22, 0.225, 0.1),
    "sleeve_outer": (-0.26, 0.21, 0.1),
    "rim_back": (-0.055, 0.335, 0),
}
FIRST_TIP, SECOND_TIP, STEM = (0.19, 0, -0.0665), (-0.19, 0, -0.0665), (0, 0, 0)
FIRST_HAND, SECOND_HAND = 0, 1


def turned(point: ArrayLike, angles: Vector) -> Vector:
    """A point of the hanger, from its origin, when it leans and tilts by these angles."""
    quaternion, result = np.empty(4), np.empty(3)
    mujoco.mju_euler2Quat(quaternion, [*angles, 0], "xyz")
    mujoco.mju_rotVecQuat(result, np.asarray(point, float), quaternion)
    return result


class OntoHanger:
    def __init__(self, cell: float = 0.04, pace: float = 2) -> None:
        self.pace = pace
        self.mesh = muslin.tshirt(posture="flat", cell=cell)
        for name, spot in SPOTS.items():
            self.mesh.landmarks[name] = int(np.linalg.norm(self.mesh.positions - spot, axis=1).argmin())
        self.world = muslin.World(solver="pd")
        self.shirt = self.world.add_cloth(self.mesh, position=(0, 0, 0.001))

        self.model, self.data = load("mujoco_hanger.xml", self.shirt)
        self.data.qpos = self.data.ctrl = self.command = self.model.key("start").qpos.copy()
        self.data.mocap_pos[FIRST_HAND] = self.where("pinch_inner")
        self.bridge = Bridge(self.model, self.data, self.world, feedback=True)
        self.grippers = [
            self.world.add_gripper(self.bridge.body(hand), compliance=0.002)
            for hand in ("first_hand", "second_hand")
        ]

    def vertices(self, *names: str) -> list[int]:
        return [self.mesh.landmarks[name] for name in names]

    def where(self, *names: str) -> Vector:
        return np.array(self.shirt.positions[self.vertices(*names)].mean(axis=0), float)

    def move(
        self,
        phase: str,
        seconds: float,
        to: ArrayLike | None = None,
        *,
        point: ArrayLike = STEM,
        angles: ArrayLike | None = None,
        hands: dict[int, ArrayLike] | None = None,
    ) -> Script:
        """Takes a point of the hanger along a straight line while it turns, and the hands along theirs."""
        model, data = self.model, self.data
        start = np.concatenate([self.command[:3] + turned(point, self.command[3:]), self.command[3:]])
        end = np.concatenate([start[:3] if to is None else to, start[3:] if angles is None else angles])
        hands_start, hands_end = data.mocap_pos.copy(), data.mocap_pos.copy()
        for hand, goal in (hands or {}).items():
            hands_end[hand] = goal
        # A position actuator's damping makes it lag by kv / kp, so it is told where to go that much earlier.
        lag = model.actuator_biasprm[:, 2] / model.actuator_biasprm[:, 1]
        for share in shares(model, seconds / self.pace):
            command = start + share * (end - start)
            command[:3] -= turned(point, command[3:])
            data.ctrl = command + lag * (command - self.command) / model.opt.timestep
            data.mocap_pos = hands_start + share * (hands_end - hands_start)
            self.command = command
            self.bridge.step()
            yield phase

    def script(self) -> Script:
        first, second = self.grippers
        hands = self.data.mocap_pos
        yield from self.move("start", 0.2)

        first.close_on(self.shirt, self.vertices("pinch_neck", "pinch_inner", "pinch_middle", "pinch_outer"))
        yield from self.move(
            "lift the shoulder", 1, hands={FIRST_HAND: np.add(hands[FIRST_HAND], (0, 0, 0.16))}
        )
        yield from self.move("lift the shoulder", 0.1)

        neck = np.add(self.where("neck_front", "neck_back"), (-0.015, 0.05, 0.03))
        yield from self.move("first arm in", 0.7, neck, point=FIRST_TIP)
        neck = np.add(self.where("neck_front", "neck_back"), (0.02, 0.03, 0.012))
        yield from self.move("first arm in", 1.4, neck, hands={SECOND_HAND: self.where("sleeve_inner")})

        # The stem holds one end of the neckline while the second hand stretches it past the second tip.
        second.close_on(self.shirt, self.vertices("sleeve_inner", "sleeve_outer"))
        yield from self.move("lift the sleeve", 0.8, hands={SECOND_HAND: (-0.22, 0.255, 0.125)})
        first.keep(self.shirt, self.vertices("pinch_middle", "pinch_outer"))
        pulled: dict[int, ArrayLike] = {SECOND_HAND: (-0.34, 0.255, 0.125)}
        yield from self.move("stretch the neck", 0.8, (0.1, 0.335, 0.13), angles=(-1.15, 0.62), hands=pulled)
        yield from self.move("stretch the neck", 0.3)

        # The tip goes in above the slit's middle, or it would catch the back of the neckline.
        slit = np.array([-0.1, *np.add(self.where("neck_front", "rim_back")[1:], (0, 0.02))])
        yield from self.move("second arm in", 0.5, slit, point=SECOND_TIP, angles=(-0.95, 0.34))
        yield from self.move(
            "second arm in", 0.5, np.add(self.command[:3], (0, -0.016, -0.012)), angles=(-0.95, 0)
        )
        middle = np.add(self.command[:3], (-0.1, 0, 0.03))
        back: dict[int, ArrayLike] = {SECOND_HAND: (-0.22, 0.255, 0.125)}
        yield from self.move("second arm in", 0.9, middle, angles=(-0.6, 0), hands=back)

        for gripper in self.grippers:
            gripper.release(0.15 / self.pace)
        yield from self.move("let go", 0.5)
        away: dict[int, ArrayLike] = {FIRST_HAND: (0.6, 0.3, 0.4), SECOND_HAND: (-0.6, 0.3, 0.4)}
        yield from self.move("rise", 2, (0, 0.1, 0.85), angles=(0, 0), hands=away)
        yield from self.move("settle", 0.5 * self.pace)
        yield from self.move("hang", 1.0 * self.pace)

    @property
    def sag(self) -> float:
        """How far the hanger is below its command [m]."""
        return float(self.data.actuator("z").ctrl[0] - self.data.joint("z").qpos[0])


if __name__ == "__main__":
    task = OntoHanger()
    play(__doc__, task.bridge, task.shirt, task.script())
    expected = task.shirt.info.mass * 9.81 / task.model.actuator("z").gainprm[0]
    print(f"The hanger sags by {1000 * task.sag:.3f} mm. Weight over gain is {1000 * expected:.3f} mm.")
