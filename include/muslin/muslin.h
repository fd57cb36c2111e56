/* Muslin: a cloth solver for robot simulators. This header is the whole public interface (C99).
 *
 * Units are SI. Quaternions are {w, x, y, z}. Arrays passed in are copied before the call returns.
 *
 * Errors: a call that can fail returns a status. After a failure, muslin_last_error() names the cause,
 * outputs are untouched and the world is as it was (muslin_world_step states its one exception).
 * Any such call can return MUSLIN_INVALID_ARGUMENT for a null pointer, an unknown id or a value out of
 * range, and MUSLIN_OUT_OF_MEMORY.
 *
 * Structs that begin with `struct_size` grow at their end in later versions. Fill one with its _init
 * function, passing its sizeof, and then change the fields that you need.
 *
 * Threads: use a world, or a batch with all its worlds, from one thread at a time. Others share nothing.
 */
#ifndef MUSLIN_MUSLIN_H
#define MUSLIN_MUSLIN_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define MUSLIN_API __attribute__((visibility("default")))
#else
#define MUSLIN_API
#endif

#define MUSLIN_VERSION_MAJOR 0
#define MUSLIN_VERSION_MINOR 2
#define MUSLIN_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses ---- */

typedef int32_t muslin_status;
enum {
  MUSLIN_OK = 0,
  MUSLIN_INVALID_ARGUMENT = 1,
  MUSLIN_INVALID_MESH = 2,
  MUSLIN_OUT_OF_MEMORY = 3,
  MUSLIN_BACKEND_UNAVAILABLE = 4, /**< No such device or instruction set here, or not in this build. */
  MUSLIN_DEVICE_ERROR = 5,        /**< A CUDA call failed. The world can only be destroyed. */
  MUSLIN_SIMULATION_FAILED = 6,
  MUSLIN_INTERNAL_ERROR = 7,   /**< A bug in Muslin. */
  MUSLIN_INVALID_SNAPSHOT = 8, /**< It is damaged, is no snapshot, or comes from a later version. */
  MUSLIN_FILE_ERROR = 9
};

/** The version of the loaded library, as "major.minor.patch". */
MUSLIN_API const char* muslin_version(void);

/** The message of this thread's last failed call, or "". Valid until its next failed call. */
MUSLIN_API const char* muslin_last_error(void);

/* ---- Common types ---- */

typedef struct muslin_world muslin_world;

/** Ids belong to one world and are never reused. Zero is no object. */
typedef uint32_t muslin_cloth_id;
typedef uint32_t muslin_body_id;
typedef uint32_t muslin_shape_id;
typedef uint32_t muslin_gripper_id;

typedef struct muslin_pose {
  double position[3];    /**< [m] */
  double orientation[4]; /**< Any length but zero; the library normalises it. */
} muslin_pose;

/* ---- Worlds ---- */

typedef int32_t muslin_backend;
enum {
  /** CUDA when there is a usable GPU, else the CPU. If it passes over an NVIDIA GPU, a warning says why. */
  MUSLIN_BACKEND_AUTO = 0,
  MUSLIN_BACKEND_CPU = 1,
  MUSLIN_BACKEND_CUDA = 2
};

/** The CPU backend's instruction set. All give the same bits. */
typedef int32_t muslin_simd;
enum {
  MUSLIN_SIMD_AUTO = 0,     /**< The widest that the processor has. */
  MUSLIN_SIMD_BASELINE = 1, /**< SSE2 or NEON. */
  MUSLIN_SIMD_AVX2 = 2,
  MUSLIN_SIMD_AVX512 = 3
};

typedef int32_t muslin_solver;
enum {
  MUSLIN_SOLVER_AUTO = 0,    /**< Whichever of VBD and PD is cheaper for the world's cloths. */
  MUSLIN_SOLVER_VBD = 1,     /**< Vertex Block Descent: short substeps, local solves. Hard ones go to PD. */
  MUSLIN_SOLVER_PD = 2,      /**< Projective dynamics: longer substeps, a global solve by PCG. */
  MUSLIN_SOLVER_SPRINGS = 3, /**< Masses and springs, integrated explicitly. */
  MUSLIN_SOLVER_POSITION_VERLET = 4 /**< The same springs as fixed distances, relaxed in passes. */
};

typedef int32_t muslin_integrator;
enum {
  MUSLIN_INTEGRATOR_VERLET = 0, /**< Second order. */
  MUSLIN_INTEGRATOR_EULER = 1,  /**< Explicit Euler: first order, and stable only with damping. */
  MUSLIN_INTEGRATOR_RK4 = 2     /**< Runge-Kutta, of fourth order. */
};

typedef int32_t muslin_switch;
enum { MUSLIN_SWITCH_AUTO = 0, MUSLIN_SWITCH_ON = 1, MUSLIN_SWITCH_OFF = 2 };

typedef int32_t muslin_contact_model;
enum {
  MUSLIN_CONTACT_FULL = 0, /**< Of triangles and edges. Nothing crosses. */
  /** Vertices are pushed out of bodies, and the marbles around them out of each other, unless a spring joins
   *  them. Thin things can pass between vertices. */
  MUSLIN_CONTACT_CHEAP = 1
};

#define MUSLIN_ANY_DEVICE (-1)

typedef struct muslin_world_def {
  uint32_t struct_size;
  muslin_backend backend;
  muslin_simd simd;
  uint32_t thread_count; /**< CPU backend: at most 1024. 0 (default) picks from the cores and the mesh. */
  muslin_solver solver;
  /** VBD's sweeps, PD's outer iterations or position Verlet's passes in each substep, at most 10000.
   *  0 (default) picks them. Fixed sweeps do not keep VBD from handing a substep to PD, and PD takes more
   *  in a substep that would blow up. */
  uint32_t iterations;
  double max_substep; /**< No substep is longer [s]. 0 (default) sets no bound of the caller's. */
  /** Use substeps of this length [s], at most max_substep. 0 (default) picks from fabric and mesh, and lets
   *  VBD and PD change the length within a step. */
  double fixed_substep;
  /** PD: PCG iterations in each outer iteration, at most 10000. 0 (default) stops on a tolerance. */
  uint32_t linear_iterations;
  uint32_t reserved;
  /** PD, also where it takes over from VBD: iterations that are not fixed stop at this
   *  muslin_world_info.residual. 0 (default) picks it. */
  double tolerance;
  /** CUDA: the cudaStream_t that all work goes to, which must outlive the world. For the default stream, pass
   *  cudaStreamLegacy. Null (default) makes a stream of the world's own. */
  void* stream;

  /** For MUSLIN_SOLVER_SPRINGS. VBD and PD use none of the fields from here to contact_model. */
  muslin_integrator integrator;
  muslin_switch structural_springs; /**< The mesh's edges, but for the diagonals of rectangles. Default on. */
  muslin_switch shear_springs;      /**< Both diagonals of each rectangle. Default on. */
  /** To the next vertex but one on a grid, and elsewhere across each edge. By default they are on for
   *  MUSLIN_SOLVER_SPRINGS and off for position Verlet. */
  muslin_switch bending_springs;
  /** Of every structural, shear and bending spring [N/m]. 0 (default) takes it from the fabric. */
  double spring_stiffness[3];
  /** MUSLIN_SOLVER_SPRINGS: after each substep, springs with more energy than this [J] are shortened or
   *  lengthened until none has. 0 (default) is no cap. */
  double energy_cap;
  /** Position Verlet: the share of its velocity that a vertex keeps in a substep. 0 (default) keeps all. */
  double velocity_kept;
  double marble_radius; /**< For MUSLIN_CONTACT_CHEAP [m]. 0 (default) is 0.45 of a cloth's median edge. */
  muslin_contact_model contact_model;

  /** For every solver: whether cloth that has lain still for 0.25 s stops being computed until something
   *  changes or comes near. Bodies with mass that touch or hold anything sleep with it. Default on. */
  muslin_switch sleep;

  /** CUDA: the number of the device. MUSLIN_ANY_DEVICE (default) takes that of `stream`, or else the calling
   *  thread's current one. With a number, MUSLIN_BACKEND_AUTO means CUDA. No call changes the thread's
   * current device, or makes a context on another GPU. */
  int32_t device;
  uint32_t reserved_2;
} muslin_world_def;

/** What surrounds the cloth. It may change between steps. */
typedef struct muslin_environment {
  uint32_t struct_size;
  uint32_t reserved;
  double gravity[3];       /**< [m/s^2]. Default {0, 0, -9.81}. */
  double wind[3];          /**< The air's velocity [m/s]. Default none. */
  double air_density;      /**< [kg/m^3], >= 0. Default 1.2. */
  double drag_coefficient; /**< Normal speed v costs density * this * v^2 / 2 per m^2. Default 1.2. */
  double air_damping;      /**< Every velocity decays at this rate [1/s], >= 0. Default 0. */
  /** Air at speed v and at an angle a to a triangle lifts it, across the flow, with
   *  density * this * v^2 * sin(a) * cos(a) / 2 per m^2. >= 0. Default 0. */
  double lift_coefficient;
  double skin_drag_coefficient; /**< As drag_coefficient, for the speed along the surface. Default 0. */
  /** Gusts are eddies that the wind carries along. This is their RMS speed over the wind's, from 0 (default)
   *  to 10. */
  double gust_strength;
  double gust_size;   /**< The longest eddies' wavelength [m]. Default 4. */
  uint32_t gust_seed; /**< Each gives other gusts. Default 0. */
  uint32_t reserved_2;
} muslin_environment;

typedef struct muslin_world_info {
  uint32_t struct_size;
  muslin_backend backend; /**< Never MUSLIN_BACKEND_AUTO. */
  muslin_solver solver;   /**< The one that is tried first. MUSLIN_SOLVER_AUTO only until the first step. */
  uint32_t thread_count;  /**< Of the last step; 0 on CUDA. */
  const char* device;     /**< The GPU's name or the instruction set. Lives as long as the world. */
  double time;            /**< Simulated so far [s]. */
  double substep;         /**< Length of the last substep [s]; 0 before the first step. */
  uint64_t substep_count; /**< Since the world was made. */
  uint64_t search_count;  /**< Contact searches since the world was made. */
  uint32_t iterations;    /**< Sweeps or outer iterations in the last substep. */
  uint32_t pair_count;    /**< Pairs of features that are now close enough to be watched. */
  uint32_t warning_count;
  uint32_t stage_count;            /**< See muslin_world_get_stage. */
  uint64_t iteration_count;        /**< Sweeps or outer iterations since the world was made. */
  uint64_t linear_iteration_count; /**< PCG iterations since the world was made. */
  /** How well the last substep was solved: the RMS over vertices of the change in acceleration that one
   *  more preconditioned iteration would make [m/s^2]. */
  double residual;
  double pin_lag; /**< The furthest that a pinned or gripped vertex is from its place [m]. */
  uint64_t structural_spring_count; /**< In the last step, like the next two; 0 under VBD and PD. */
  uint64_t shear_spring_count;
  uint64_t bending_spring_count;
  uint32_t asleep; /**< 1 while the cloth sleeps, else 0. See muslin_world_def.sleep. */
  uint32_t reserved;
  int32_t device_index; /**< The CUDA device's number, or -1 on the CPU. */
  uint32_t reserved_2;
} muslin_world_info;

MUSLIN_API muslin_status muslin_world_def_init(muslin_world_def* def, size_t size);
MUSLIN_API muslin_status muslin_environment_init(muslin_environment* environment, size_t size);
MUSLIN_API muslin_status muslin_world_info_init(muslin_world_info* info, size_t size);

/** Makes an empty world with the default environment.
 *  @return MUSLIN_BACKEND_UNAVAILABLE if the backend or instruction set asked for cannot run here. */
MUSLIN_API muslin_status muslin_world_create(const muslin_world_def* def, muslin_world** out_world);

/** Frees the world and everything in it. Null is allowed. */
MUSLIN_API void muslin_world_destroy(muslin_world* world);

MUSLIN_API muslin_status muslin_world_set_environment(muslin_world* world,
                                                      const muslin_environment* environment);

/** Fills `environment`, which muslin_environment_init must have prepared. */
MUSLIN_API muslin_status muslin_world_get_environment(const muslin_world* world,
                                                      muslin_environment* environment);

/** The air's velocity [m/s], gusts included, at a point (xyz) and at a world's time [s]. */
MUSLIN_API muslin_status muslin_environment_get_wind(const muslin_environment* environment, double time,
                                                     const double* point, double* out_velocity);

/** Changes the solver and its settings between steps. Backend, simd, thread_count, stream and device
 *  are not read. */
MUSLIN_API muslin_status muslin_world_set_solver(muslin_world* world, const muslin_world_def* def);

typedef int32_t muslin_kind;
enum { MUSLIN_KIND_CLOTH = 0, MUSLIN_KIND_BODY = 1, MUSLIN_KIND_SHAPE = 2, MUSLIN_KIND_GRIPPER = 3 };

/** `out_count` gets the number of things of one kind, and `out_ids` (null if `capacity` is 0) the ids of the
 *  first `capacity` of them, oldest first. */
MUSLIN_API muslin_status muslin_world_get_ids(const muslin_world* world, muslin_kind kind, uint32_t* out_ids,
                                              uint32_t capacity, uint32_t* out_count);

/** Advances by `seconds` (> 0) in substeps, and returns when they are done. Each body moves from
 *  where it is to the pose last given to muslin_body_set_pose.
 *  VBD and PD shorten a substep that does not converge. If they cannot, they soften its contact and warn.
 *  If a substep gives no usable result, the rest of the step is tried in substeps of half the length, down
 *  to a sixteenth, with a warning; wrenches are then means over that rest. Springs that blow up in substeps
 *  too long for them fail at once, and the message suggests a length.
 *  @return MUSLIN_SIMULATION_FAILED if that does not help. Then, or if memory ran out during the step, the
 *          world is left at the end of its last good substep, and muslin_world_info.time says when that is.
 *          Bodies keep their targets, and wrenches are those of the step before. */
MUSLIN_API muslin_status muslin_world_step(muslin_world* world, double seconds);

/** Fills `info`, which muslin_world_info_init must have prepared. */
MUSLIN_API muslin_status muslin_world_get_info(const muslin_world* world, muslin_world_info* info);

/** Warning number `index` < warning_count, oldest first. After 1000, only the first of a new kind of trouble
 * is added. The text lives until the world is destroyed, restored or reset. */
MUSLIN_API muslin_status muslin_world_get_warning(const muslin_world* world, uint32_t index,
                                                  const char** out_text);

/** The name (a static string) of stage `index` < stage_count of a substep, and the wall time spent in it
 *  since the world was made [s]. */
MUSLIN_API muslin_status muslin_world_get_stage(const muslin_world* world, uint32_t index,
                                                const char** out_name, double* out_seconds);

/** Finds where an edge of a cloth now passes through a triangle of the same or another cloth, in double
 *  precision. `out_count` gets the number of such pairs, and `out_points` (null if `capacity` is 0) xyz
 *  of the first `capacity` of them. */
MUSLIN_API muslin_status muslin_world_find_crossings(muslin_world* world, double* out_points,
                                                     uint32_t capacity, uint32_t* out_count);

/** Makes two things pass through each other, or collide again if `ignore` is 0. Each is a cloth, a body or
 *  a shape. One cloth twice means its self-contact, and one body or shape twice means its contact with all
 *  other bodies. Two things collide only if no ignored pair covers them. */
MUSLIN_API muslin_status muslin_world_ignore_pair(muslin_world* world, uint32_t first_id, uint32_t second_id,
                                                  int32_t ignore);

/** A place where cloth presses on something in the last substep. */
typedef struct muslin_contact {
  double position[3];          /**< On the cloth's mesh [m]. */
  double normal[3];            /**< Towards `cloth`. */
  double force[3];             /**< On `cloth`, friction included [N]. The other side feels the opposite. */
  muslin_cloth_id cloth;       /**< Never 0. */
  muslin_cloth_id other_cloth; /**< 0 for a contact with a body. */
  muslin_body_id body;         /**< 0 for a contact with cloth, as is `shape`. */
  muslin_shape_id shape;
  uint32_t sticks; /**< 1 if friction holds it, 0 if it slides. */
  uint32_t reserved;
} muslin_contact;

/** `out_count` gets the number of contacts, and `out_contacts` (null if `capacity` is 0) the first
 *  `capacity` of them. `contact_size` is sizeof(muslin_contact), which later versions may grow. */
MUSLIN_API muslin_status muslin_world_get_contacts(muslin_world* world, muslin_contact* out_contacts,
                                                   size_t contact_size, uint32_t capacity,
                                                   uint32_t* out_count);

/* ---- Fabrics ---- */

/** A fabric in physical units. Every value is >= 0, or MUSLIN_DERIVED where allowed. */
typedef struct muslin_fabric {
  uint32_t struct_size;
  uint32_t reserved;
  double density;      /**< Mass per rest area [kg/m^2], > 0. */
  double thickness;    /**< Unloaded: two like layers start to push this far apart [m], > 0. */
  double stretch_warp; /**< Tension per width per unit strain [N/m], > 0. */
  double stretch_weft;
  double shear;     /**< [N/m]. MUSLIN_DERIVED gives sqrt(warp * weft) / (2 + 2 * poisson). */
  double poisson;   /**< Geometric mean of the two Poisson's ratios, in [0, 0.9]. */
  double bend_warp; /**< Moment per width per curvature of a strip cut along the warp [N m]. */
  double bend_weft;
  double bend_bias; /**< MUSLIN_DERIVED gives the mean of warp and weft. */
  double damping;   /**< Damping force = this * stiffness * rate of deformation or compression [s]. */
  double friction;  /**< Coulomb coefficient of cloth on cloth; the mean where two fabrics meet. */
  /** The fraction by which a thread may stretch, from 0.005 up; 0 is no limit. It is a very stiff spring,
   *  which holds up to the weight of 1200 m * strain_limit of the fabric at least. */
  double strain_limit;
  /** A thread that stretches by more than this fraction breaks, from 0.005 up; 0 (default) never tears. */
  double tear_strain;
  /** The fraction of its thickness that it loses under 4.9 kPa (Kawabata's EMC), in [0.02, 0.7]; 0 is 0.3. */
  double compression;
  /** On a loading stroke, load = stretch * e / (1 - e / this) at the strain e; from 0.005 to 100.
   *  0 (default) is linear. */
  double stiffening_warp;
  double stiffening_weft;
  double stiffening_shear;
  /** The fraction of its work that a cycle of stretch from rest loses (1 - Kawabata's RT), up to 0.6.
   *  0 (default) is elastic. */
  double loss_warp;
  double loss_weft;
  double loss_shear;
  /** The width of the loop of shear force per width (Kawabata's 2HG) [N/m]. It needs shear > 0. Default 0. */
  double shear_hysteresis;
  /** The width of the loop of bending moment per width (Kawabata's 2HB) [N m/m]. It needs bend_warp > 0,
   *  which is then the loop's slope (Kawabata's B). Default 0. */
  double bend_hysteresis_warp;
  double bend_hysteresis_weft;
  /** The angle to which a pressed fold opens (ISO 2313, one direction) [rad], up to pi. 0 (default) never
   *  creases. */
  double crease_recovery;
} muslin_fabric;

/** Marks a value that follows from others. It is no ordinary negative number, which is an error. */
#define MUSLIN_DERIVED (-1e300)

/** Fills in a plain jersey: linear and elastic, with no stiffening, loss, hysteresis or creases. */
MUSLIN_API muslin_status muslin_fabric_init(muslin_fabric* fabric, size_t size);

/** Overwrites an initialised fabric with a preset. The message for an unknown name lists the known.
 *  A struct from before `crease_recovery` gets the preset's linear, elastic equivalent. */
MUSLIN_API muslin_status muslin_fabric_set_preset(muslin_fabric* fabric, const char* name);

MUSLIN_API uint32_t muslin_fabric_preset_count(void);

/** The name of preset `index`, and a line on where its figures come from. Both are static strings. */
MUSLIN_API muslin_status muslin_fabric_get_preset(uint32_t index, const char** out_name,
                                                  const char** out_source);

/* ---- Cloths ---- */

typedef int32_t muslin_rest_angles;
enum {
  MUSLIN_REST_FLAT = 0,   /**< The fabric wants to lie flat. */
  MUSLIN_REST_AS_MESH = 1 /**< It keeps the folds that the mesh has. */
};

typedef struct muslin_cloth_def {
  uint32_t struct_size;
  uint32_t vertex_count;
  uint32_t triangle_count;
  muslin_rest_angles rest_angles;
  const float* positions;    /**< xyz of each vertex [m]. One that no triangle uses stays where it is. */
  const uint32_t* triangles; /**< Three vertex indices each, wound either way. */
  /** The flat cutting pattern: uv [m] at each triangle corner (six values a triangle), weft along u and
   *  warp along v. If null, rest lengths come from `positions` and the warp follows their Z axis, or
   *  their Y axis where the mesh lies level. */
  const float* pattern;
  const muslin_fabric* fabric; /**< Null (default) is the preset "cotton_jersey". */
  muslin_pose pose;            /**< Places `positions` in the world. Default: as they are. */
  double velocity[3];          /**< At the start, in world axes [m/s]. */
  uint32_t panel_count;        /**< 0 (default) if the whole cloth is of `fabric`. */
  uint32_t stitch_count;
  const muslin_fabric* const* panel_fabrics; /**< One for each panel; a null entry means `fabric`. */
  const uint32_t* triangle_panels;           /**< The panel of each triangle, below panel_count. */
  /** Two vertex indices for each stitch. It draws them together, at 0.5 m/s at most, and then holds them
   *  as a seam that bends freely. */
  const uint32_t* stitches;
} muslin_cloth_def;

MUSLIN_API muslin_status muslin_cloth_def_init(muslin_cloth_def* def, size_t size);

/** Adds a cloth, before or between steps.
 *  @return MUSLIN_INVALID_MESH for an index out of range, a coordinate that is not finite, or a
 *          triangle that is repeated or has no area (is under 1e-7 m high). */
MUSLIN_API muslin_status muslin_cloth_create(muslin_world* world, const muslin_cloth_def* def,
                                             muslin_cloth_id* out_cloth);

/** Removes a cloth between steps. */
MUSLIN_API muslin_status muslin_cloth_destroy(muslin_world* world, muslin_cloth_id cloth);

/** Replaces the fabric of the whole cloth, every panel included, between steps. Creases stay. */
MUSLIN_API muslin_status muslin_cloth_set_fabric(muslin_world* world, muslin_cloth_id cloth,
                                                 const muslin_fabric* fabric);

/** Gives the air's velocity at each vertex (xyz, [m/s]), in place of the environment's wind and gusts, until
 *  the next such call. `vertex_count` must be the cloth's. Null and 0 go back to the environment's. */
MUSLIN_API muslin_status muslin_cloth_set_wind(muslin_world* world, muslin_cloth_id cloth,
                                               const float* velocities, uint32_t vertex_count);

/** Tearing splits vertices. New ones go at the end, and the triangles keep their number, their order and
 * their pattern coordinates. */
typedef struct muslin_cloth_info {
  uint32_t struct_size;
  uint32_t vertex_count;
  uint32_t triangle_count;
  uint32_t topology_version; /**< 0 until the cloth tears, and greater after every step in which it does. */
  double mass;               /**< [kg] */
} muslin_cloth_info;

MUSLIN_API muslin_status muslin_cloth_info_init(muslin_cloth_info* info, size_t size);

/** Fills `info`, which muslin_cloth_info_init must have prepared. */
MUSLIN_API muslin_status muslin_cloth_get_info(const muslin_world* world, muslin_cloth_id cloth,
                                               muslin_cloth_info* info);

/** Copies three vertex indices for each triangle. Too small a `triangle_capacity` is an error. */
MUSLIN_API muslin_status muslin_cloth_get_triangles(const muslin_world* world, muslin_cloth_id cloth,
                                                    uint32_t* out_triangles, uint32_t triangle_capacity);

/** For each vertex, the one of the cloth's definition that it was torn from, or else itself. Too small a
 *  `vertex_capacity` is an error. */
MUSLIN_API muslin_status muslin_cloth_get_parents(const muslin_world* world, muslin_cloth_id cloth,
                                                  uint32_t* out_parents, uint32_t vertex_capacity);

/** Fixes vertices, where they are now, to a body, or to the world if `body` is 0. A vertex that is
 *  already pinned or gripped moves over to the new holder. */
MUSLIN_API muslin_status muslin_cloth_pin(muslin_world* world, muslin_cloth_id cloth,
                                          const uint32_t* vertices, uint32_t count, muslin_body_id body);

/** Frees pinned vertices. They keep their velocity. */
MUSLIN_API muslin_status muslin_cloth_unpin(muslin_world* world, muslin_cloth_id cloth,
                                            const uint32_t* vertices, uint32_t count);

/** Copies xyz of each vertex [m], in the caller's vertex order and world axes. `vertex_capacity` is the
 *  number of vertices that `out_positions` has room for; too few is an error. */
MUSLIN_API muslin_status muslin_cloth_get_positions(muslin_world* world, muslin_cloth_id cloth,
                                                    float* out_positions, uint32_t vertex_capacity);

/** The same for velocities [m/s]. */
MUSLIN_API muslin_status muslin_cloth_get_velocities(muslin_world* world, muslin_cloth_id cloth,
                                                     float* out_velocities, uint32_t vertex_capacity);

/** Lists every edge between two triangles, with its crease: the angle [rad] that pressing has added to its
 *  rest angle, or 0. `out_count` gets their number. For the first `capacity`, `out_edges` gets two vertex
 *  indices and `out_angles` the angle; both may be null if `capacity` is 0. The list is in ascending order,
 *  changes only with a tear, and has an edge between n triangles n - 1 times.
 *
 *  An angle is positive for a valley and negative for a ridge, seen from the side on which the vertices of
 *  the earlier of the two triangles run anticlockwise. */
MUSLIN_API muslin_status muslin_cloth_get_creases(muslin_world* world, muslin_cloth_id cloth,
                                                  uint32_t* out_edges, float* out_angles, uint32_t capacity,
                                                  uint32_t* out_count);

/** Clears the creases, and what internal friction remembers of bending, stretch and shear, between steps.
 *  The world wakes, and the cloth relaxes from where it is. A fold that is still pressed creases again. */
MUSLIN_API muslin_status muslin_cloth_reset_creases(muslin_world* world, muslin_cloth_id cloth);

/* ---- Bodies ---- */

/** A rigid body. Without mass it goes where it is told. With mass, cloth pushes it back, and it is free
 *  until it gets a drive. Under VBD and PD it also collides with all other bodies, without bouncing and with
 *  the mean of their frictions, but a fast, thin body may pass through another. Wrenches and listed contacts
 *  are those of cloth alone.
 *
 *  Two bodies that overlap by more than 0.1 mm when a shape is added, one is teleported, or they stop being
 *  ignored pass through each other until they part. That is checked before each step that follows a wait. */
typedef struct muslin_body_def {
  uint32_t struct_size;
  uint32_t reserved;
  muslin_pose pose;         /**< Default: at the origin. */
  double friction;          /**< Coulomb coefficient against cloth and bodies, >= 0. Default 0.5. */
  double mass;              /**< [kg]. 0 (default) is a prescribed body, which skips to `squeeze_force`. */
  double center_of_mass[3]; /**< In the body's frame [m]. */
  /** The tensor's entries xx, yy, zz, xy, xz and yz about that centre, in the body's axes [kg m^2]. All 0
   *  (default) takes those of its shapes about their centroid, at one density. An open mesh is a shell. */
  double inertia[6];
  double gravity_scale;       /**< The share of its own weight that it feels. Default 1. */
  double velocity[3];         /**< Of that centre at the start, in world axes [m/s]. */
  double angular_velocity[3]; /**< [rad/s] */
  /** The most with which a prescribed body squeezes cloth, or a body with mass, against other prescribed
   *  bodies [N], > 0; 0 (default) is 100. Where its pose asks for more, its surface lags behind the pose.
   *  Of two that move, the weaker gives way. Only VBD and PD use it. */
  double squeeze_force;
} muslin_body_def;

/** Springs that draw a body with mass to the pose of muslin_body_set_pose, acting at its centre of mass.
 *  Entries 0 to 2 act along that pose's axes, and 3 to 5 about them. An axis whose stiffness and damping are
 *  both 0 (default) is free. */
typedef struct muslin_drive {
  uint32_t struct_size;
  uint32_t reserved;
  double stiffness[6]; /**< [N/m], then [N m/rad]; at most 1e9, which is as good as rigid. */
  double damping[6];   /**< Against motion relative to the command [N s/m], then [N m s/rad]. */
  double max_force[6]; /**< Of spring and damper together [N], then [N m]. 0 (default) is no limit. */
} muslin_drive;

typedef int32_t muslin_shape_type;
enum {
  MUSLIN_SHAPE_SPHERE = 0,   /**< center, radius */
  MUSLIN_SHAPE_CAPSULE = 1,  /**< a, b, radius */
  MUSLIN_SHAPE_BOX = 2,      /**< center, size, orientation */
  MUSLIN_SHAPE_PLANE = 3,    /**< center (any point on it), normal; solid behind the normal */
  MUSLIN_SHAPE_CYLINDER = 4, /**< a, b (the centres of its flat ends), radius */
  MUSLIN_SHAPE_MESH = 5      /**< vertices, triangles; open or closed, convex or not, wound any way */
};

/** A shape in its body's frame. Besides friction and margin, only the fields that its type names are read. */
typedef struct muslin_shape_def {
  uint32_t struct_size;
  muslin_shape_type type;
  double center[3];
  double a[3];
  double b[3];
  double radius;         /**< [m], > 0. */
  double size[3];        /**< Full lengths [m], > 0. */
  double orientation[4]; /**< Default: not turned. */
  double normal[3];      /**< Any length but zero. Default {0, 0, 1}. */
  double friction;       /**< MUSLIN_DERIVED (default) is the body's. */
  double margin;         /**< Cloth and bodies keep this much further away [m], >= 0. Default 0. */
  uint32_t vertex_count;
  uint32_t triangle_count;
  const float* vertices;     /**< xyz of each [m]. */
  const uint32_t* triangles; /**< Three vertex indices each. */
} muslin_shape_def;

MUSLIN_API muslin_status muslin_body_def_init(muslin_body_def* def, size_t size);
MUSLIN_API muslin_status muslin_drive_init(muslin_drive* drive, size_t size);
MUSLIN_API muslin_status muslin_shape_def_init(muslin_shape_def* def, size_t size);

/** Adds a body with no shapes, before or between steps. */
MUSLIN_API muslin_status muslin_body_create(muslin_world* world, const muslin_body_def* def,
                                            muslin_body_id* out_body);

/** Removes a body with its shapes and grippers between steps, and frees the vertices that it held. */
MUSLIN_API muslin_status muslin_body_destroy(muslin_world* world, muslin_body_id body);

/** Adds a shape to a body. `out_shape` may be null. */
MUSLIN_API muslin_status muslin_body_add_shape(muslin_world* world, muslin_body_id body,
                                               const muslin_shape_def* def, muslin_shape_id* out_shape);

/** Says where the body is at the end of the next step. It gets there along a straight line and the
 *  shorter turn, at constant speed, and then stays. On a body with mass, it is the drive's command that
 *  moves so. */
MUSLIN_API muslin_status muslin_body_set_pose(muslin_world* world, muslin_body_id body,
                                              const muslin_pose* pose);

/** Puts the body somewhere at once, touching nothing on the way. Its grippers open. Vertices that are pinned
 * to it are left behind, and then follow. Landing in cloth gives a warning at the next step. A body with mass
 * lands at rest, together with its command. */
MUSLIN_API muslin_status muslin_body_teleport(muslin_world* world, muslin_body_id body,
                                              const muslin_pose* pose);

/** Replaces the drive of a body with mass. */
MUSLIN_API muslin_status muslin_body_set_drive(muslin_world* world, muslin_body_id body,
                                               const muslin_drive* drive);

/** Six values in world axes: the velocity [m/s] of the centre of mass, or of a prescribed body's origin,
 *  then the angular velocity [rad/s]. */
MUSLIN_API muslin_status muslin_body_get_velocity(const muslin_world* world, muslin_body_id body,
                                                  double* out_velocity);

/** Where the body actually is now. */
MUSLIN_API muslin_status muslin_body_get_pose(const muslin_world* world, muslin_body_id body,
                                              muslin_pose* out_pose);

/** Six values: the force [N], then the torque about the body's origin [N m], in world axes, that cloth
 *  put on the body through contact, pins and grippers. They are means over the last step, and zero before it.
 */
MUSLIN_API muslin_status muslin_body_get_wrench(const muslin_world* world, muslin_body_id body,
                                                double* out_wrench);

/** The part of its body's wrench that comes from contact with this shape. */
MUSLIN_API muslin_status muslin_shape_get_wrench(const muslin_world* world, muslin_shape_id shape,
                                                 double* out_wrench);

/** Deforms a mesh shape: says where its vertices are, in its body's frame, at the end of the next step.
 *  They get there along straight lines in that frame. `vertex_count` must be the shape's. */
MUSLIN_API muslin_status muslin_shape_set_vertices(muslin_world* world, muslin_shape_id shape,
                                                   const float* vertices, uint32_t vertex_count);

/* ---- Grippers ---- */

/** A tool point on a body that takes hold of vertices. The options may be changed only by making another. */
typedef struct muslin_gripper_def {
  uint32_t struct_size;
  muslin_body_id body; /**< 0 (default) is the world. */
  double point[3];     /**< The tool point, in the body's frame [m]. */
  double radius;       /**< Closing takes the vertices this near to it [m], > 0. Default 0.02. */
  /** Of those, it leaves out any that is nearer than this to one already taken, measured along the cloth's
   *  edges [m]. The nearest to the tool point go first. Default 0. */
  double spacing;
  double compliance; /**< Of each held vertex [m/N]. 0 (default) is rigid, as is anything under 1e-6. */
  double max_force;  /**< The patch slips out when it pulls harder than this [N]. 0 (default) is no limit. */
  /** A shape or a whole body that pushes cloth but not the held patch, which it spares until they have come
   *  apart again. At most 32 grippers of a world can have one. 0 (default) is none. */
  uint32_t pad;
  uint32_t reserved;
} muslin_gripper_def;

typedef int32_t muslin_gripper_state;
enum {
  MUSLIN_GRIPPER_OPEN = 0,
  MUSLIN_GRIPPER_CLOSED = 1,    /**< It may hold nothing: see held_count. */
  MUSLIN_GRIPPER_SOFTENING = 2, /**< See muslin_gripper_release. */
  MUSLIN_GRIPPER_SLIPPED = 3    /**< It holds nothing until it next closes. */
};

typedef struct muslin_gripper_info {
  uint32_t struct_size;
  muslin_gripper_state state;
  uint32_t held_count; /**< Vertices. */
  uint32_t reserved;
  double point[3];  /**< Where the tool point is now [m]. */
  double wrench[6]; /**< The held vertices' part of its body's wrench, or of the world's about its origin. */
} muslin_gripper_info;

MUSLIN_API muslin_status muslin_gripper_def_init(muslin_gripper_def* def, size_t size);
MUSLIN_API muslin_status muslin_gripper_info_init(muslin_gripper_info* info, size_t size);

/** Adds an open gripper, before or between steps. */
MUSLIN_API muslin_status muslin_gripper_create(muslin_world* world, const muslin_gripper_def* def,
                                               muslin_gripper_id* out_gripper);

/** Opens and removes it. */
MUSLIN_API muslin_status muslin_gripper_destroy(muslin_world* world, muslin_gripper_id gripper);

/** Lets go of what it holds, and takes the vertices in reach where they now are: of every cloth and layer,
 *  and from other grippers, but not pinned ones. Finding none gives a warning. */
MUSLIN_API muslin_status muslin_gripper_close(muslin_world* world, muslin_gripper_id gripper);

/** The same for a given list of vertices, wherever they are. A pinned one is an error. */
MUSLIN_API muslin_status muslin_gripper_close_on(muslin_world* world, muslin_gripper_id gripper,
                                                 muslin_cloth_id cloth, const uint32_t* vertices,
                                                 uint32_t count);

/** Lets go of all but these vertices. One that it does not hold is an error. */
MUSLIN_API muslin_status muslin_gripper_keep(muslin_world* world, muslin_gripper_id gripper,
                                             muslin_cloth_id cloth, const uint32_t* vertices, uint32_t count);

/** Lets go at once. The cloth keeps its velocity. */
MUSLIN_API muslin_status muslin_gripper_open(muslin_world* world, muslin_gripper_id gripper);

/** Lets go gently: the compliance grows tenfold now and after each `interval` [s], and after `intervals` of
 *  them (1 to 12) the gripper opens. A rigid hold starts at 0.01 m/N. Does nothing unless it is closed. */
MUSLIN_API muslin_status muslin_gripper_release(muslin_world* world, muslin_gripper_id gripper,
                                                double interval, uint32_t intervals);

/** Fills `info`, which muslin_gripper_info_init must have prepared. */
MUSLIN_API muslin_status muslin_gripper_get_info(const muslin_world* world, muslin_gripper_id gripper,
                                                 muslin_gripper_info* info);

/** For each vertex, the gripper that holds it, or 0. `vertex_capacity` is as for positions. */
MUSLIN_API muslin_status muslin_cloth_get_grippers(const muslin_world* world, muslin_cloth_id cloth,
                                                   muslin_gripper_id* out_grippers, uint32_t vertex_capacity);

/* ---- Snapshots ---- */

/** All that a world holds at one moment, friction and grasps included. It never changes, so any number of
 *  threads may use it at once. */
typedef struct muslin_snapshot muslin_snapshot;

MUSLIN_API muslin_status muslin_snapshot_create(muslin_world* world, muslin_snapshot** out_snapshot);

/** Null is allowed. */
MUSLIN_API void muslin_snapshot_destroy(muslin_snapshot* snapshot);

/** Replaces all that the world holds: its things with their ids, its time, environment, solver settings and
 *  warnings. Backend, instruction set, threads, stream and device stay. Stepping on then gives the same bits
 * as in the world that the snapshot was taken of, if that had the same version of Muslin.
 *  @return MUSLIN_INVALID_SNAPSHOT if its contents make no world. */
MUSLIN_API muslin_status muslin_world_restore(muslin_world* world, const muslin_snapshot* snapshot);

/** The bytes that muslin_snapshot_save writes. They live as long as the snapshot. */
MUSLIN_API muslin_status muslin_snapshot_get_bytes(const muslin_snapshot* snapshot, const void** out_bytes,
                                                   size_t* out_size);

/** @return MUSLIN_INVALID_SNAPSHOT if they are damaged, are no snapshot, or have a later format. */
MUSLIN_API muslin_status muslin_snapshot_from_bytes(const void* bytes, size_t size,
                                                    muslin_snapshot** out_snapshot);

/** Writes a file atomically: whatever happens, `path` has its old contents or the whole snapshot.
 *  @return MUSLIN_FILE_ERROR. */
MUSLIN_API muslin_status muslin_snapshot_save(const muslin_snapshot* snapshot, const char* path);

/** @return MUSLIN_FILE_ERROR, or as muslin_snapshot_from_bytes. */
MUSLIN_API muslin_status muslin_snapshot_load(const char* path, muslin_snapshot** out_snapshot);

/* ---- Batches ---- */

/** Worlds that step together. They share what is the same in all of them, and each gives the bits that it
 *  would give alone. */
typedef struct muslin_batch muslin_batch;

/** Makes `count` (1 to 1,048,576) copies of `model` as it is now, with its backend, threads, stream and
 * device. They keep its ids. The model may be changed or destroyed afterwards. */
MUSLIN_API muslin_status muslin_batch_create(muslin_world* model, uint32_t count, muslin_batch** out_batch);

/** Frees the batch and its worlds. Null is allowed. */
MUSLIN_API void muslin_batch_destroy(muslin_batch* batch);

/** World number `index`, which lives as long as the batch. Every call on a world works on it, to give it its
 *  own poses, grasps, gravity or fabric; only muslin_world_destroy does nothing. */
MUSLIN_API muslin_status muslin_batch_get_world(muslin_batch* batch, uint32_t index,
                                                muslin_world** out_world);

/** As muslin_world_step, for all worlds. One that fails does not hold up the others.
 *  @return the status of the first world that failed, whose number the message gives. */
MUSLIN_API muslin_status muslin_batch_step(muslin_batch* batch, double seconds);

/** For each world, how its last steps went. Too small a `world_capacity` is an error. */
MUSLIN_API muslin_status muslin_batch_get_statuses(muslin_batch* batch, muslin_status* out_statuses,
                                                   uint32_t world_capacity);

/** Makes the listed worlds copies again of the model as it was given. Null `indices` means all of them. */
MUSLIN_API muslin_status muslin_batch_reset(muslin_batch* batch, const uint32_t* indices, uint32_t count);

/* ---- Stepping without waiting ---- */

/** Arrays in the backend's memory that a step reads and writes in stream order: device memory under CUDA,
 * else host memory. Each has one row for each world, and each may be null (default). Bodies come oldest
 * first, and so do the cloths, whose vertices follow each other. */
typedef struct muslin_exchange {
  uint32_t struct_size;
  uint32_t body_capacity;   /**< Bodies in a row of `poses` and `wrenches`; too few is an error. */
  uint32_t vertex_capacity; /**< Vertices in a row of `positions` and `velocities`; the same. */
  uint32_t reserved;
  /** In: x, y, z, qw, qx, qy, qz of every body at the step's end, in place of muslin_body_set_pose. */
  const float* poses;
  float* positions;  /**< Out: xyz of each vertex. */
  float* velocities; /**< Out: the same. */
  float* wrenches;   /**< Out: six values for each body, as muslin_body_get_wrench gives them. */
  /** Out: 0, or 1 for a world that needs the host, whose other rows are then not written: its contacts have
   *  outgrown their buffer, it tears, or it has failed. It stands still until the next wait, which does the
   *  steps that it missed with the poses that they had, and fills in its rows for the last of them. */
  int32_t* stalled;
  /** CUDA: the cudaStream_t on which the caller works with these arrays, if that is not the world's. The step
   *  comes after the work that is on it, and before what is put on it later. Default null. */
  void* stream;
  /** CUDA: 1 if other streams that cannot be named use the arrays. The call then waits for the whole device
   *  before the step, and for the step before it returns. Default 0. */
  uint32_t synchronize;
  uint32_t reserved_2;
  /** In: for every gripper, oldest first, 0 to have it open in this step, or else closed. An open one closes
   *  where the step starts, and takes what muslin_gripper_close would. One that has slipped stays so until it
   * has had a 0. It is an error if a world has over 64 grippers, one with a `spacing`, or under a particle
   * solver one on a body with mass. */
  const int32_t* grippers;
  /** In, for a batch, and only with `poses`: not 0 to do what muslin_batch_reset does, before the step. */
  const int32_t* resets;
  uint32_t gripper_capacity; /**< Grippers in a row of `grippers`; too few is an error. */
  uint32_t reserved_3;
} muslin_exchange;

MUSLIN_API muslin_status muslin_exchange_init(muslin_exchange* exchange, size_t size);

/** Puts a step on the stream and returns without waiting for it; the CPU backend does it at once. `exchange`
 * may be null. Its arrays must stay valid until the next wait. Apart from muslin_body_set_pose and this call,
 * any call on the world waits first. So does this one after 64 steps with no wait. A world that fails drops
 * the steps after that, until muslin_world_wait or muslin_world_step has returned its failure.
 *
 * While the world's stream or the exchange's is being captured, the step goes into that CUDA graph, and each
 * replay is a step like any other. The graph stays good through every change to the world, and must not be
 * replayed once the world or the exchange's arrays are gone. From then on, muslin_body_set_pose waits too.
 *  @return MUSLIN_INVALID_ARGUMENT, with the capture unharmed, if the world has changed since its last step
 * or wait. So do all other calls that need the world's stream while that is being captured. */
MUSLIN_API muslin_status muslin_world_enqueue_step(muslin_world* world, double seconds,
                                                   const muslin_exchange* exchange);

/** Returns when all enqueued steps and replays are done. If there were none, it gets the world ready for a
 *  capture.
 *  @return as muslin_world_step, or MUSLIN_INVALID_ARGUMENT for a bad pose in an exchange. */
MUSLIN_API muslin_status muslin_world_wait(muslin_world* world);

/** The same for all worlds of a batch, with the statuses of muslin_batch_step. */
MUSLIN_API muslin_status muslin_batch_enqueue_step(muslin_batch* batch, double seconds,
                                                   const muslin_exchange* exchange);
MUSLIN_API muslin_status muslin_batch_wait(muslin_batch* batch);

/** Zeroed memory of a world's backend, for callers that have no CUDA runtime of their own. It may outlive the
 *  world, but not a stream that the caller gave it. Use it from one thread at a time with that world. */
typedef struct muslin_buffer muslin_buffer;

MUSLIN_API muslin_status muslin_buffer_create(muslin_world* world, size_t size, muslin_buffer** out_buffer);

/** Null is allowed. */
MUSLIN_API void muslin_buffer_destroy(muslin_buffer* buffer);

/** `out_device` gets the CUDA device's number, or -1 for host memory. */
MUSLIN_API muslin_status muslin_buffer_get_pointer(const muslin_buffer* buffer, void** out_pointer,
                                                   int32_t* out_device);

/** Copy its first `size` bytes from and to host memory, in stream order. Reading waits for the stream. */
MUSLIN_API muslin_status muslin_buffer_write(muslin_buffer* buffer, const void* bytes, size_t size);
MUSLIN_API muslin_status muslin_buffer_read(const muslin_buffer* buffer, void* out_bytes, size_t size);

/* ---- Generators ---- */

/** A generated cloth mesh of nearly equilateral triangles, with its cutting pattern. */
typedef struct muslin_mesh muslin_mesh;

/** A level rectangle centred on the origin, weft along X and warp along Y. */
typedef struct muslin_sheet_def {
  uint32_t struct_size;
  uint32_t reserved;
  double width;  /**< Along X [m]. Default 0.5. */
  double length; /**< Along Y [m]. Default 0.5. */
  double cell;   /**< Edge length to aim for [m]. Default 0.02. */
  /** Vertices along X and along Y, from 2 to 1001, for a grid of rectangles; `cell` is then not read. They
   * are numbered row by row from the corner at -X and +Y. Both 0 (default) make no grid. */
  uint32_t columns;
  uint32_t rows;
} muslin_sheet_def;

typedef int32_t muslin_posture;
enum {
  /** Along Z with its front towards -Y, opened up so that the default hanger, at the same origin, lies clear
   *  inside the default shirt. */
  MUSLIN_POSTURE_UPRIGHT = 0,
  /** As on a table: front up and neck towards +Y, with the middle of its body at the origin and its lowest
   *  layer in the plane Z = 0. */
  MUSLIN_POSTURE_FLAT = 1
};

typedef int32_t muslin_neck;
enum {
  MUSLIN_NECK_ROUND = 0,
  MUSLIN_NECK_NOTCH = 1 /**< A rectangular cut-out. */
};

typedef int32_t muslin_seams;
enum {
  MUSLIN_SEAMS_SHARED = 0,  /**< Panels share their seams' vertices. */
  MUSLIN_SEAMS_STITCHED = 1 /**< Each panel has its own, joined by stitches. */
};

/** A T-shirt sewn from front, back and two sleeves. Its left is its wearer's, towards +X. Lengths are those
 *  of the flat pattern [m]. */
typedef struct muslin_tshirt_def {
  uint32_t struct_size;
  uint32_t reserved;
  double body_width;     /**< Across the front panel. Default 0.52. */
  double body_length;    /**< From beside the neck to the hem. Default 0.70. */
  double sleeve_length;  /**< From the shoulder seam's end to the cuff. Default 0.21. */
  double sleeve_width;   /**< Of the sleeve laid flat: half its girth. Default 0.19. */
  double neck_width;     /**< Between the shoulder seams. Default 0.17. */
  double neck_depth;     /**< How far the front neckline dips. Default 0.085. */
  double shoulder_slope; /**< Drop of the shoulder seam per unit of width. Default 0.35. */
  double cell;           /**< Edge length to aim for. Default 0.0175. */
  muslin_posture posture;
  uint32_t layers; /**< 2 (default) is sewn. 1 is a single sheet with its outline, and must lie flat. */
  muslin_neck neck;
  muslin_seams seams;
  double layer_gap; /**< Between front and back when it lies flat. Default 0.002. */
} muslin_tshirt_def;

/** A wire hanger in the XZ plane with padded arms. Its origin is where the arms meet the hook's stem. */
typedef struct muslin_hanger_def {
  uint32_t struct_size;
  uint32_t pads_per_arm; /**< Default 9. */
  double reach;          /**< From the middle to the outermost pad's centre, along X [m]. Default 0.205. */
  double slope;          /**< Drop of an arm per unit of reach. Default 0.35. */
  double pad_radius;     /**< [m]. Default 0.024. */
  double wire_radius;    /**< [m]. Default 0.003. */
  double stem_length;    /**< From the origin up to the hook [m]. Default 0.06. */
  double hook_radius;    /**< [m]. Default 0.025. */
} muslin_hanger_def;

MUSLIN_API muslin_status muslin_sheet_def_init(muslin_sheet_def* def, size_t size);
MUSLIN_API muslin_status muslin_tshirt_def_init(muslin_tshirt_def* def, size_t size);
MUSLIN_API muslin_status muslin_hanger_def_init(muslin_hanger_def* def, size_t size);

MUSLIN_API muslin_status muslin_mesh_create_sheet(const muslin_sheet_def* def, muslin_mesh** out_mesh);
MUSLIN_API muslin_status muslin_mesh_create_tshirt(const muslin_tshirt_def* def, muslin_mesh** out_mesh);

/** Null is allowed. */
MUSLIN_API void muslin_mesh_destroy(muslin_mesh* mesh);

/** Points the counts, positions, triangles, pattern and stitches of an initialised cloth definition at the
 * mesh's arrays, which live as long as the mesh. */
MUSLIN_API muslin_status muslin_mesh_fill_cloth_def(const muslin_mesh* mesh, muslin_cloth_def* def);

/** Landmarks are vertices with names, such as "cuff_left" or "center". */
MUSLIN_API muslin_status muslin_mesh_get_landmark_count(const muslin_mesh* mesh, uint32_t* out_count);

/** The name (a static string) and the vertex of landmark `index`. */
MUSLIN_API muslin_status muslin_mesh_get_landmark(const muslin_mesh* mesh, uint32_t index,
                                                  const char** out_name, uint32_t* out_vertex);

/** How many spheres and capsules make up the hanger. */
MUSLIN_API muslin_status muslin_hanger_get_shape_count(const muslin_hanger_def* def, uint32_t* out_count);

/** Overwrites an initialised shape definition with one of them, ready for muslin_body_add_shape. The
 *  pads come first: those of the -X arm from inner to outer, then those of the +X arm. */
MUSLIN_API muslin_status muslin_hanger_get_shape(const muslin_hanger_def* def, uint32_t index,
                                                 muslin_shape_def* shape);

/* ---- Measurements ---- */

/** Measures one cloth from its positions alone, in double precision on the host, so it serves a live world
 *  and a recording alike. Calls that take it as const may run on several threads at once. */
typedef struct muslin_gauge muslin_gauge;

/** The room that a cloth takes. Vertices that no triangle uses do not count, here or in what follows. */
typedef struct muslin_extent {
  uint32_t struct_size;
  uint32_t reserved;
  double low[3]; /**< The corners of the box around it [m]. A pile's height is high[2] - low[2]. */
  double high[3];
  double footprint; /**< Of its shadow on the XY plane, where layers above each other count once [m^2]. */
} muslin_extent;

/** Over the edges: length / rest length - 1. */
typedef struct muslin_stretch {
  uint32_t struct_size;
  uint32_t reserved;
  double least;
  double mean;
  double percentile_99;
  double greatest;
} muslin_stretch;

/** How a shape lies to the cloth's mesh. Neither the fabric's thickness nor the shape's margin counts. */
typedef struct muslin_clearance {
  uint32_t struct_size;
  /** Triangles that reach into a sphere or capsule. For other shapes, vertices inside it, and edges of
   *  either that pass through a triangle of the other. */
  uint32_t crossing_count;
  /** The least distance [m]. Where they cross it is 0 or less: minus the depth of the deepest point in a
   *  sphere or capsule, or of the deepest vertex in another solid. */
  double gap;
  double point[3]; /**< Where on the cloth that is [m]. */
} muslin_clearance;

/** A rim of the cloth, such as a hem. Its cap is the fan of triangles from its centre. */
typedef struct muslin_opening {
  uint32_t struct_size;
  uint32_t vertex_count;
  /** In order along the rim; of stitched vertices, the first. Lives as long as the gauge. */
  const uint32_t* vertices;
  double center[3]; /**< Of the rim as a wire [m]. */
  double perimeter; /**< [m] */
} muslin_opening;

/** A rectangle as seen from the front. The torso is every layer of cloth before and behind it. */
typedef struct muslin_torso_def {
  uint32_t struct_size;
  uint32_t reserved;
  double center[3];  /**< [m] */
  double across[3];  /**< Any length but zero; only its part at right angles to `up` counts. Default +X. */
  double up[3];      /**< Any length but zero. Default +Z. */
  double width;      /**< [m]. Default 0.3. */
  double height;     /**< [m]. Default 0.4. */
  double broad_span; /**< Along the fabric [m]. Default 0.12. */
  double fine_span;  /**< Shorter than that. Default 0.04. */
} muslin_torso_def;

/** RMS depths [m] of a span's midpoint from the chord between its ends. Fine depth leaves out the curvature
 *  that the broad span shows. Vertical folds run up the torso, so their spans lie across it. */
typedef struct muslin_folds {
  uint32_t struct_size;
  uint32_t reserved;
  uint32_t vertical_count; /**< Places whose spans fit on the torso. With none, those depths are 0. */
  uint32_t horizontal_count;
  double broad_vertical;
  double broad_horizontal;
  double fine_vertical;
  double fine_horizontal;
} muslin_folds;

/* A call that fills one of these structs needs it prepared by its _init function. */
MUSLIN_API muslin_status muslin_extent_init(muslin_extent* extent, size_t size);
MUSLIN_API muslin_status muslin_stretch_init(muslin_stretch* stretch, size_t size);
MUSLIN_API muslin_status muslin_clearance_init(muslin_clearance* clearance, size_t size);
MUSLIN_API muslin_status muslin_opening_init(muslin_opening* opening, size_t size);
MUSLIN_API muslin_status muslin_torso_def_init(muslin_torso_def* def, size_t size);
MUSLIN_API muslin_status muslin_folds_init(muslin_folds* folds, size_t size);

/** Reads the mesh, pattern, stitches and pose of a cloth. It starts where muslin_cloth_create would put it.
 *  @return MUSLIN_INVALID_MESH as that does. */
MUSLIN_API muslin_status muslin_gauge_create(const muslin_cloth_def* def, muslin_gauge** out_gauge);

/** Null is allowed. */
MUSLIN_API void muslin_gauge_destroy(muslin_gauge* gauge);

/** Says where the cloth is, as muslin_cloth_get_positions gives it. `vertex_count` must be the cloth's.
 *  @return MUSLIN_INVALID_MESH for a coordinate that is not finite. */
MUSLIN_API muslin_status muslin_gauge_set_positions(muslin_gauge* gauge, const float* positions,
                                                    uint32_t vertex_count);

MUSLIN_API muslin_status muslin_gauge_get_extent(const muslin_gauge* gauge, muslin_extent* extent);
MUSLIN_API muslin_status muslin_gauge_get_stretch(const muslin_gauge* gauge, muslin_stretch* stretch);

/** As muslin_world_find_crossings, for this cloth with itself. */
MUSLIN_API muslin_status muslin_gauge_find_crossings(const muslin_gauge* gauge, double* out_points,
                                                     uint32_t capacity, uint32_t* out_count);

/** `pose` is that of the shape's body; null leaves the shape as it is. */
MUSLIN_API muslin_status muslin_gauge_get_clearance(const muslin_gauge* gauge, const muslin_shape_def* shape,
                                                    const muslin_pose* pose, muslin_clearance* clearance);

/** A stitched seam is no opening. They are numbered from the longest rim at the start to the shortest. */
MUSLIN_API muslin_status muslin_gauge_get_opening_count(const muslin_gauge* gauge, uint32_t* out_count);
MUSLIN_API muslin_status muslin_gauge_get_opening(const muslin_gauge* gauge, uint32_t index,
                                                  muslin_opening* opening);

/** How far an opening gapes at its centre [m]: the plane through that centre with the normal `across` cuts
 *  the rim, and this is the range of the cuts along `forward`. Both are xyz, of any length but zero. */
MUSLIN_API muslin_status muslin_gauge_get_opening_gap(const muslin_gauge* gauge, uint32_t index,
                                                      const double* across, const double* forward,
                                                      double* out_gap);

/** How often the cloth, with its openings capped, winds around each of `count` points (xyz each): 1 inside
 *  and 0 outside, however its triangles are wound; -1 if it is inside out, compared with the start; 2
 *  within a lining too. */
MUSLIN_API muslin_status muslin_gauge_get_winding(const muslin_gauge* gauge, const double* points,
                                                  uint32_t count, int32_t* out_winding);

/** For each opening, how often a shape crosses its cap. A capsule or cylinder does so where its axis passes
 *  through, so the counts of a wire's pieces add up. Another shape counts once if the cap reaches into it or
 *  through it. `pose` may be null. Too small an `opening_capacity` is an error. */
MUSLIN_API muslin_status muslin_gauge_get_cap_crossings(const muslin_gauge* gauge,
                                                        const muslin_shape_def* shape,
                                                        const muslin_pose* pose, uint32_t* out_counts,
                                                        uint32_t opening_capacity);

/** Picks the material points for fold depth, from where the cloth is now. They stay the same afterwards. */
MUSLIN_API muslin_status muslin_gauge_set_torso(muslin_gauge* gauge, const muslin_torso_def* def);

/** It is an error if no torso has been set. */
MUSLIN_API muslin_status muslin_gauge_get_folds(const muslin_gauge* gauge, muslin_folds* folds);

/** The distance [m] from a point to a closed outline of three or more corners, negative inside it. All are
 *  xyz, and are seen from above: Z does not count. */
MUSLIN_API muslin_status muslin_outline_get_distance(const double* corners, uint32_t corner_count,
                                                     const double* point, double* out_distance);

/* ---- Garments in bare meshes ---- */

/** A mesh to recognise a garment in. Its positions are doubles, as mesh files give them. */
typedef struct muslin_garment_def {
  uint32_t struct_size;
  uint32_t vertex_count;
  uint32_t triangle_count;
  uint32_t stitch_count;
  const double* positions;   /**< xyz of each vertex. */
  const uint32_t* triangles; /**< Three different vertices for each, wound either way. */
  const uint32_t* stitches;  /**< Two vertices for each, which count as one. May be null if there are none. */
} muslin_garment_def;

/** What a garment hangs by. Lengths are in the unit of its mesh. */
typedef struct muslin_shoulders {
  uint32_t struct_size;
  uint32_t found;    /**< 1 if the garment has shoulders. If it is 0, so are the fields below. */
  uint32_t neckline; /**< Which of the mesh's openings that is, counted from the longest. */
  uint32_t reserved;
  double rotation[4]; /**< The rotation about Z that lines the shoulders up with X. */
  double neck_width;
  double trunk_width;
} muslin_shoulders;

MUSLIN_API muslin_status muslin_garment_def_init(muslin_garment_def* def, size_t size);
MUSLIN_API muslin_status muslin_shoulders_init(muslin_shoulders* shoulders, size_t size);

/* The three calls below return MUSLIN_INVALID_MESH for a bad index or a position that is not finite. */

/** Finds the landmarks that muslin_mesh_create_tshirt names, on a mesh in any unit that has a neckline, two
 *  cuffs and a hem, and is posed as worn along Y or Z. Its front is where the neckline dips more. Any other
 *  mesh has none. `out_count` gets their number, and the arrays (null if `capacity` is 0) the names, which
 *  are static strings, and the vertices of the first `capacity`. */
MUSLIN_API muslin_status muslin_garment_find_landmarks(const muslin_garment_def* def, const char** out_names,
                                                       uint32_t* out_vertices, uint32_t capacity,
                                                       uint32_t* out_count);

/** Looks at a garment in any unit that stands along Z for an opening at its top, with cloth that spreads out
 *  to both sides of it. Fills `shoulders`, which muslin_shoulders_init must have prepared. */
MUSLIN_API muslin_status muslin_garment_find_shoulders(const muslin_garment_def* def,
                                                       muslin_shoulders* shoulders);

/** Sizes a hanger for a garment in metres that stands along Z, and puts it as high inside the shoulders as it
 *  goes, with its stem through the neckline and `clearance` (0 to 1 m) from the mesh. Fills `hanger`, which
 *  muslin_hanger_def_init must have prepared, and gives the pose of its body. Returns MUSLIN_INVALID_MESH if
 *  the garment has no shoulders, or no room in them. */
MUSLIN_API muslin_status muslin_garment_fit_hanger(const muslin_garment_def* def, double clearance,
                                                   muslin_hanger_def* hanger, muslin_pose* out_pose);

/* ---- Fabrics from measurements ---- */

/** The direction in which a test strip is cut. */
typedef int32_t muslin_cut;
enum { MUSLIN_CUT_WARP = 0, MUSLIN_CUT_WEFT = 1, MUSLIN_CUT_BIAS = 2 };

/** What was measured on a real fabric. 0 (default) means not measured. The arrays go by muslin_cut. A value
 *  for the weft or the bias needs one for the warp, and a weft without a value is like the warp. */
typedef struct muslin_measurements {
  uint32_t struct_size;
  uint32_t reserved;
  double density;     /**< [kg/m^2] */
  double thickness;   /**< [m] */
  double overhang[3]; /**< In the 41.5 degree cantilever test [m]. */
  double strain[3];   /**< How much longer a strip gets under its tension, as a fraction. */
  double tension[3];  /**< The load per unloaded width [N/m]. A strip without a value has the warp's. */
  /** Flexural rigidity as a cantilever test reports it, friction included [N m]. An overhang wins over it. */
  double rigidity[3];
  double bend_hysteresis[2]; /**< Kawabata's 2HB [N m/m]. */
} muslin_measurements;

/** The record of a strip in a tensile test, in the order of time. It may hold one loading stroke or cycles.
 */
typedef struct muslin_curve {
  muslin_cut cut;
  uint32_t point_count;
  const double* strains; /**< As fractions of the unloaded length. */
  const double* loads;   /**< Per unloaded width [N/m], and 0 where the strip is slack. */
  double width;          /**< [m]. Only a curve with a length needs it. */
  double length; /**< Between the clamps [m], or 0 if the strain is that of a part that is free to narrow. */
} muslin_curve;

/** How well a fabric meets its curves. The arrays go by muslin_cut. A cut without curves has loads of 0. */
typedef struct muslin_curve_fit {
  uint32_t struct_size;
  uint32_t reserved;
  double lowest_load[3];   /**< The strains were compared from this load [N/m]. */
  double highest_load[3];  /**< And up to this one [N/m]. */
  double median_error[3];  /**< Of the difference between fitted and measured strain, as a fraction. */
  double worst_factor[3];  /**< The largest ratio of the two strains, either way round. */
  double measured_loss[3]; /**< The fraction of its work that a cycle lost. NaN if no curve unloads. */
  double fitted_loss[3];   /**< The same for the fitted fabric's strip. */
} muslin_curve_fit;

typedef struct muslin_cantilever {
  uint32_t struct_size;
  uint32_t at_rest; /**< 0 if the strip was still moving when it was measured. */
  double overhang;  /**< The length at which the simulated strip droops by 41.5 degrees [m]. */
  double elastica;  /**< The same in theory, for the fabric's weight, bending stiffness and hysteresis [m]. */
} muslin_cantilever;

typedef struct muslin_drape {
  uint32_t struct_size;
  uint32_t at_rest; /**< 0 if the specimen was still moving when it was measured. */
  /** The hanging ring's shadow over its flat area: 1 for a plate, and towards 0 for the limpest cloth. */
  double coefficient;
} muslin_drape;

MUSLIN_API muslin_status muslin_measurements_init(muslin_measurements* measurements, size_t size);
MUSLIN_API muslin_status muslin_curve_fit_init(muslin_curve_fit* result, size_t size);
MUSLIN_API muslin_status muslin_cantilever_init(muslin_cantilever* result, size_t size);
MUSLIN_API muslin_status muslin_drape_init(muslin_drape* result, size_t size);

/** Replaces the values of `fabric` that the measurements determine. Overhangs without one for the bias make
 *  bend_bias MUSLIN_DERIVED. They keep the ratio of bend_hysteresis to bend, unless that was measured too.
 *  Strains keep the stiffening, unless that is under 1.25 times the strain, to which it then rises. It is an
 *  error if no fabric stretches as measured, or if a cloth would refuse the result. */
MUSLIN_API muslin_status muslin_fabric_apply_measurements(muslin_fabric* fabric,
                                                          const muslin_measurements* measurements);

/** Replaces the stretch or shear, and the stiffening, of each cut that has curves, and its loss if one of
 * them unloads. A bias that loses more than loss_shear can give gets a shear_hysteresis too. Of strips with
 * one cut and shape, it fits the mean of the cycles that reach 85% of the highest load. `result`, unless it
 * is null, must be initialised. It is an error if a cut's curves have no loading stroke. */
MUSLIN_API muslin_status muslin_fabric_fit_curves(muslin_fabric* fabric, const muslin_curve* curves,
                                                  uint32_t curve_count, muslin_curve_fit* result);

/* The two tests below simulate a specimen in a world of their own, and can fail as creating and stepping one
 * can. `world_def` may be null for the defaults; its tolerance is not used. They fill `result`, which its
 * _init function must have prepared. `out_world`, unless it is null, gets the world with the specimen as its
 * one cloth, for its positions and warnings. Pass that to muslin_world_destroy. */

/** The 41.5 degree cantilever test. It is an error if the overhang in theory is under 5 mm or over 1 m. */
MUSLIN_API muslin_status muslin_fabric_test_cantilever(const muslin_fabric* fabric,
                                                       const muslin_world_def* world_def, muslin_cut cut,
                                                       muslin_cantilever* result, muslin_world** out_world);

/** Cusick's drape test. A round specimen of `diameter` (0.24 to 0.36 m), with edges about `cell` long (2 to
 *  15 mm, given in metres), hangs over a disc that is 0.18 m wide. */
MUSLIN_API muslin_status muslin_fabric_test_drape(const muslin_fabric* fabric,
                                                  const muslin_world_def* world_def, double diameter,
                                                  double cell, muslin_drape* result,
                                                  muslin_world** out_world);

#ifdef __cplusplus
}
#endif

#endif /* MUSLIN_MUSLIN_H */
