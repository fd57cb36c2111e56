"""The keyword arguments that calls take, and the records that they return.

capi/python/generate.py writes this file from muslin.h. Do not edit it.
"""

from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Status = Literal[
    "ok",
    "invalid_argument",
    "invalid_mesh",
    "out_of_memory",
    "backend_unavailable",
    "device_error",
    "simulation_failed",
    "internal_error",
    "invalid_snapshot",
    "file_error",
]
Backend = Literal["auto", "cpu", "cuda"]
Simd = Literal["auto", "baseline", "avx2", "avx512"]
Solver = Literal["auto", "vbd", "pd", "springs", "position_verlet"]
Integrator = Literal["verlet", "euler", "rk4"]
Switch = Literal["auto", "on", "off", True, False]
ContactModel = Literal["full", "cheap"]
Kind = Literal["cloth", "body", "shape", "gripper"]
RestAngles = Literal["flat", "as_mesh"]
ShapeType = Literal["sphere", "capsule", "box", "plane", "cylinder", "mesh"]
GripperState = Literal["open", "closed", "softening", "slipped"]
Posture = Literal["upright", "flat"]
Neck = Literal["round", "notch"]
Seams = Literal["shared", "stitched"]
Cut = Literal["warp", "weft", "bias"]


class SolverOptions(TypedDict, total=False):
    """The fields of muslin_world_def."""

    solver: Solver
    #: VBD's sweeps, PD's outer iterations or position Verlet's passes in each substep, at most 10000. 0
    #: (default) picks them. Fixed sweeps do not keep VBD from handing a substep to PD, and PD takes more in a
    #: substep that would blow up.
    iterations: int
    #: No substep is longer [s]. 0 (default) sets no bound of the caller's.
    max_substep: float
    #: Use substeps of this length [s], at most max_substep. 0 (default) picks from fabric and mesh, and lets
    #: VBD and PD change the length within a step.
    fixed_substep: float
    #: PD: PCG iterations in each outer iteration, at most 10000. 0 (default) stops on a tolerance.
    linear_iterations: int
    #: PD, also where it takes over from VBD: iterations that are not fixed stop at this
    #: muslin_world_info.residual. 0 (default) picks it.
    tolerance: float
    #: For MUSLIN_SOLVER_SPRINGS. VBD and PD use none of the fields from here to contact_model.
    integrator: Integrator
    #: The mesh's edges, but for the diagonals of rectangles. Default on.
    structural_springs: Switch
    #: Both diagonals of each rectangle. Default on.
    shear_springs: Switch
    #: To the next vertex but one on a grid, and elsewhere across each edge. By default they are on for
    #: MUSLIN_SOLVER_SPRINGS and off for position Verlet.
    bending_springs: Switch
    #: Of every structural, shear and bending spring [N/m]. 0 (default) takes it from the fabric.
    spring_stiffness: ArrayLike
    #: MUSLIN_SOLVER_SPRINGS: after each substep, springs with more energy than this [J] are shortened or
    #: lengthened until none has. 0 (default) is no cap.
    energy_cap: float
    #: Position Verlet: the share of its velocity that a vertex keeps in a substep. 0 (default) keeps all.
    velocity_kept: float
    #: For MUSLIN_CONTACT_CHEAP [m]. 0 (default) is 0.45 of a cloth's median edge.
    marble_radius: float
    contact_model: ContactModel
    #: For every solver: whether cloth that has lain still for 0.25 s stops being computed until something
    #: changes or comes near. Bodies with mass that touch or hold anything sleep with it. Default on.
    sleep: Switch


class EnvironmentOptions(TypedDict, total=False):
    """The fields of muslin_environment."""

    #: [m/s^2]. Default {0, 0, -9.81}.
    gravity: ArrayLike
    #: The air's velocity [m/s]. Default none.
    wind: ArrayLike
    #: [kg/m^3], >= 0. Default 1.2.
    air_density: float
    #: Normal speed v costs density * this * v^2 / 2 per m^2. Default 1.2.
    drag_coefficient: float
    #: Every velocity decays at this rate [1/s], >= 0. Default 0.
    air_damping: float
    #: Air at speed v and at an angle a to a triangle lifts it, across the flow, with density * this * v^2 *
    #: sin(a) * cos(a) / 2 per m^2. >= 0. Default 0.
    lift_coefficient: float
    #: As drag_coefficient, for the speed along the surface. Default 0.
    skin_drag_coefficient: float
    #: Gusts are eddies that the wind carries along. This is their RMS speed over the wind's, from 0 (default)
    #: to 10.
    gust_strength: float
    #: The longest eddies' wavelength [m]. Default 4.
    gust_size: float
    #: Each gives other gusts. Default 0.
    gust_seed: int


class FabricOptions(TypedDict, total=False):
    """The fields of muslin_fabric."""

    #: Mass per rest area [kg/m^2], > 0.
    density: float
    #: Unloaded: two like layers start to push this far apart [m], > 0.
    thickness: float
    #: Tension per width per unit strain [N/m], > 0.
    stretch_warp: float
    stretch_weft: float
    #: [N/m]. None gives sqrt(warp * weft) / (2 + 2 * poisson).
    shear: float | None
    #: Geometric mean of the two Poisson's ratios, in [0, 0.9].
    poisson: float
    #: Moment per width per curvature of a strip cut along the warp [N m].
    bend_warp: float
    bend_weft: float
    #: None gives the mean of warp and weft.
    bend_bias: float | None
    #: Damping force = this * stiffness * rate of deformation or compression [s].
    damping: float
    #: Coulomb coefficient of cloth on cloth; the mean where two fabrics meet.
    friction: float
    #: The fraction by which a thread may stretch, from 0.005 up; 0 is no limit. It is a very stiff spring,
    #: which holds up to the weight of 1200 m * strain_limit of the fabric at least.
    strain_limit: float
    #: A thread that stretches by more than this fraction breaks, from 0.005 up; 0 (default) never tears.
    tear_strain: float
    #: The fraction of its thickness that it loses under 4.9 kPa (Kawabata's EMC), in [0.02, 0.7]; 0 is 0.3.
    compression: float
    #: On a loading stroke, load = stretch * e / (1 - e / this) at the strain e; from 0.005 to 100. 0
    #: (default) is linear.
    stiffening_warp: float
    stiffening_weft: float
    stiffening_shear: float
    #: The fraction of its work that a cycle of stretch from rest loses (1 - Kawabata's RT), up to 0.6. 0
    #: (default) is elastic.
    loss_warp: float
    loss_weft: float
    loss_shear: float
    #: The width of the loop of shear force per width (Kawabata's 2HG) [N/m]. It needs shear > 0. Default 0.
    shear_hysteresis: float
    #: The width of the loop of bending moment per width (Kawabata's 2HB) [N m/m]. It needs bend_warp > 0,
    #: which is then the loop's slope (Kawabata's B). Default 0.
    bend_hysteresis_warp: float
    bend_hysteresis_weft: float
    #: The angle to which a pressed fold opens (ISO 2313, one direction) [rad], up to pi. 0 (default) never
    #: creases.
    crease_recovery: float


class ClothOptions(TypedDict, total=False):
    """The fields of muslin_cloth_def."""

    rest_angles: RestAngles
    #: At the start, in world axes [m/s].
    velocity: ArrayLike


class BodyOptions(TypedDict, total=False):
    """The fields of muslin_body_def."""

    #: Coulomb coefficient against cloth and bodies, >= 0. Default 0.5.
    friction: float
    #: [kg]. 0 (default) is a prescribed body, which skips to `squeeze_force`.
    mass: float
    #: In the body's frame [m].
    center_of_mass: ArrayLike
    #: The tensor's entries xx, yy, zz, xy, xz and yz about that centre, in the body's axes [kg m^2]. All 0
    #: (default) takes those of its shapes about their centroid, at one density. An open mesh is a shell.
    inertia: ArrayLike
    #: The share of its own weight that it feels. Default 1.
    gravity_scale: float
    #: Of that centre at the start, in world axes [m/s].
    velocity: ArrayLike
    #: [rad/s]
    angular_velocity: ArrayLike
    #: The most with which a prescribed body squeezes cloth, or a body with mass, against other prescribed
    #: bodies [N], > 0; 0 (default) is 100. Where its pose asks for more, its surface lags behind the pose. Of
    #: two that move, the weaker gives way. Only VBD and PD use it.
    squeeze_force: float


class GripperOptions(TypedDict, total=False):
    """The fields of muslin_gripper_def."""

    #: The tool point, in the body's frame [m].
    point: ArrayLike
    #: Closing takes the vertices this near to it [m], > 0. Default 0.02.
    radius: float
    #: Of those, it leaves out any that is nearer than this to one already taken, measured along the cloth's
    #: edges [m]. The nearest to the tool point go first. Default 0.
    spacing: float
    #: Of each held vertex [m/N]. 0 (default) is rigid, as is anything under 1e-6.
    compliance: float
    #: The patch slips out when it pulls harder than this [N]. 0 (default) is no limit.
    max_force: float


class SheetOptions(TypedDict, total=False):
    """The fields of muslin_sheet_def."""

    #: Along X [m]. Default 0.5.
    width: float
    #: Along Y [m]. Default 0.5.
    length: float
    #: Edge length to aim for [m]. Default 0.02.
    cell: float
    #: Vertices along X and along Y, from 2 to 1001, for a grid of rectangles; `cell` is then not read. They
    #: are numbered row by row from the corner at -X and +Y. Both 0 (default) make no grid.
    columns: int
    rows: int


class TshirtOptions(TypedDict, total=False):
    """The fields of muslin_tshirt_def."""

    #: Across the front panel. Default 0.52.
    body_width: float
    #: From beside the neck to the hem. Default 0.70.
    body_length: float
    #: From the shoulder seam's end to the cuff. Default 0.21.
    sleeve_length: float
    #: Of the sleeve laid flat: half its girth. Default 0.19.
    sleeve_width: float
    #: Between the shoulder seams. Default 0.17.
    neck_width: float
    #: How far the front neckline dips. Default 0.085.
    neck_depth: float
    #: Drop of the shoulder seam per unit of width. Default 0.35.
    shoulder_slope: float
    #: Edge length to aim for. Default 0.0175.
    cell: float
    posture: Posture
    #: 2 (default) is sewn. 1 is a single sheet with its outline, and must lie flat.
    layers: int
    neck: Neck
    seams: Seams
    #: Between front and back when it lies flat. Default 0.002.
    layer_gap: float


class HangerOptions(TypedDict, total=False):
    """The fields of muslin_hanger_def."""

    #: Default 9.
    pads_per_arm: int
    #: From the middle to the outermost pad's centre, along X [m]. Default 0.205.
    reach: float
    #: Drop of an arm per unit of reach. Default 0.35.
    slope: float
    #: [m]. Default 0.024.
    pad_radius: float
    #: [m]. Default 0.003.
    wire_radius: float
    #: From the origin up to the hook [m]. Default 0.06.
    stem_length: float
    #: [m]. Default 0.025.
    hook_radius: float


class TorsoOptions(TypedDict, total=False):
    """The fields of muslin_torso_def."""

    #: [m]
    center: ArrayLike
    #: Any length but zero; only its part at right angles to `up` counts. Default +X.
    across: ArrayLike
    #: Any length but zero. Default +Z.
    up: ArrayLike
    #: [m]. Default 0.3.
    width: float
    #: [m]. Default 0.4.
    height: float
    #: Along the fabric [m]. Default 0.12.
    broad_span: float
    #: Shorter than that. Default 0.04.
    fine_span: float


@dataclass(frozen=True, eq=False)
class Environment:
    """The fields of muslin_environment."""

    #: [m/s^2]. Default {0, 0, -9.81}.
    gravity: NDArray[np.float64]
    #: The air's velocity [m/s]. Default none.
    wind: NDArray[np.float64]
    #: [kg/m^3], >= 0. Default 1.2.
    air_density: float
    #: Normal speed v costs density * this * v^2 / 2 per m^2. Default 1.2.
    drag_coefficient: float
    #: Every velocity decays at this rate [1/s], >= 0. Default 0.
    air_damping: float
    #: Air at speed v and at an angle a to a triangle lifts it, across the flow, with density * this * v^2 *
    #: sin(a) * cos(a) / 2 per m^2. >= 0. Default 0.
    lift_coefficient: float
    #: As drag_coefficient, for the speed along the surface. Default 0.
    skin_drag_coefficient: float
    #: Gusts are eddies that the wind carries along. This is their RMS speed over the wind's, from 0 (default)
    #: to 10.
    gust_strength: float
    #: The longest eddies' wavelength [m]. Default 4.
    gust_size: float
    #: Each gives other gusts. Default 0.
    gust_seed: int


@dataclass(frozen=True)
class WorldInfo:
    """The fields of muslin_world_info."""

    #: Never MUSLIN_BACKEND_AUTO.
    backend: Backend
    #: The one that is tried first. MUSLIN_SOLVER_AUTO only until the first step.
    solver: Solver
    #: Of the last step; 0 on CUDA.
    thread_count: int
    #: The GPU's name or the instruction set. Lives as long as the world.
    device: str
    #: Simulated so far [s].
    time: float
    #: Length of the last substep [s]; 0 before the first step.
    substep: float
    #: Since the world was made.
    substep_count: int
    #: Contact searches since the world was made.
    search_count: int
    #: Sweeps or outer iterations in the last substep.
    iterations: int
    #: Pairs of features that are now close enough to be watched.
    pair_count: int
    warning_count: int
    #: See muslin_world_get_stage.
    stage_count: int
    #: Sweeps or outer iterations since the world was made.
    iteration_count: int
    #: PCG iterations since the world was made.
    linear_iteration_count: int
    #: How well the last substep was solved: the RMS over vertices of the change in acceleration that one more
    #: preconditioned iteration would make [m/s^2].
    residual: float
    #: The furthest that a pinned or gripped vertex is from its place [m].
    pin_lag: float
    #: In the last step, like the next two; 0 under VBD and PD.
    structural_spring_count: int
    shear_spring_count: int
    bending_spring_count: int
    #: 1 while the cloth sleeps, else 0. See muslin_world_def.sleep.
    asleep: int
    #: The CUDA device's number, or -1 on the CPU.
    device_index: int


@dataclass(frozen=True)
class FabricValues:
    """The fields of muslin_fabric."""

    #: Mass per rest area [kg/m^2], > 0.
    density: float
    #: Unloaded: two like layers start to push this far apart [m], > 0.
    thickness: float
    #: Tension per width per unit strain [N/m], > 0.
    stretch_warp: float
    stretch_weft: float
    #: [N/m]. None gives sqrt(warp * weft) / (2 + 2 * poisson).
    shear: float | None
    #: Geometric mean of the two Poisson's ratios, in [0, 0.9].
    poisson: float
    #: Moment per width per curvature of a strip cut along the warp [N m].
    bend_warp: float
    bend_weft: float
    #: None gives the mean of warp and weft.
    bend_bias: float | None
    #: Damping force = this * stiffness * rate of deformation or compression [s].
    damping: float
    #: Coulomb coefficient of cloth on cloth; the mean where two fabrics meet.
    friction: float
    #: The fraction by which a thread may stretch, from 0.005 up; 0 is no limit. It is a very stiff spring,
    #: which holds up to the weight of 1200 m * strain_limit of the fabric at least.
    strain_limit: float
    #: A thread that stretches by more than this fraction breaks, from 0.005 up; 0 (default) never tears.
    tear_strain: float
    #: The fraction of its thickness that it loses under 4.9 kPa (Kawabata's EMC), in [0.02, 0.7]; 0 is 0.3.
    compression: float
    #: On a loading stroke, load = stretch * e / (1 - e / this) at the strain e; from 0.005 to 100. 0
    #: (default) is linear.
    stiffening_warp: float
    stiffening_weft: float
    stiffening_shear: float
    #: The fraction of its work that a cycle of stretch from rest loses (1 - Kawabata's RT), up to 0.6. 0
    #: (default) is elastic.
    loss_warp: float
    loss_weft: float
    loss_shear: float
    #: The width of the loop of shear force per width (Kawabata's 2HG) [N/m]. It needs shear > 0. Default 0.
    shear_hysteresis: float
    #: The width of the loop of bending moment per width (Kawabata's 2HB) [N m/m]. It needs bend_warp > 0,
    #: which is then the loop's slope (Kawabata's B). Default 0.
    bend_hysteresis_warp: float
    bend_hysteresis_weft: float
    #: The angle to which a pressed fold opens (ISO 2313, one direction) [rad], up to pi. 0 (default) never
    #: creases.
    crease_recovery: float


@dataclass(frozen=True)
class ClothInfo:
    """The fields of muslin_cloth_info."""

    vertex_count: int
    triangle_count: int
    #: 0 until the cloth tears, and greater after every step in which it does.
    topology_version: int
    #: [kg]
    mass: float


@dataclass(frozen=True, eq=False)
class GeometryValues:
    """The fields of muslin_shape_def."""

    type: ShapeType
    center: NDArray[np.float64]
    a: NDArray[np.float64]
    b: NDArray[np.float64]
    #: [m], > 0.
    radius: float
    #: Full lengths [m], > 0.
    size: NDArray[np.float64]
    #: Default: not turned.
    orientation: NDArray[np.float64]
    #: Any length but zero. Default {0, 0, 1}.
    normal: NDArray[np.float64]
    #: None (default) is the body's.
    friction: float | None
    #: Cloth and bodies keep this much further away [m], >= 0. Default 0.
    margin: float


@dataclass(frozen=True, eq=False)
class GripperInfo:
    """The fields of muslin_gripper_info."""

    state: GripperState
    #: Vertices.
    held_count: int
    #: Where the tool point is now [m].
    point: NDArray[np.float64]
    #: The held vertices' part of its body's wrench, or of the world's about its origin.
    wrench: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Extent:
    """The fields of muslin_extent."""

    #: The corners of the box around it [m]. A pile's height is high[2] - low[2].
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    #: Of its shadow on the XY plane, where layers above each other count once [m^2].
    footprint: float


@dataclass(frozen=True)
class Stretch:
    """The fields of muslin_stretch."""

    least: float
    mean: float
    percentile_99: float
    greatest: float


@dataclass(frozen=True, eq=False)
class Clearance:
    """The fields of muslin_clearance."""

    #: Triangles that reach into a sphere or capsule. For other shapes, vertices inside it, and edges of
    #: either that pass through a triangle of the other.
    crossing_count: int
    #: The least distance [m]. Where they cross it is 0 or less: minus the depth of the deepest point in a
    #: sphere or capsule, or of the deepest vertex in another solid.
    gap: float
    #: Where on the cloth that is [m].
    point: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class OpeningValues:
    """The fields of muslin_opening."""

    #: Of the rim as a wire [m].
    center: NDArray[np.float64]
    #: [m]
    perimeter: float


@dataclass(frozen=True)
class Folds:
    """The fields of muslin_folds."""

    #: Places whose spans fit on the torso. With none, those depths are 0.
    vertical_count: int
    horizontal_count: int
    broad_vertical: float
    broad_horizontal: float
    fine_vertical: float
    fine_horizontal: float


@dataclass(frozen=True, eq=False)
class Shoulders:
    """The fields of muslin_shoulders."""

    #: Which of the mesh's openings that is, counted from the longest.
    neckline: int
    #: The rotation about Z that lines the shoulders up with X.
    rotation: NDArray[np.float64]
    neck_width: float
    trunk_width: float


@dataclass(frozen=True, eq=False)
class CurveFitValues:
    """The fields of muslin_curve_fit."""

    #: The strains were compared from this load [N/m].
    lowest_load: NDArray[np.float64]
    #: And up to this one [N/m].
    highest_load: NDArray[np.float64]
    #: Of the difference between fitted and measured strain, as a fraction.
    median_error: NDArray[np.float64]
    #: The largest ratio of the two strains, either way round.
    worst_factor: NDArray[np.float64]
    #: The fraction of its work that a cycle lost. NaN if no curve unloads.
    measured_loss: NDArray[np.float64]
    #: The same for the fitted fabric's strip.
    fitted_loss: NDArray[np.float64]


@dataclass(frozen=True)
class CantileverValues:
    """The fields of muslin_cantilever."""

    #: The length at which the simulated strip droops by 41.5 degrees [m].
    overhang: float
    #: The same in theory, for the fabric's weight, bending stiffness and hysteresis [m].
    elastica: float


@dataclass(frozen=True)
class DrapeValues:
    """The fields of muslin_drape."""

    #: The hanging ring's shadow over its flat area: 1 for a plate, and towards 0 for the limpest cloth.
    coefficient: float
