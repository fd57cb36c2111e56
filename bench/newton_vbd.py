"""Newton's side of versus_newton.py, for Newton 1.6 and Warp 1.17.

The mesh and the body's path come from the folder of Muslin's run, so both solvers start from the same
numbers. The material is a fixed shirt fabric in Newton's own terms: with a fixed number of iterations, it
has little effect on the cost.
"""

import sys
import time
from pathlib import Path
from typing import Any

import newton
import numpy as np
import warp as wp
from numpy.typing import NDArray

SUBSTEP = 1 / 600
ITERATIONS = 8
WARM_UP_SUBSTEPS = 4
MATERIAL = {
    "density": 0.1,
    "tri_ke": 500.0,
    "tri_ka": 500.0,
    "tri_kd": 1e-3,
    "edge_ke": 0.0625,
    "edge_kd": 1e-3,
}
CONTACT_REACH = 0.008  # m: a particle's radius, and the gap within which it is paired with a shape
DRAG = 5e-4  # N on each vertex for each (m/s)^2
DESCRIPTION = (
    f"Newton {newton.__version__}, Warp {wp.__version__}: VBD, {ITERATIONS} iterations "
    f"in each 1/{1 / SUBSTEP:.0f} s, self-contact on"
)


def body_path(folder: Path, substeps: int) -> NDArray[np.float32]:
    """The body's pose at the start and after each substep, in Warp's order: xyz, then quaternion xyzw."""
    frame_times = np.load(folder / "times.npy")
    poses = np.load(folder / "poses.npy")[:, 0, [0, 1, 2, 4, 5, 6, 3]]
    for frame in range(1, len(poses)):
        if poses[frame, 3:] @ poses[frame - 1, 3:] < 0:
            poses[frame, 3:] *= -1
    times = np.arange(substeps + 1) * SUBSTEP
    path = np.stack([np.interp(times, frame_times, column) for column in poses.T], axis=1)
    path[:, 3:] /= np.linalg.norm(path[:, 3:], axis=1, keepdims=True)
    return path.astype(np.float32)


def add_shape(builder: newton.ModelBuilder, body: int, shape: dict[str, Any]) -> None:
    surface = newton.ModelBuilder.ShapeConfig(mu=0.02)
    centre = shape.get("center", [0, 0, 0])
    a, b = (wp.vec3(*shape.get(end, centre)) for end in "ab")
    if wp.length(b - a) == 0:
        place = wp.transform(a, wp.quat_identity())
        builder.add_shape_sphere(body, xform=place, radius=shape["radius"], cfg=surface)
    else:
        # Newton's capsules lie along their own Z axis.
        place = wp.transform((a + b) * 0.5, wp.quat_between_vectors(wp.vec3(0, 0, 1), wp.normalize(b - a)))
        half = wp.length(b - a) / 2
        builder.add_shape_capsule(body, xform=place, radius=shape["radius"], half_height=half, cfg=surface)


def make_model(scene: dict[str, Any], folder: Path, pose: NDArray[np.float32]) -> newton.Model:
    builder = newton.ModelBuilder()
    builder.add_cloth_mesh(
        vertices=np.load(folder / "positions.npy", mmap_mode="r")[0].tolist(),
        indices=np.load(folder / "triangles.npy").ravel().tolist(),
        pos=wp.vec3(),
        rot=wp.quat_identity(),
        scale=1.0,
        vel=wp.vec3(),
        particle_radius=CONTACT_REACH,
        **MATERIAL,
    )
    body = builder.add_body(xform=wp.transform(*pose.tolist()), is_kinematic=True)
    for shape in scene["bodies"][0].get("shapes", []):
        add_shape(builder, body, shape)
    builder.color(include_bending=False)  # fewer colours, so the faster choice for Newton
    model = builder.finalize()
    model.edge_rest_angle.zero_()
    model.soft_contact_ke = 1e4
    model.soft_contact_kd = 0.01
    model.soft_contact_mu = 0.3
    return model


class Simulation:
    """Substeps replayed from recorded graphs, so that Python's cost of launching kernels is not timed."""

    def __init__(self, model: newton.Model) -> None:
        self.solver = newton.solvers.SolverVBD(
            model,
            iterations=ITERATIONS,
            integrate_with_external_rigid_solver=True,
            particle_enable_self_contact=True,
            particle_self_contact_margin=0.006,
            particle_self_contact_gap=0.003,
        )
        self.pipeline = newton.CollisionPipeline(model, soft_contact_gap=CONTACT_REACH)
        self.contacts = self.pipeline.contacts()
        self.control = model.control()
        self.now, self.next = model.state(), model.state()
        self.launch_substep()  # compiles the kernels
        with wp.ScopedCapture() as capture:
            self.launch_substep()
        self.graph = capture.graph

    def launch_substep(self) -> None:
        self.pipeline.collide(self.now, self.contacts)
        self.solver.step(self.now, self.next, self.control, self.contacts, SUBSTEP)

    def substep(self, start_pose: NDArray[np.float32], end_pose: NDArray[np.float32]) -> float:
        """Advances, and returns the wall time of collision detection and the solve."""
        self.now.body_q.assign(start_pose[None])
        self.next.body_q.assign(end_pose[None])
        velocity = self.now.particle_qd.numpy()
        self.now.particle_f.assign(-DRAG * np.linalg.norm(velocity, axis=1, keepdims=True) * velocity)
        start = time.perf_counter()
        wp.capture_launch(self.graph)
        wp.synchronize()
        seconds = time.perf_counter() - start
        self.now.particle_q.assign(self.next.particle_q)
        self.now.particle_qd.assign(self.next.particle_qd)
        return seconds


def cost_per_simulated_second(scene: dict[str, Any], folder: Path, seconds: float) -> float:
    """Wall time for each simulated second over the scene's first `seconds`, without set-up or warm-up."""
    wp.set_device("cpu")
    path = body_path(folder, WARM_UP_SUBSTEPS + max(1, round(seconds / SUBSTEP)))
    simulation = Simulation(make_model(scene, folder, path[0]))
    costs = [simulation.substep(path[k], path[k + 1]) for k in range(len(path) - 1)]
    if not np.isfinite(simulation.now.particle_q.numpy()).all():
        sys.exit("Newton's positions are not finite, so its time means nothing")
    return float(np.mean(costs[WARM_UP_SUBSTEPS:])) / SUBSTEP
