"""A MuJoCo arm with mesh links waves over a hanging shirt, which it does not touch."""

import time

import mujoco
import numpy as np

import muslin
import muslin.mujoco

from .chores import torus

LINKS = 7


def arm_model() -> mujoco.MjModel:
    """Each link has 6,400 triangles."""
    vertices, triangles = (" ".join(map(str, array.ravel())) for array in torus(0.04, 0.02, 80))
    link = '<body pos="0.13 0 0"><joint axis="0 0 1" damping="0.01"/><geom type="mesh" mesh="link"/>'
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="0.002" gravity="0 0 0"><flag contact="disable"/></option>
          <asset><mesh name="link" vertex="{vertices}" face="{triangles}"/></asset>
          <worldbody><body pos="-0.5 0 0.3">{link * LINKS}{"</body>" * LINKS}</body></worldbody>
        </mujoco>""")


def cost(has_shapes: bool, duration: float) -> float:
    """The bridge's wall time for a simulated second. Without shapes it still moves a body for each link."""
    model = arm_model()
    data = mujoco.MjData(model)
    data.qvel[:] = 0.3 * np.cos(np.arange(LINKS))
    with muslin.World(backend="cpu", thread_count=1) as world:
        world.add_cloth(muslin.tshirt(cell=0.02), "cotton_jersey")
        world.add_body(muslin.hanger())
        bridge = muslin.mujoco.Bridge(model, data, world, geoms=None if has_shapes else [])
        for body in model.geom_bodyid:
            bridge.body(body)
        bridge.step()
        start = time.perf_counter()
        for _ in range(round(duration / model.opt.timestep)):
            bridge.step()
        return (time.perf_counter() - start) / duration
