"""MuJoCo's flex as an elastic shell, for MuJoCo 4.2, among fixed spheres and level planes.

Its `discrete` integrator takes the shell's stiffness implicitly, which allows the longest steps. The shell is
isotropic, so it gets the warp's stiffnesses.
"""

import math
import time
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from ..jobs import Job, Track, Window, serve


def words(numbers: NDArray[Any]) -> str:
    return " ".join(map(str, numbers.ravel().tolist()))


def geom(shape: dict[str, Any], origin: NDArray[np.float64], surface: str) -> str:
    if shape["type"] == "sphere":
        return f'<geom size="{shape["radius"]}" pos="{words(origin + shape["center"])}" {surface}/>'
    if shape["type"] == "plane" and shape["normal"] == [0, 0, 1]:
        return f'<geom type="plane" size="0 0 1" pos="{words(origin + shape["point"])}" {surface}/>'
    raise ValueError(f"this driver takes spheres and level planes, not {shape}")


def make_model(job: Job) -> mujoco.MjModel:
    problem, fabric = job.problem, job.problem.fabric
    # The stiffest contact that MuJoCo takes at this step.
    softness = f'solref="{2 * job.substep} 1"'
    geoms = [
        geom(shape, pose[:3], f'friction="{body["friction"]}" {softness}')
        for body, pose in zip(problem.bodies, problem.poses[0], strict=True)
        for shape in body["shapes"]
    ]
    # The plate whose rigidity, E t^3 / 12, and stretch stiffness, E t, are both the fabric's.
    plate = math.sqrt(12 * fabric.bend[0] / fabric.stretch[0])
    ipc = 'ipc="true"' if job.method == "ipc" else ""
    pins = f'<pin id="{words(problem.pinned)}"/>' if len(problem.pinned) else ""
    spec = mujoco.MjSpec.from_string(f"""
        <mujoco>
          <size memory="500M"/>
          <option timestep="{job.substep}" gravity="{words(problem.gravity)}" integrator="discrete"
                  solver="CG" iterations="{job.iterations}" tolerance="1e-6"/>
          <worldbody>
            {"".join(geoms)}
            <flexcomp name="cloth" type="direct" dim="2" radius="{fabric.thickness / 2}"
                      point="{words(problem.positions)}" element="{words(problem.triangles)}">
              <contact selfcollide="auto" friction="{fabric.friction}" {softness} {ipc}/>
              <elasticity elastic2d="both" young="{fabric.stretch[0] / plate}" thickness="{plate}"
                          poisson="0" damping="{fabric.damping}"/>
              {pins}
            </flexcomp>
          </worldbody>
        </mujoco>""")
    # A flexcomp shares its mass equally among the vertices, whatever their triangles' sizes.
    for name, mass in zip(spec.flex("cloth").vertbody, problem.masses(), strict=True):
        if name != "world":
            spec.body(name).mass = mass
    return spec.compile()


def play(model: mujoco.MjModel, window: Window) -> Track:
    if window.start != 0 or window.velocities.any():
        raise ValueError("this driver starts only at rest, at the start of a scene")
    data = mujoco.MjData(model)
    per_frame = round(window.frame_time / model.opt.timestep)
    frames, seconds = [window.positions], 0.0
    for _ in range(window.frame_count):
        start = time.perf_counter()
        mujoco.mj_step(model, data, per_frame)
        seconds += time.perf_counter() - start
        if data.warning.number.any():
            warning = mujoco.mjtWarning(int(data.warning.number.argmax())).name
            return Track(math.nan, np.array(frames), f"it warned of {warning}")
        # A step leaves the vertices' positions as they were before it.
        mujoco.mj_kinematics(model, data)
        mujoco.mj_flex(model, data)
        frames.append(data.flexvert_xpos.copy())
    return Track(seconds / (window.frame_count * window.frame_time), np.array(frames))


def work(job: Job) -> list[Track]:
    model = make_model(job)
    return [play(model, window) for window in job.windows]


if __name__ == "__main__":
    serve(mujoco.__version__, work)
