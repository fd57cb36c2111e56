"""Newton's side of versus_newton.py, for Newton 1.6 and Warp 1.17.

The mesh and the body's path come from the folder of Muslin's run, so both solvers start from the same
numbers. Each of Newton's solvers has a fixed shirt fabric in its own terms: with a fixed number of
iterations, that has little effect on the cost.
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
VBD_ITERATIONS = 8
STYLE3D_ITERATIONS, STYLE3D_LINEAR_ITERATIONS = 4, 10
WARM_UP_SUBSTEPS = 4
DENSITY = 0.1  # kg/m^2
VBD_MATERIAL = {"tri_ke": 500.0, "tri_ka": 500.0, "tri_kd": 1e-3, "edge_ke": 0.0625, "edge_kd": 1e-3}
STYLE3D_MATERIAL = {"tri_aniso_ke": wp.vec3(100, 100, 10), "edge_aniso_ke": wp.vec3(2e-5, 1e-5, 5e-6)}
CONTACT_REACH = 0.008  # m: a particle's radius, and the gap within which it is paired with a shape
DRAG = 5e-4  # N on each vertex for each (m/s)^2


def description(style3d: bool) -> str:
    solver = (
        f"Style3D, {STYLE3D_ITERATIONS} x {STYLE3D_LINEAR_ITERATIONS}"
        if style3d
        else f"VBD, {VBD_ITERATIONS}"
    )
    return (
        f"Newton {newton.__version__}, Warp {wp.__version__}: {solver} iterations "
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


def flattened(corners: NDArray[np.float32]) -> NDArray[np.float64]:
    """Style3D needs a pattern: each triangle by itself, turned so that its steepest line runs along v."""
    first, second = (corners[:, k].astype(float) - corners[:, 0] for k in (1, 2))
    length = np.linalg.norm(first, axis=1)
    # In the complex plane, with the first edge on the real axis.
    apex = ((first * second).sum(axis=1) + 1j * np.linalg.norm(np.cross(first, second), axis=1)) / length
    rise_along = first[:, 2] / length
    rise_across = (second[:, 2] - rise_along * apex.real) / apex.imag
    turn = np.exp(1j * np.arctan2(rise_along, rise_across))
    points = (np.column_stack([np.zeros_like(apex), length, apex]) * turn[:, None]).ravel()
    return np.column_stack([points.real, points.imag])


def add_cloth(builder: newton.ModelBuilder, folder: Path, style3d: bool) -> None:
    vertices = np.load(folder / "positions.npy", mmap_mode="r")[0]
    triangles = np.load(folder / "triangles.npy")
    cloth = {
        "vertices": vertices.tolist(),
        "indices": triangles.ravel().tolist(),
        "density": DENSITY,
        "particle_radius": CONTACT_REACH,
        "pos": wp.vec3(),
        "rot": wp.quat_identity(),
        "scale": 1.0,
        "vel": wp.vec3(),
    }
    if style3d:
        newton.solvers.SolverStyle3D.register_custom_attributes(builder)
        pattern = flattened(vertices[triangles]).tolist()
        newton.solvers.style3d.add_cloth_mesh(
            builder, panel_verts=pattern, panel_indices=list(range(len(pattern))), **cloth, **STYLE3D_MATERIAL
        )
    else:
        builder.add_cloth_mesh(**cloth, **VBD_MATERIAL)


def make_model(scene: dict[str, Any], folder: Path, pose: NDArray[np.float32], style3d: bool) -> newton.Model:
    builder = newton.ModelBuilder()
    add_cloth(builder, folder, style3d)
    body = builder.add_body(xform=wp.transform(*pose.tolist()), is_kinematic=True)
    for shape in scene["bodies"][0].get("shapes", []):
        add_shape(builder, body, shape)
    if not style3d:
        builder.color(include_bending=False)  # fewer colours, so the faster choice for Newton
    model = builder.finalize()
    model.edge_rest_angle.zero_()
    model.soft_contact_ke = 1e4
    model.soft_contact_kd = 0.01
    model.soft_contact_mu = 0.3
    return model


def make_solver(model: newton.Model, style3d: bool) -> newton.solvers.SolverBase:
    if style3d:
        return newton.solvers.SolverStyle3D(
            model, iterations=STYLE3D_ITERATIONS, linear_iterations=STYLE3D_LINEAR_ITERATIONS
        )
    return newton.solvers.SolverVBD(
        model,
        iterations=VBD_ITERATIONS,
        integrate_with_external_rigid_solver=True,
        particle_enable_self_contact=True,
        particle_self_contact_margin=0.006,
        particle_self_contact_gap=0.003,
    )


class Simulation:
    """VBD's substeps are replayed from a recorded graph, so that Python's cost of launching kernels is not
    timed. Style3D's cannot be recorded on the CPU, so there it is."""

    def __init__(self, model: newton.Model, style3d: bool) -> None:
        self.solver = make_solver(model, style3d)
        self.pipeline = newton.CollisionPipeline(model, soft_contact_gap=CONTACT_REACH)
        self.contacts = self.pipeline.contacts()
        self.control = model.control()
        self.now, self.next = model.state(), model.state()
        self.launch_substep()  # compiles the kernels
        self.graph = None
        if not style3d:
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
        if self.graph is None:
            self.launch_substep()
        else:
            wp.capture_launch(self.graph)
        wp.synchronize()
        seconds = time.perf_counter() - start
        self.now.particle_q.assign(self.next.particle_q)
        self.now.particle_qd.assign(self.next.particle_qd)
        return seconds


def cost_per_simulated_second(scene: dict[str, Any], folder: Path, seconds: float, style3d: bool) -> float:
    """Wall time for each simulated second over the scene's first `seconds`, without set-up or warm-up."""
    wp.set_device("cpu")
    path = body_path(folder, WARM_UP_SUBSTEPS + max(1, round(seconds / SUBSTEP)))
    simulation = Simulation(make_model(scene, folder, path[0], style3d), style3d)
    costs = [simulation.substep(path[k], path[k + 1]) for k in range(len(path) - 1)]
    if not np.isfinite(simulation.now.particle_q.numpy()).all():
        sys.exit("Newton's positions are not finite, so its time means nothing")
    return float(np.mean(costs[WARM_UP_SUBSTEPS:])) / SUBSTEP
