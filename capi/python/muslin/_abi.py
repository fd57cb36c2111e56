"""The C interface as ctypes sees it.

capi/python/generate.py writes this file from muslin.h. Do not edit it.
"""

import ctypes as c
from typing import Any

VERSION_MAJOR = 0
VERSION_MINOR = 2
VERSION_PATCH = 0
ANY_DEVICE = -1
DERIVED = -1e300

ENUMS = {
    "muslin_status": {
        "ok": 0,
        "invalid_argument": 1,
        "invalid_mesh": 2,
        "out_of_memory": 3,
        "backend_unavailable": 4,
        "device_error": 5,
        "simulation_failed": 6,
        "internal_error": 7,
        "invalid_snapshot": 8,
        "file_error": 9,
    },
    "muslin_backend": {"auto": 0, "cpu": 1, "cuda": 2},
    "muslin_simd": {"auto": 0, "baseline": 1, "avx2": 2, "avx512": 3},
    "muslin_solver": {"auto": 0, "vbd": 1, "pd": 2, "springs": 3, "position_verlet": 4},
    "muslin_integrator": {"verlet": 0, "euler": 1, "rk4": 2},
    "muslin_switch": {"auto": 0, "on": 1, "off": 2},
    "muslin_contact_model": {"full": 0, "cheap": 1},
    "muslin_kind": {"cloth": 0, "body": 1, "shape": 2, "gripper": 3},
    "muslin_rest_angles": {"flat": 0, "as_mesh": 1},
    "muslin_shape_type": {"sphere": 0, "capsule": 1, "box": 2, "plane": 3, "cylinder": 4, "mesh": 5},
    "muslin_gripper_state": {"open": 0, "closed": 1, "softening": 2, "slipped": 3},
    "muslin_posture": {"upright": 0, "flat": 1},
    "muslin_neck": {"round": 0, "notch": 1},
    "muslin_seams": {"shared": 0, "stitched": 1},
    "muslin_cut": {"warp": 0, "weft": 1, "bias": 2},
}


class Pose(c.Structure):
    c_name = "muslin_pose"
    _fields_ = (
        ("position", c.c_double * 3),
        ("orientation", c.c_double * 4),
    )


class WorldDef(c.Structure):
    c_name = "muslin_world_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("backend", c.c_int32),
        ("simd", c.c_int32),
        ("thread_count", c.c_uint32),
        ("solver", c.c_int32),
        ("iterations", c.c_uint32),
        ("max_substep", c.c_double),
        ("fixed_substep", c.c_double),
        ("linear_iterations", c.c_uint32),
        ("reserved", c.c_uint32),
        ("tolerance", c.c_double),
        ("stream", c.c_void_p),
        ("integrator", c.c_int32),
        ("structural_springs", c.c_int32),
        ("shear_springs", c.c_int32),
        ("bending_springs", c.c_int32),
        ("spring_stiffness", c.c_double * 3),
        ("energy_cap", c.c_double),
        ("velocity_kept", c.c_double),
        ("marble_radius", c.c_double),
        ("contact_model", c.c_int32),
        ("sleep", c.c_int32),
        ("device", c.c_int32),
        ("reserved_2", c.c_uint32),
    )


class Environment(c.Structure):
    c_name = "muslin_environment"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("gravity", c.c_double * 3),
        ("wind", c.c_double * 3),
        ("air_density", c.c_double),
        ("drag_coefficient", c.c_double),
        ("air_damping", c.c_double),
        ("lift_coefficient", c.c_double),
        ("skin_drag_coefficient", c.c_double),
        ("gust_strength", c.c_double),
        ("gust_size", c.c_double),
        ("gust_seed", c.c_uint32),
        ("reserved_2", c.c_uint32),
    )


class WorldInfo(c.Structure):
    c_name = "muslin_world_info"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("backend", c.c_int32),
        ("solver", c.c_int32),
        ("thread_count", c.c_uint32),
        ("device", c.c_char_p),
        ("time", c.c_double),
        ("substep", c.c_double),
        ("substep_count", c.c_uint64),
        ("search_count", c.c_uint64),
        ("iterations", c.c_uint32),
        ("pair_count", c.c_uint32),
        ("warning_count", c.c_uint32),
        ("stage_count", c.c_uint32),
        ("iteration_count", c.c_uint64),
        ("linear_iteration_count", c.c_uint64),
        ("residual", c.c_double),
        ("pin_lag", c.c_double),
        ("structural_spring_count", c.c_uint64),
        ("shear_spring_count", c.c_uint64),
        ("bending_spring_count", c.c_uint64),
        ("asleep", c.c_uint32),
        ("reserved", c.c_uint32),
        ("device_index", c.c_int32),
        ("reserved_2", c.c_uint32),
    )


class Contact(c.Structure):
    c_name = "muslin_contact"
    _fields_ = (
        ("position", c.c_double * 3),
        ("normal", c.c_double * 3),
        ("force", c.c_double * 3),
        ("cloth", c.c_uint32),
        ("other_cloth", c.c_uint32),
        ("body", c.c_uint32),
        ("shape", c.c_uint32),
        ("sticks", c.c_uint32),
        ("reserved", c.c_uint32),
    )


class Fabric(c.Structure):
    c_name = "muslin_fabric"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("density", c.c_double),
        ("thickness", c.c_double),
        ("stretch_warp", c.c_double),
        ("stretch_weft", c.c_double),
        ("shear", c.c_double),
        ("poisson", c.c_double),
        ("bend_warp", c.c_double),
        ("bend_weft", c.c_double),
        ("bend_bias", c.c_double),
        ("damping", c.c_double),
        ("friction", c.c_double),
        ("strain_limit", c.c_double),
        ("tear_strain", c.c_double),
        ("compression", c.c_double),
        ("stiffening_warp", c.c_double),
        ("stiffening_weft", c.c_double),
        ("stiffening_shear", c.c_double),
        ("loss_warp", c.c_double),
        ("loss_weft", c.c_double),
        ("loss_shear", c.c_double),
        ("shear_hysteresis", c.c_double),
        ("bend_hysteresis_warp", c.c_double),
        ("bend_hysteresis_weft", c.c_double),
        ("crease_recovery", c.c_double),
    )


class ClothDef(c.Structure):
    c_name = "muslin_cloth_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("triangle_count", c.c_uint32),
        ("rest_angles", c.c_int32),
        ("positions", c.POINTER(c.c_float)),
        ("triangles", c.POINTER(c.c_uint32)),
        ("pattern", c.POINTER(c.c_float)),
        ("fabric", c.POINTER(Fabric)),
        ("pose", Pose),
        ("velocity", c.c_double * 3),
        ("panel_count", c.c_uint32),
        ("stitch_count", c.c_uint32),
        ("panel_fabrics", c.POINTER(c.POINTER(Fabric))),
        ("triangle_panels", c.POINTER(c.c_uint32)),
        ("stitches", c.POINTER(c.c_uint32)),
    )


class ClothInfo(c.Structure):
    c_name = "muslin_cloth_info"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("triangle_count", c.c_uint32),
        ("topology_version", c.c_uint32),
        ("mass", c.c_double),
    )


class BodyDef(c.Structure):
    c_name = "muslin_body_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("pose", Pose),
        ("friction", c.c_double),
        ("mass", c.c_double),
        ("center_of_mass", c.c_double * 3),
        ("inertia", c.c_double * 6),
        ("gravity_scale", c.c_double),
        ("velocity", c.c_double * 3),
        ("angular_velocity", c.c_double * 3),
        ("squeeze_force", c.c_double),
    )


class Drive(c.Structure):
    c_name = "muslin_drive"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("stiffness", c.c_double * 6),
        ("damping", c.c_double * 6),
        ("max_force", c.c_double * 6),
    )


class ShapeDef(c.Structure):
    c_name = "muslin_shape_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("type", c.c_int32),
        ("center", c.c_double * 3),
        ("a", c.c_double * 3),
        ("b", c.c_double * 3),
        ("radius", c.c_double),
        ("size", c.c_double * 3),
        ("orientation", c.c_double * 4),
        ("normal", c.c_double * 3),
        ("friction", c.c_double),
        ("margin", c.c_double),
        ("vertex_count", c.c_uint32),
        ("triangle_count", c.c_uint32),
        ("vertices", c.POINTER(c.c_float)),
        ("triangles", c.POINTER(c.c_uint32)),
    )


class GripperDef(c.Structure):
    c_name = "muslin_gripper_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("body", c.c_uint32),
        ("point", c.c_double * 3),
        ("radius", c.c_double),
        ("spacing", c.c_double),
        ("compliance", c.c_double),
        ("max_force", c.c_double),
        ("pad", c.c_uint32),
        ("reserved", c.c_uint32),
    )


class GripperInfo(c.Structure):
    c_name = "muslin_gripper_info"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("state", c.c_int32),
        ("held_count", c.c_uint32),
        ("reserved", c.c_uint32),
        ("point", c.c_double * 3),
        ("wrench", c.c_double * 6),
    )


class Exchange(c.Structure):
    c_name = "muslin_exchange"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("body_capacity", c.c_uint32),
        ("vertex_capacity", c.c_uint32),
        ("reserved", c.c_uint32),
        ("poses", c.POINTER(c.c_float)),
        ("positions", c.POINTER(c.c_float)),
        ("velocities", c.POINTER(c.c_float)),
        ("wrenches", c.POINTER(c.c_float)),
        ("stalled", c.POINTER(c.c_int32)),
        ("stream", c.c_void_p),
        ("synchronize", c.c_uint32),
        ("reserved_2", c.c_uint32),
        ("grippers", c.POINTER(c.c_int32)),
        ("resets", c.POINTER(c.c_int32)),
        ("gripper_capacity", c.c_uint32),
        ("reserved_3", c.c_uint32),
    )


class SheetDef(c.Structure):
    c_name = "muslin_sheet_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("width", c.c_double),
        ("length", c.c_double),
        ("cell", c.c_double),
        ("columns", c.c_uint32),
        ("rows", c.c_uint32),
    )


class TshirtDef(c.Structure):
    c_name = "muslin_tshirt_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("body_width", c.c_double),
        ("body_length", c.c_double),
        ("sleeve_length", c.c_double),
        ("sleeve_width", c.c_double),
        ("neck_width", c.c_double),
        ("neck_depth", c.c_double),
        ("shoulder_slope", c.c_double),
        ("cell", c.c_double),
        ("posture", c.c_int32),
        ("layers", c.c_uint32),
        ("neck", c.c_int32),
        ("seams", c.c_int32),
        ("layer_gap", c.c_double),
    )


class HangerDef(c.Structure):
    c_name = "muslin_hanger_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("pads_per_arm", c.c_uint32),
        ("reach", c.c_double),
        ("slope", c.c_double),
        ("pad_radius", c.c_double),
        ("wire_radius", c.c_double),
        ("stem_length", c.c_double),
        ("hook_radius", c.c_double),
    )


class Extent(c.Structure):
    c_name = "muslin_extent"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("low", c.c_double * 3),
        ("high", c.c_double * 3),
        ("footprint", c.c_double),
    )


class Stretch(c.Structure):
    c_name = "muslin_stretch"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("least", c.c_double),
        ("mean", c.c_double),
        ("percentile_99", c.c_double),
        ("greatest", c.c_double),
    )


class Clearance(c.Structure):
    c_name = "muslin_clearance"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("crossing_count", c.c_uint32),
        ("gap", c.c_double),
        ("point", c.c_double * 3),
    )


class Opening(c.Structure):
    c_name = "muslin_opening"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("vertices", c.POINTER(c.c_uint32)),
        ("center", c.c_double * 3),
        ("perimeter", c.c_double),
    )


class TorsoDef(c.Structure):
    c_name = "muslin_torso_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("center", c.c_double * 3),
        ("across", c.c_double * 3),
        ("up", c.c_double * 3),
        ("width", c.c_double),
        ("height", c.c_double),
        ("broad_span", c.c_double),
        ("fine_span", c.c_double),
    )


class Folds(c.Structure):
    c_name = "muslin_folds"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("vertical_count", c.c_uint32),
        ("horizontal_count", c.c_uint32),
        ("broad_vertical", c.c_double),
        ("broad_horizontal", c.c_double),
        ("fine_vertical", c.c_double),
        ("fine_horizontal", c.c_double),
    )


class GarmentDef(c.Structure):
    c_name = "muslin_garment_def"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("triangle_count", c.c_uint32),
        ("stitch_count", c.c_uint32),
        ("positions", c.POINTER(c.c_double)),
        ("triangles", c.POINTER(c.c_uint32)),
        ("stitches", c.POINTER(c.c_uint32)),
    )


class Shoulders(c.Structure):
    c_name = "muslin_shoulders"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("found", c.c_uint32),
        ("neckline", c.c_uint32),
        ("reserved", c.c_uint32),
        ("rotation", c.c_double * 4),
        ("neck_width", c.c_double),
        ("trunk_width", c.c_double),
    )


class Measurements(c.Structure):
    c_name = "muslin_measurements"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("density", c.c_double),
        ("thickness", c.c_double),
        ("overhang", c.c_double * 3),
        ("strain", c.c_double * 3),
        ("tension", c.c_double * 3),
        ("rigidity", c.c_double * 3),
        ("bend_hysteresis", c.c_double * 2),
    )


class Curve(c.Structure):
    c_name = "muslin_curve"
    _fields_ = (
        ("cut", c.c_int32),
        ("point_count", c.c_uint32),
        ("strains", c.POINTER(c.c_double)),
        ("loads", c.POINTER(c.c_double)),
        ("width", c.c_double),
        ("length", c.c_double),
    )


class CurveFit(c.Structure):
    c_name = "muslin_curve_fit"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("lowest_load", c.c_double * 3),
        ("highest_load", c.c_double * 3),
        ("median_error", c.c_double * 3),
        ("worst_factor", c.c_double * 3),
        ("measured_loss", c.c_double * 3),
        ("fitted_loss", c.c_double * 3),
    )


class Cantilever(c.Structure):
    c_name = "muslin_cantilever"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("at_rest", c.c_uint32),
        ("overhang", c.c_double),
        ("elastica", c.c_double),
    )


class Drape(c.Structure):
    c_name = "muslin_drape"
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("at_rest", c.c_uint32),
        ("coefficient", c.c_double),
    )


ENUM_FIELDS = {
    ("muslin_world_def", "backend"): "muslin_backend",
    ("muslin_world_def", "simd"): "muslin_simd",
    ("muslin_world_def", "solver"): "muslin_solver",
    ("muslin_world_def", "integrator"): "muslin_integrator",
    ("muslin_world_def", "structural_springs"): "muslin_switch",
    ("muslin_world_def", "shear_springs"): "muslin_switch",
    ("muslin_world_def", "bending_springs"): "muslin_switch",
    ("muslin_world_def", "contact_model"): "muslin_contact_model",
    ("muslin_world_def", "sleep"): "muslin_switch",
    ("muslin_world_info", "backend"): "muslin_backend",
    ("muslin_world_info", "solver"): "muslin_solver",
    ("muslin_cloth_def", "rest_angles"): "muslin_rest_angles",
    ("muslin_shape_def", "type"): "muslin_shape_type",
    ("muslin_gripper_info", "state"): "muslin_gripper_state",
    ("muslin_tshirt_def", "posture"): "muslin_posture",
    ("muslin_tshirt_def", "neck"): "muslin_neck",
    ("muslin_tshirt_def", "seams"): "muslin_seams",
    ("muslin_curve", "cut"): "muslin_cut",
}

# The result's type, then those of the parameters.
FUNCTIONS: dict[str, list[Any]] = {
    "muslin_version": [c.c_char_p],
    "muslin_last_error": [c.c_char_p],
    "muslin_world_def_init": [c.c_int32, c.POINTER(WorldDef), c.c_size_t],
    "muslin_environment_init": [c.c_int32, c.POINTER(Environment), c.c_size_t],
    "muslin_world_info_init": [c.c_int32, c.POINTER(WorldInfo), c.c_size_t],
    "muslin_world_create": [c.c_int32, c.POINTER(WorldDef), c.POINTER(c.c_void_p)],
    "muslin_world_destroy": [None, c.c_void_p],
    "muslin_world_set_environment": [c.c_int32, c.c_void_p, c.POINTER(Environment)],
    "muslin_world_get_environment": [c.c_int32, c.c_void_p, c.POINTER(Environment)],
    "muslin_environment_get_wind": [
        c.c_int32,
        c.POINTER(Environment),
        c.c_double,
        c.POINTER(c.c_double),
        c.POINTER(c.c_double),
    ],
    "muslin_world_set_solver": [c.c_int32, c.c_void_p, c.POINTER(WorldDef)],
    "muslin_world_get_ids": [
        c.c_int32,
        c.c_void_p,
        c.c_int32,
        c.POINTER(c.c_uint32),
        c.c_uint32,
        c.POINTER(c.c_uint32),
    ],
    "muslin_world_step": [c.c_int32, c.c_void_p, c.c_double],
    "muslin_world_get_info": [c.c_int32, c.c_void_p, c.POINTER(WorldInfo)],
    "muslin_world_get_warning": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_char_p)],
    "muslin_world_get_stage": [
        c.c_int32,
        c.c_void_p,
        c.c_uint32,
        c.POINTER(c.c_char_p),
        c.POINTER(c.c_double),
    ],
    "muslin_world_find_crossings": [
        c.c_int32,
        c.c_void_p,
        c.POINTER(c.c_double),
        c.c_uint32,
        c.POINTER(c.c_uint32),
    ],
    "muslin_world_ignore_pair": [c.c_int32, c.c_void_p, c.c_uint32, c.c_uint32, c.c_int32],
    "muslin_world_get_contacts": [
        c.c_int32,
        c.c_void_p,
        c.POINTER(Contact),
        c.c_size_t,
        c.c_uint32,
        c.POINTER(c.c_uint32),
    ],
    "muslin_fabric_init": [c.c_int32, c.POINTER(Fabric), c.c_size_t],
    "muslin_fabric_set_preset": [c.c_int32, c.POINTER(Fabric), c.c_char_p],
    "muslin_fabric_preset_count": [c.c_uint32],
    "muslin_fabric_get_preset": [c.c_int32, c.c_uint32, c.POINTER(c.c_char_p), c.POINTER(c.c_char_p)],
    "muslin_cloth_def_init": [c.c_int32, c.POINTER(ClothDef), c.c_size_t],
    "muslin_cloth_create": [c.c_int32, c.c_void_p, c.POINTER(ClothDef), c.POINTER(c.c_uint32)],
    "muslin_cloth_destroy": [c.c_int32, c.c_void_p, c.c_uint32],
    "muslin_cloth_set_fabric": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(Fabric)],
    "muslin_cloth_set_wind": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_float), c.c_uint32],
    "muslin_cloth_info_init": [c.c_int32, c.POINTER(ClothInfo), c.c_size_t],
    "muslin_cloth_get_info": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(ClothInfo)],
    "muslin_cloth_get_triangles": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_uint32), c.c_uint32],
    "muslin_cloth_get_parents": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_uint32), c.c_uint32],
    "muslin_cloth_pin": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_uint32), c.c_uint32, c.c_uint32],
    "muslin_cloth_unpin": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_uint32), c.c_uint32],
    "muslin_cloth_get_positions": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_float), c.c_uint32],
    "muslin_cloth_get_velocities": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_float), c.c_uint32],
    "muslin_cloth_get_creases": [
        c.c_int32,
        c.c_void_p,
        c.c_uint32,
        c.POINTER(c.c_uint32),
        c.POINTER(c.c_float),
        c.c_uint32,
        c.POINTER(c.c_uint32),
    ],
    "muslin_cloth_reset_creases": [c.c_int32, c.c_void_p, c.c_uint32],
    "muslin_body_def_init": [c.c_int32, c.POINTER(BodyDef), c.c_size_t],
    "muslin_drive_init": [c.c_int32, c.POINTER(Drive), c.c_size_t],
    "muslin_shape_def_init": [c.c_int32, c.POINTER(ShapeDef), c.c_size_t],
    "muslin_body_create": [c.c_int32, c.c_void_p, c.POINTER(BodyDef), c.POINTER(c.c_uint32)],
    "muslin_body_destroy": [c.c_int32, c.c_void_p, c.c_uint32],
    "muslin_body_add_shape": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(ShapeDef), c.POINTER(c.c_uint32)],
    "muslin_body_set_pose": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(Pose)],
    "muslin_body_teleport": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(Pose)],
    "muslin_body_set_drive": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(Drive)],
    "muslin_body_get_velocity": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_double)],
    "muslin_body_get_pose": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(Pose)],
    "muslin_body_get_wrench": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_double)],
    "muslin_shape_get_wrench": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_double)],
    "muslin_shape_set_vertices": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_float), c.c_uint32],
    "muslin_gripper_def_init": [c.c_int32, c.POINTER(GripperDef), c.c_size_t],
    "muslin_gripper_info_init": [c.c_int32, c.POINTER(GripperInfo), c.c_size_t],
    "muslin_gripper_create": [c.c_int32, c.c_void_p, c.POINTER(GripperDef), c.POINTER(c.c_uint32)],
    "muslin_gripper_destroy": [c.c_int32, c.c_void_p, c.c_uint32],
    "muslin_gripper_close": [c.c_int32, c.c_void_p, c.c_uint32],
    "muslin_gripper_close_on": [
        c.c_int32,
        c.c_void_p,
        c.c_uint32,
        c.c_uint32,
        c.POINTER(c.c_uint32),
        c.c_uint32,
    ],
    "muslin_gripper_keep": [c.c_int32, c.c_void_p, c.c_uint32, c.c_uint32, c.POINTER(c.c_uint32), c.c_uint32],
    "muslin_gripper_open": [c.c_int32, c.c_void_p, c.c_uint32],
    "muslin_gripper_release": [c.c_int32, c.c_void_p, c.c_uint32, c.c_double, c.c_uint32],
    "muslin_gripper_get_info": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(GripperInfo)],
    "muslin_cloth_get_grippers": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_uint32), c.c_uint32],
    "muslin_snapshot_create": [c.c_int32, c.c_void_p, c.POINTER(c.c_void_p)],
    "muslin_snapshot_destroy": [None, c.c_void_p],
    "muslin_world_restore": [c.c_int32, c.c_void_p, c.c_void_p],
    "muslin_snapshot_get_bytes": [c.c_int32, c.c_void_p, c.POINTER(c.c_void_p), c.POINTER(c.c_size_t)],
    "muslin_snapshot_from_bytes": [c.c_int32, c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)],
    "muslin_snapshot_save": [c.c_int32, c.c_void_p, c.c_char_p],
    "muslin_snapshot_load": [c.c_int32, c.c_char_p, c.POINTER(c.c_void_p)],
    "muslin_batch_create": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_void_p)],
    "muslin_batch_destroy": [None, c.c_void_p],
    "muslin_batch_get_world": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(c.c_void_p)],
    "muslin_batch_step": [c.c_int32, c.c_void_p, c.c_double],
    "muslin_batch_get_statuses": [c.c_int32, c.c_void_p, c.POINTER(c.c_int32), c.c_uint32],
    "muslin_batch_reset": [c.c_int32, c.c_void_p, c.POINTER(c.c_uint32), c.c_uint32],
    "muslin_exchange_init": [c.c_int32, c.POINTER(Exchange), c.c_size_t],
    "muslin_world_enqueue_step": [c.c_int32, c.c_void_p, c.c_double, c.POINTER(Exchange)],
    "muslin_world_wait": [c.c_int32, c.c_void_p],
    "muslin_batch_enqueue_step": [c.c_int32, c.c_void_p, c.c_double, c.POINTER(Exchange)],
    "muslin_batch_wait": [c.c_int32, c.c_void_p],
    "muslin_buffer_create": [c.c_int32, c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)],
    "muslin_buffer_destroy": [None, c.c_void_p],
    "muslin_buffer_get_pointer": [c.c_int32, c.c_void_p, c.POINTER(c.c_void_p), c.POINTER(c.c_int32)],
    "muslin_buffer_write": [c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t],
    "muslin_buffer_read": [c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t],
    "muslin_sheet_def_init": [c.c_int32, c.POINTER(SheetDef), c.c_size_t],
    "muslin_tshirt_def_init": [c.c_int32, c.POINTER(TshirtDef), c.c_size_t],
    "muslin_hanger_def_init": [c.c_int32, c.POINTER(HangerDef), c.c_size_t],
    "muslin_mesh_create_sheet": [c.c_int32, c.POINTER(SheetDef), c.POINTER(c.c_void_p)],
    "muslin_mesh_create_tshirt": [c.c_int32, c.POINTER(TshirtDef), c.POINTER(c.c_void_p)],
    "muslin_mesh_destroy": [None, c.c_void_p],
    "muslin_mesh_fill_cloth_def": [c.c_int32, c.c_void_p, c.POINTER(ClothDef)],
    "muslin_mesh_get_landmark_count": [c.c_int32, c.c_void_p, c.POINTER(c.c_uint32)],
    "muslin_mesh_get_landmark": [
        c.c_int32,
        c.c_void_p,
        c.c_uint32,
        c.POINTER(c.c_char_p),
        c.POINTER(c.c_uint32),
    ],
    "muslin_hanger_get_shape_count": [c.c_int32, c.POINTER(HangerDef), c.POINTER(c.c_uint32)],
    "muslin_hanger_get_shape": [c.c_int32, c.POINTER(HangerDef), c.c_uint32, c.POINTER(ShapeDef)],
    "muslin_extent_init": [c.c_int32, c.POINTER(Extent), c.c_size_t],
    "muslin_stretch_init": [c.c_int32, c.POINTER(Stretch), c.c_size_t],
    "muslin_clearance_init": [c.c_int32, c.POINTER(Clearance), c.c_size_t],
    "muslin_opening_init": [c.c_int32, c.POINTER(Opening), c.c_size_t],
    "muslin_torso_def_init": [c.c_int32, c.POINTER(TorsoDef), c.c_size_t],
    "muslin_folds_init": [c.c_int32, c.POINTER(Folds), c.c_size_t],
    "muslin_gauge_create": [c.c_int32, c.POINTER(ClothDef), c.POINTER(c.c_void_p)],
    "muslin_gauge_destroy": [None, c.c_void_p],
    "muslin_gauge_set_positions": [c.c_int32, c.c_void_p, c.POINTER(c.c_float), c.c_uint32],
    "muslin_gauge_get_extent": [c.c_int32, c.c_void_p, c.POINTER(Extent)],
    "muslin_gauge_get_stretch": [c.c_int32, c.c_void_p, c.POINTER(Stretch)],
    "muslin_gauge_find_crossings": [
        c.c_int32,
        c.c_void_p,
        c.POINTER(c.c_double),
        c.c_uint32,
        c.POINTER(c.c_uint32),
    ],
    "muslin_gauge_get_clearance": [
        c.c_int32,
        c.c_void_p,
        c.POINTER(ShapeDef),
        c.POINTER(Pose),
        c.POINTER(Clearance),
    ],
    "muslin_gauge_get_opening_count": [c.c_int32, c.c_void_p, c.POINTER(c.c_uint32)],
    "muslin_gauge_get_opening": [c.c_int32, c.c_void_p, c.c_uint32, c.POINTER(Opening)],
    "muslin_gauge_get_opening_gap": [
        c.c_int32,
        c.c_void_p,
        c.c_uint32,
        c.POINTER(c.c_double),
        c.POINTER(c.c_double),
        c.POINTER(c.c_double),
    ],
    "muslin_gauge_get_winding": [
        c.c_int32,
        c.c_void_p,
        c.POINTER(c.c_double),
        c.c_uint32,
        c.POINTER(c.c_int32),
    ],
    "muslin_gauge_get_cap_crossings": [
        c.c_int32,
        c.c_void_p,
        c.POINTER(ShapeDef),
        c.POINTER(Pose),
        c.POINTER(c.c_uint32),
        c.c_uint32,
    ],
    "muslin_gauge_set_torso": [c.c_int32, c.c_void_p, c.POINTER(TorsoDef)],
    "muslin_gauge_get_folds": [c.c_int32, c.c_void_p, c.POINTER(Folds)],
    "muslin_outline_get_distance": [
        c.c_int32,
        c.POINTER(c.c_double),
        c.c_uint32,
        c.POINTER(c.c_double),
        c.POINTER(c.c_double),
    ],
    "muslin_garment_def_init": [c.c_int32, c.POINTER(GarmentDef), c.c_size_t],
    "muslin_shoulders_init": [c.c_int32, c.POINTER(Shoulders), c.c_size_t],
    "muslin_garment_find_landmarks": [
        c.c_int32,
        c.POINTER(GarmentDef),
        c.POINTER(c.c_char_p),
        c.POINTER(c.c_uint32),
        c.c_uint32,
        c.POINTER(c.c_uint32),
    ],
    "muslin_garment_find_shoulders": [c.c_int32, c.POINTER(GarmentDef), c.POINTER(Shoulders)],
    "muslin_garment_fit_hanger": [
        c.c_int32,
        c.POINTER(GarmentDef),
        c.c_double,
        c.POINTER(HangerDef),
        c.POINTER(Pose),
    ],
    "muslin_measurements_init": [c.c_int32, c.POINTER(Measurements), c.c_size_t],
    "muslin_curve_fit_init": [c.c_int32, c.POINTER(CurveFit), c.c_size_t],
    "muslin_cantilever_init": [c.c_int32, c.POINTER(Cantilever), c.c_size_t],
    "muslin_drape_init": [c.c_int32, c.POINTER(Drape), c.c_size_t],
    "muslin_fabric_apply_measurements": [c.c_int32, c.POINTER(Fabric), c.POINTER(Measurements)],
    "muslin_fabric_fit_curves": [
        c.c_int32,
        c.POINTER(Fabric),
        c.POINTER(Curve),
        c.c_uint32,
        c.POINTER(CurveFit),
    ],
    "muslin_fabric_test_cantilever": [
        c.c_int32,
        c.POINTER(Fabric),
        c.POINTER(WorldDef),
        c.c_int32,
        c.POINTER(Cantilever),
        c.POINTER(c.c_void_p),
    ],
    "muslin_fabric_test_drape": [
        c.c_int32,
        c.POINTER(Fabric),
        c.POINTER(WorldDef),
        c.c_double,
        c.c_double,
        c.POINTER(Drape),
        c.POINTER(c.c_void_p),
    ],
}
