"""NVIDIA Newton's VBD and Style3D solvers on the CPU, for Newton 1.9 and Warp 1.20.

Both get the scene's mesh, masses, thickness, friction and stiffnesses. VBD's membrane is isotropic, so it
gets the warp's stiffness and no shear of its own. Style3D has no damping in its fabric.
"""

import time
from typing import Any

import newton
import numpy as np
import warp as wp

from ..jobs import Job, Problem, Reals, Track, Window, serve

LINEAR_ITERATIONS = 10
CONTACT_STIFFNESS = 1e4  # N/m
CONTACT_DAMPING = 0.01
SEARCH_GAP = 0.003  # m beyond touching, within which features are paired


def in_warp_order(poses: Reals) -> Any:  # noqa: ANN401
    return poses[:, [0, 1, 2, 4, 5, 6, 3]].astype(np.float32)


def add_vbd_cloth(builder: newton.ModelBuilder, problem: Problem, mesh: dict[str, Any]) -> None:
    fabric = problem.fabric
    lame_mu = fabric.stretch[0] / 2
    builder.add_cloth_mesh(**mesh, tri_ke=lame_mu, tri_ka=0.0, tri_kd=fabric.damping * lame_mu / 2)
    sides = (problem.pattern[:, 1:] - problem.pattern[:, :1]).transpose(0, 2, 1)
    builder.tri_poses[:] = np.linalg.inv(sides).tolist()
    builder.tri_areas[:] = problem.areas().tolist()

    # A hinge's energy is ke * length * angle^2 / 2, and the fabric's is rigidity * length^2 / area times
    # angle^2 / 2, where the area is that of both wings. A hinge on the border has one wing, and no energy.
    wing, other_wing, a, b = problem.positions[np.array(builder.edge_indices)].transpose(1, 0, 2)
    area = sum(np.linalg.norm(np.cross(b - a, tip - a), axis=1) for tip in (wing, other_wing)) / 2
    stiffness = np.mean(fabric.bend) * np.linalg.norm(b - a, axis=1) / area
    builder.edge_bending_properties[:] = np.outer(stiffness, [1, fabric.damping]).tolist()
    builder.edge_rest_angle[:] = [0.0] * len(stiffness)


def add_style3d_cloth(builder: newton.ModelBuilder, problem: Problem, mesh: dict[str, Any]) -> None:
    warp, weft = problem.fabric.stretch
    bend_warp, bend_weft = problem.fabric.bend
    newton.solvers.SolverStyle3D.register_custom_attributes(builder)
    newton.solvers.style3d.add_cloth_mesh(
        builder,
        **mesh,
        panel_verts=problem.pattern.reshape(-1, 2).tolist(),
        panel_indices=list(range(problem.triangles.size)),
        tri_aniso_ke=wp.vec3(weft, warp, problem.fabric.shear),
        # Its hinge energy has a factor of three built in.
        edge_aniso_ke=wp.vec3(bend_weft, bend_warp, (bend_warp + bend_weft) / 2) / 3.0,
    )


def add_bodies(builder: newton.ModelBuilder, problem: Problem) -> None:
    for entry, pose in zip(problem.bodies, in_warp_order(problem.poses[0]), strict=True):
        body = builder.add_body(xform=wp.transform(*pose.tolist()), is_kinematic=True)
        # Newton takes the geometric mean of the body's coefficient and the cloth's.
        friction = entry["friction"] ** 2 / problem.fabric.friction
        surface = newton.ModelBuilder.ShapeConfig(mu=friction, ke=CONTACT_STIFFNESS, kd=CONTACT_DAMPING)
        for shape in entry["shapes"]:
            if shape["type"] == "sphere":
                place = wp.transform(wp.vec3(*shape["center"]), wp.quat_identity())
                builder.add_shape_sphere(body, xform=place, radius=shape["radius"], cfg=surface)
            elif shape["type"] == "capsule":
                a, b = wp.vec3(*shape["a"]), wp.vec3(*shape["b"])
                from_z = wp.quat_between_vectors(wp.vec3(0, 0, 1), wp.normalize(b - a))
                size = {"radius": shape["radius"], "half_height": wp.length(b - a) / 2}
                builder.add_shape_capsule(
                    body, xform=wp.transform((a + b) * 0.5, from_z), cfg=surface, **size
                )
            else:
                raise ValueError(f"this driver takes spheres and capsules, not a {shape['type']}")


def make_model(problem: Problem, method: str) -> newton.Model:
    builder = newton.ModelBuilder()
    mesh = {
        "vertices": problem.positions.tolist(),
        "indices": problem.triangles.ravel().tolist(),
        "density": problem.fabric.density,
        "particle_radius": problem.fabric.thickness / 2,
        "pos": wp.vec3(),
        "rot": wp.quat_identity(),
        "vel": wp.vec3(),
        "scale": 1.0,
    }
    (add_vbd_cloth if method == "vbd" else add_style3d_cloth)(builder, problem, mesh)
    builder.particle_mass[:] = problem.masses().tolist()
    for vertex in problem.pinned:
        builder.particle_flags[vertex] &= ~int(newton.ParticleFlags.ACTIVE)
    add_bodies(builder, problem)
    if method == "vbd":
        builder.color(include_bending=False)  # fewer colours, so the faster choice
    model = builder.finalize()
    model.set_gravity(problem.gravity.tolist())
    model.soft_contact_ke, model.soft_contact_kd = CONTACT_STIFFNESS, CONTACT_DAMPING
    model.soft_contact_mu = problem.fabric.friction
    return model


def make_solver(model: newton.Model, job: Job) -> newton.solvers.SolverBase:
    thickness = job.problem.fabric.thickness
    if job.method == "vbd":
        return newton.solvers.SolverVBD(
            model,
            iterations=job.iterations,
            integrate_with_external_rigid_solver=True,
            particle_enable_self_contact=True,
            particle_self_contact_margin=thickness,
            particle_self_contact_gap=SEARCH_GAP,
        )
    solver = newton.solvers.SolverStyle3D(
        model, iterations=job.iterations, linear_iterations=LINEAR_ITERATIONS
    )
    solver.collision.radius = thickness / 2
    return solver


def air_forces(problem: Problem, masses: Reals, positions: Reals, velocities: Reals) -> Reals:
    """(N, 3): the scene's drag along the normals, and its damping."""
    corners = positions[problem.triangles]
    doubled = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    flux = (velocities[problem.triangles].mean(axis=1) * doubled).sum(axis=1)
    pressure = problem.air_drag * flux * np.abs(flux) / (doubled**2).sum(axis=1)
    forces = -problem.air_damping * masses[:, None] * velocities
    np.add.at(forces, problem.triangles, -(pressure[:, None] * doubled / 6)[:, None])
    return forces


class Simulation:
    """Only contact search and the solve are timed.

    VBD's substep is replayed from a recorded graph, so Python's cost of launching kernels is left out.
    Style3D's cannot be recorded on the CPU.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self.masses = job.problem.masses()
        model = make_model(job.problem, job.method)
        self.solver = make_solver(model, job)
        self.pipeline = newton.CollisionPipeline(model, soft_contact_gap=SEARCH_GAP)
        self.contacts, self.control = self.pipeline.contacts(), model.control()
        self.before, self.after = model.state(), model.state()
        self.launch()  # compiles and loads the kernels
        self.graph = None
        if job.method == "vbd":
            with wp.ScopedCapture() as capture:
                self.launch()
            self.graph = capture.graph

    def launch(self) -> None:
        if self.job.problem.bodies:
            self.pipeline.collide(self.before, self.contacts)
        self.solver.step(self.before, self.after, self.control, self.contacts, self.job.substep)

    def substep(self, now: float) -> float:
        """Advances from that time, and returns the wall time."""
        problem, before, after = self.job.problem, self.before, self.after
        if problem.bodies:
            before.body_q.assign(in_warp_order(problem.poses_at(now)))
            after.body_q.assign(in_warp_order(problem.poses_at(now + self.job.substep)))
        air = air_forces(problem, self.masses, before.particle_q.numpy(), before.particle_qd.numpy())
        before.particle_f.assign(air.astype(np.float32))
        start = time.perf_counter()
        if self.graph is None:
            self.launch()
        else:
            wp.capture_launch(self.graph)
        wp.synchronize()
        seconds = time.perf_counter() - start
        before.particle_q.assign(after.particle_q)
        before.particle_qd.assign(after.particle_qd)
        return seconds

    def play(self, window: Window) -> Track:
        self.before.particle_q.assign(window.positions.astype(np.float32))
        self.before.particle_qd.assign(window.velocities.astype(np.float32))
        self.solver.rebuild_bvh(self.before)
        per_frame = round(window.frame_time / self.job.substep)
        frames, costs = [window.positions], []
        for index in range(window.frame_count * per_frame):
            costs.append(self.substep(window.start + index * self.job.substep))
            if (index + 1) % per_frame == 0:
                frames.append(self.before.particle_q.numpy().astype(float))
        failure = "" if np.isfinite(frames[-1]).all() else "its positions are not finite"
        return Track(float(np.mean(costs)) / self.job.substep, np.array(frames), failure)


def work(job: Job) -> list[Track]:
    simulation = Simulation(job)
    return [simulation.play(window) for window in job.windows]


if __name__ == "__main__":
    wp.set_device("cpu")
    serve(f"{newton.__version__} with Warp {wp.__version__}", work)
