// The data that the host lays out and the kernels work on: plain views of backend memory.
//
// A *node* is a point that moves: a cloth vertex, or a point that a body carries. Cloth vertices come
// first, grouped by colour. Per-element data is stored as structures of arrays in blocks of kBlock,
// whatever a backend's lane width, so that all backends add the same terms in the same order. What is
// read by index instead is stored as 16-byte records. Positions are relative to the world's origin.
#pragma once

#include <cstddef>
#include <cstdint>

namespace muslin {

inline constexpr int kBlock = 16;

/// Sums over vertices have one shape everywhere: each block by halves, the blocks dealt out in turn to this
/// many strands, and the strands by halves.
inline constexpr int kSumStrands = 32;

struct alignas(16) Float4 {
  float x, y, z, w;
};

struct SymmetricRecord {
  Float4 diagonal, off;
};

// ---- The model: constant while the world keeps its cloths and shapes ----

/// One neighbour for each of a block's vertices, and the triangle that it closes with the neighbour of the
/// row before. Walking the rows walks around each vertex, so that a neighbour is read once.
struct alignas(64) FanRow {
  int neighbour[kBlock];
  float area[kBlock];  ///< In the pattern [m^2]; 0 where the row closes no triangle.
  /// The weft (u) and warp (v) directions are these multiples of the edges to the two neighbours [1/m].
  float u_previous[kBlock], u_current[kBlock], v_previous[kBlock], v_current[kBlock];
};

/// Two triangles that share the edge from node 0 to node 1.
struct alignas(64) HingeBlock {
  int node[4][kBlock];
  float rest_angle[kBlock];
  float least_normal_squared[kBlock];  ///< Bounds the forces of a crushed triangle [m^4].
};

/// One index for each of a block's vertices.
struct alignas(64) IndexRow {
  int index[kBlock];
};

struct alignas(64) ValueRow {
  float value[kBlock];
};

/// One stitch for each of a block's vertices; padding has no stiffness.
struct alignas(64) StitchRow {
  int partner[kBlock];
  float stiffness[kBlock];  ///< [N/m]
  float closed_at[kBlock];  ///< When it has drawn its ends together, on Control::time's clock [s].
};

/// For each of a block's vertices, an entry of the constant matrix that no triangle accounts for [N/m].
struct alignas(64) FarRow {
  int neighbour[kBlock];
  float value[kBlock];
};

/// A point, an edge or a triangle. Points and edges repeat their last node.
struct alignas(16) Feature {
  int node[3];
  float depth;  ///< How far a solid reaches behind this face [m]; 0 for a surface with two sides.
  int key[3];   ///< Features that share a key are neighbours and never touch. Stitched nodes share one.
  float reach;  ///< The most that its nodes' radius and half thickness add up to [m].
  int owner;    ///< Its shape or cloth. Bodies are numbered first, then shapes, then cloths.
  float share;  ///< Of Search::stiffness: a mesh finer than the cloth must not be harder than a coarse one.
  int index;    ///< Among its owner's features of this set.
  int unused;
};

enum FeatureSet : int {
  kClothPoints,
  kClothEdges,
  kClothTriangles,
  kBodyPoints,
  kBodyEdges,
  kBodyTriangles,
  kPlanes,
  kFeatureSetCount
};

inline constexpr int kMaxTreeLevels = 7;

/// A set of features in the order of the leaves of a complete kBlock-ary tree over them.
struct Tree {
  Feature* features;
  int count;
  int levels;                           ///< Level 0 holds the features' own boxes; the last is the root.
  int level_start[kMaxTreeLevels + 1];  ///< Indices into State::boxes.
};

enum class PairKind : int { kPointTriangle, kEdgeEdge, kPointPlane };

/// Every feature of `queries` looks for its partners in `targets`.
struct Search {
  FeatureSet queries, targets;
  PairKind kind;
  int first_query;  ///< Where its queries start among those of all searches.
  float stiffness;  ///< Of one such pair, per unit mass and times the contact time squared.
};

inline constexpr int kMaxSearches = 6;

/// One spring for each of a block's vertices; padding leads back to the vertex, and has no stiffness.
struct alignas(64) SpringRow {
  int neighbour[kBlock];
  float length[kBlock];        ///< [m]
  float stiffness[kBlock];     ///< [N/m]
  float damping[kBlock];       ///< [N s/m]
  float most_tension[kBlock];  ///< [N]
};

/// Distances that are put back between two bounds once they are more than `slack` outside them [m].
struct alignas(64) LinkBlock {
  int node[2][kBlock];
  float shortest[kBlock], longest[kBlock], slack[kBlock];
  float closed_at[kBlock];  ///< As in StitchRow; until then, `longest` is longer.
};

struct LinkColour {
  int first, count;  ///< It starts a block.
};

enum class Integrator : int { kVerlet, kEuler, kRungeKutta };

/// For the mass-spring solver and position Verlet.
struct SpringModel {
  Integrator integrator;
  int colour_count;
  float energy_cap;  ///< [J]
  /// Ends that part by more than this many lengths of their spring in a substep mean that it has blown up.
  float most_jolt;
  const int* start;  ///< First row of each block of vertices, and the end.
  const SpringRow* rows;
  const LinkColour* colours;
  const LinkBlock* links;
};

enum class Method : int { kVbd, kProjective, kSprings, kPositionVerlet };

struct Model {
  Method method;
  bool has_particles;  ///< The method is one of solvers/particles.h, and there are no hinges.
  bool cheap_contact;
  int vertex_count;  ///< Each colour is padded to whole blocks.
  int node_count;    ///< Padded to whole blocks.
  int hinge_count;   ///< Padded to whole blocks.
  int colour_count;
  int fan_row_count;
  int box_count;
  int body_count;  ///< Of which 0 is the world itself.
  int load_count;  ///< Bodies and shapes.
  int owner_count;
  int rigid_body_count;
  int grip_count;
  int search_count;
  int query_count;
  const int* colour_start;  ///< First vertex of each colour, and the end.
  const int* fan_start;     ///< First row of each block of vertices, and the end.
  const FanRow* fans;
  const HingeBlock* hinges;
  const int* hinge_row_start;
  const IndexRow* hinge_rows;  ///< Into State::hinge_forces.
  /// For each fan row, if fabrics meet in a cloth or limit its strain. Else null, and `fabric_of` holds.
  const IndexRow* fan_fabrics;
  const int* stitch_start;  ///< Null if there are no stitches.
  const StitchRow* stitches;
  const uint8_t* ignored;  ///< By owner and owner; null if nothing is.
  const uint32_t*
      pads;  ///< For each owner: a bit for each gripper whose pad it is. Null if there are no pads.
  const int* fabric_of;         ///< For each vertex.
  const Float4* rest_position;  ///< For each vertex; w tells the cloths apart.
  const Float4* rest_normal;    ///< w is the radius of its marble.
  SpringModel springs;
  Tree trees[kFeatureSetCount];
  Search searches[kMaxSearches];

  // For handing results to the caller.
  double origin[3];
  const int* shape_start;  ///< For each body, its first shape as an owner; and the end.
  int given_count;         ///< The caller's vertices, of all cloths.
  const int*
      given_nodes;  ///< The node of each. One that no triangle uses has -1 - its place in `idle_points`.
  const Float4* idle_points;  ///< In the world's coordinates.
};

// ---- The state: one for each world ----

/// How a node meets others.
struct alignas(16) Surface {
  float radius;          ///< Of the sphere or capsule around a body's node [m].
  float half_thickness;  ///< Of cloth [m].
  float friction;
  float leeway;  ///< How far the node may stray from the path that the last search assumed [m].
};

/// Where a node is fixed, in the frame of the body that carries it.
struct alignas(16) Anchor {
  float x, y, z;
  int body;  ///< kFree for a vertex that nothing holds.
};
inline constexpr int kFree = -1;

/// As muslin_pose, in the world's coordinates.
struct WorldPose {
  double position[3], orientation[4];
};

/// A body's path through one step or, if it has mass, through the present substep.
struct BodyMotion {
  Float4 start;
  Float4 travel;       ///< w is 1 for a substep's path, else 0.
  Float4 orientation;  ///< At the start; w is the scalar part.
  Float4 turn;         ///< A world axis, and half the angle in w.
};

/// Force, then torque, as means over a step. In fixed point, sums do not depend on their order.
struct BodyLoad {
  long long value[6];
};
inline constexpr double kLoadUnit = 1.0 / 4294967296.0;

/// Along, or about, the three axes of the commanded pose.
struct DriveAxes {
  Float4 stiffness, damping, limit;
};
inline constexpr float kNoDriveLimit = 1e30F;

/// A body that cloth pushes back. Pairs of records are linear, then angular about the centre of mass.
struct RigidBody {
  int body;
  int first_shape, end_shape;  ///< As owners.
  float mass, gravity_scale;
  /// The stiffness of its contacts over its inertia in one substep. They soften to keep it under
  /// kMostCoupling.
  float coupling;
  long long coupling_sum;  ///< This substep's, in units of kLoadUnit.
  Float4 centre;           ///< In its own frame, like the two tensors.
  SymmetricRecord inertia, inverse_inertia;
  DriveAxes drive[2];
  BodyMotion command;

  Float4 position, remainder;  ///< Of the centre of mass, when the substep starts.
  Float4 orientation, velocity, spin;
  Float4 next_orientation, next_velocity, next_spin;
  Float4 impulse[2];                  ///< From the cloth, for this substep.
  Float4 advanced[2];                 ///< What it has had ahead of time.
  BodyLoad seen_held, seen_touching;  ///< The parts of its loads that have become impulses.
};
inline constexpr float kMostCoupling = 0.3F;

inline constexpr int kMostPads = 32;

enum class GripEnd : int { kHolds, kOpened, kSlipped };

/// A gripper in one step.
struct Grip {
  float stiffness;  ///< For each vertex [N/m]; 0 is rigid.
  float max_force;  ///< 0 is no limit.
  float interval;   ///< While it softens [s].
  float wait;       ///< Until the present interval ends [s].
  int intervals_left;
  GripEnd end;
  Float4 pull;  ///< Smoothed [N].
  BodyLoad load, seen;
};

/// All that acts on a vertex besides the membrane: its force at displacement u is `force - stiffness u`.
struct alignas(64) VertexBlock {
  float force[3][kBlock];
  float stiffness[6][kBlock];
};

/// A vertex's stiffness in a substep's first sweep, as in Factors.
struct alignas(64) FactorBlock {
  float entry[6][kBlock];
};

/// Bounds now and at the search's horizon.
struct alignas(64) BoxBlock {
  float low[2][3][kBlock], high[2][3][kBlock];
};

/// Pairs of features that could touch before the next search. A point comes before its triangle. Node 0
/// is on the pair's first side and node 3 on its second; normals point from the second to the first.
struct alignas(64) PairBlock {
  int node[4][kBlock];
  int partner[kBlock];  ///< The target's place in its tree.
  int body[kBlock];     ///< 0 for cloth on cloth.
  int owner[kBlock];    ///< The target's.
  float kind[kBlock];
  float depth[kBlock];
  float radius[kBlock];      ///< The part of the features' distance that is solid body [m].
  float separation[kBlock];  ///< The gap at which they start to push [m].
  float friction[kBlock];
  float stiffness[kBlock];

  Float4 memory[kBlock];  ///< Friction, and the normal force in w, of the substep before, per unit mass.
  float sticks[kBlock];   ///< 1 if that friction was inside the cone.
  float stop[kBlock];     ///< The stop's part of that normal force.
};

/// All that a vertex needs of an active pair, in one cache line.
struct alignas(64) PairTerm {
  Float4 weights;
  Float4 force;  ///< On the first side, with its part along the normal in w [N].
  /// Its stiffness. The two w hold what slows VBD's sweeps, along the normal and across it. Under projective
  /// dynamics, the first holds the rolling_stiffness.
  Float4 diagonal, off;
};

/// What a block of pairs needs only within a step.
struct alignas(64) PairWork {
  // At the start of the current substep.
  Float4 guard[kBlock];     ///< A normal. w is the gap or, where that is wide, a lower bound on it.
  float clearance[kBlock];  ///< Gap between two planes across that normal that keep the sides apart [m].

  // Of its force in this substep; all but the first are set only in packs with an active pair. Stiffnesses
  // are per unit mass under VBD [1/s^2], and plain under projective dynamics [N/m].
  float normal_stiffness[kBlock];  ///< 0 unless the pair is active.
  Float4 normal[kBlock];           ///< w is the gap that the substep starts with, along this normal.
  Float4 weights[kBlock];          ///< Closest points: positive on the first side, negative on the second.
  float tangential_stiffness[kBlock];
  float share[kBlock];  ///< Of `stiffness`, that is in use.
  PairTerm terms[kBlock];
  Float4 trial_image[kBlock];  ///< Its stiffness times LinearSystem::trial.

  // Only in packs with a body. The stages that push pairs apart have their own use for `force`.
  Float4 force[kBlock];   ///< On the first side [N].
  Float4 arm[kBlock];     ///< From the body's origin.
  float load[6][kBlock];  ///< Not yet added to the body's load.
};

/// What the next search hands on from a pair.
struct KeptPair {
  Float4 memory;
  float sticks, stop;
  int partner;
};

enum Stage : int { kMotion, kSearch, kBending, kContact, kAssembly, kSolve, kSeparation, kStageCount };

enum class Outcome : int { kDone, kRunning, kPairsFull, kBlownUp, kBadPose, kTorn };

/// Where the step program stands. It stops early when it needs the host, and can go on from there.
struct Progress {
  Outcome outcome;
  int substep;  ///< Substeps finished in this step.
  int round;    ///< Of the separation stage; kBeforeSolve if the substep has not reached it.
  int pair_count;
  int pairs_needed;
  int list_valid;
  float horizon;        ///< The time for which the last search looked ahead [s].
  float age;            ///< The time since that search [s].
  float leeway_share;   ///< How much of their leeway that search gave the nodes.
  uint32_t tick;        ///< Counts the phases that can raise a signal.
  int last_iterations;  ///< In the last substep.
  float residual;       ///< Of the last substep [m/s^2].
  float calm;           ///< How long the cloth has lain still [s]. See stages/sleep.h.
  long long steps, searches, iterations, linear_iterations;  ///< Since the host last looked.
};
inline constexpr int kBeforeSolve = -1;
inline constexpr float kLeastLeewayShare = 1.0F / 16;
/// Cloth that has been calm for this long is asleep [s].
inline constexpr float kTimeToSleep = 0.25F;

enum Signal : int {
  kStrayed,
  kBlownUp,
  kTooClose,
  kNoRoom,
  kOverstretched,
  kOutOfBounds,
  kStirred,
  kBodyMoves,
  kSignalCount
};

/// What the separation stage had to resort to, then what the corrective step and the cheap contact left
/// undone.
enum Trouble : int { kPinYielded, kSqueezed, kStopped, kOverCap, kCrowded, kTroubleCount };

inline constexpr int kGustCount = 8;

struct Control {
  Progress progress;
  double clock;                       ///< From when the world was laid out to the end of this step [s].
  float time;                         ///< The same, to its start.
  uint32_t signals[2][kSignalCount];  ///< The tick that last raised each, for even and odd ticks.
  uint32_t staged;                    ///< Finds so far in a search.
  uint32_t fastest;                   ///< Bits of the greatest squared (move / leeway) during a search.
  uint32_t
      troubles[kTroubleCount];   ///< One more than a vertex where it happened since the host looked, or 0.
  uint32_t pin_lag;              ///< Bits of the greatest squared lag of a pinned vertex.
  float gust_phase[kGustCount];  ///< At the start of this step [turns].
  long long stage_nanoseconds[kStageCount];
};

struct alignas(64) MatrixRow {
  float entry[3][3][kBlock];
};

struct alignas(64) SystemBlock {
  float elastic[6][kBlock];  ///< Diagonal blocks: of the fabric,
  float ambient[6][kBlock];  ///< of inertia and air,
  float contact[6][kBlock];  ///< of the pairs,
  float inverse[6][kBlock];  ///< and the inverse of their sum.
  float force[3][kBlock];    ///< Unbalanced, on pinned vertices too.
  float residual[3][kBlock], direction[3][kBlock], direction_image[3][kBlock], trial_image[3][kBlock];
  float active_pairs[kBlock];
};

inline constexpr int kMaxCoarseLevels = 4;

/// What projective dynamics works with; all null under VBD. Arrays that are not const are workspace.
struct LinearSystem {
  // The constant part of the matrix, bending and stitches, is the same for x, y and z.
  const float* own_constant;     ///< For each vertex.
  const ValueRow* fan_constant;  ///< For each fan row.
  const int* far_start;
  const FarRow* far_rows;

  MatrixRow* matrix;  ///< For each fan row: the block that couples a vertex to that neighbour.
  SystemBlock* blocks;
  Float4* trial;  ///< For each node: the preconditioned residual.

  /// A patch on coarse level l is 4^l blocks of vertices.
  int levels;
  int level_start[kMaxCoarseLevels + 1];
  const Float4* rim_share;  ///< For each vertex and level: the share of its neighbours in other patches.
  SymmetricRecord* block_stiffness;  ///< For each level and block.
  SymmetricRecord* patch_stiffness;
  Float4* block_residual;
  Float4* patch_correction;
};

/// The workspace of solvers/particles.h, for each vertex.
struct Particles {
  Float4* outside;        ///< Weight and air. On a held vertex, all that its holder has to bear so far [N].
  Float4* stage_move[2];  ///< For even and odd stages of the integrator.
  Float4* stage_velocity[2];
  Float4* tether_stretch;
  uint32_t* crowd;  ///< The pairs that push it in this round of the cheap contact.
};

struct State {
  // For each node.
  Float4* position;      ///< At the start of the substep; w is 1 / mass, and 0 on a body.
  Float4* move;          ///< Displacement in this substep: the unknown.
  Float4* guess;         ///< Its first guess; w is the mass.
  Float4* velocity;      ///< w is 1 if contacts bear the vertex, falling to 0 with their load.
  Float4* acceleration;  ///< w is the share of it that the next first guess may repeat.
  Float4* remainder;     ///< What rounding has left out of `position`.
  Float4* aim;        ///< Where its anchor was at the start of the substep. A node that yields lags behind.
  uint32_t* pressed;  ///< Whether a pair left it no room to catch up.
  int* carrier;       ///< In the late rounds of separation: the body that it moves with, if any.
  Anchor* anchors;
  const Float4* anchor_travel;  ///< In this step, on meshes that deform; else null.
  float* mobility;              ///< 1 for a free vertex, else 0.
  const Surface* surfaces;
  Float4* given_wind;  ///< For each vertex; w is 1 where the caller has given it.

  Float4* rested_at;  ///< For each vertex: where it was when the calm began. w is 0 if that no longer counts.

  // For each node, if there are grippers.
  float* grip_of;   ///< Index into `grips`, or -1.
  Float4* tethers;  ///< From a vertex to where its compliant gripper wants it, with the stiffness in w.
  const uint32_t* spared;  ///< The bits of the pads that leave it alone.
  Grip* grips;

  // What follows from the fabrics.
  const Float4* fabric_moduli;  ///< Weft, warp, coupling and shear [N/m].
  const Float4* fabric_limits;  ///< The three numbers of a StrainLimit, and the damping time [s].
  /// For each fan row: the squared stretch at which a thread of its triangle breaks. Null if nothing tears.
  const ValueRow* fan_breaks;
  /// For each vertex: its mass [kg], its membrane's and hinges' stiffness over that mass [1/s^2], and its
  /// damping time [s].
  const Float4* vertex_material;
  const float* hinge_stiffness;  ///< [N m]
  const float* hinge_damping;    ///< [s]

  WorldPose* commands;  ///< For each body: where it was last told to be.
  BodyMotion* motions;
  RigidBody* rigid_bodies;
  const int* rigid_body_of;  ///< For each body: an index into those, or -1.
  BodyLoad* loads;           ///< By owner: of each body's pins and grippers, then of each shape's contacts.

  // The last contact search.
  Float4* searched_at;  ///< For each node: where it was, with its leeway in w,
  Float4* travel;       ///< and how far the search assumed that it would go.
  int* kept_start;      ///< First pair of each query, and the end.
  PairBlock* pairs;
  int pair_capacity;
  int* incidence_start;  ///< For each node, and the end.
  int* incidences;       ///< 4 * pair + slot, rising for each node.

  /// It starts the *summary*, which goes on with `loads`, `rigid_bodies` and `grips`: all that the host needs
  /// after a step.
  Control* control;
  int summary_size;  ///< In bytes.

  // Workspace. It holds nothing between steps, so worlds take turns with it: see kernels/workspace.h.
  Float4* hinge_forces;  ///< Four runs of hinge_count, one for each node of a hinge, then a zero.
  VertexBlock* vertex_terms;
  FactorBlock* vertex_factors;
  float* partial_sums;  ///< Two for each block of vertices.
  LinearSystem system;
  Particles particles;
  Float4* air_flow;        ///< For each vertex: the air's velocity relative to it.
  VertexBlock* air_terms;  ///< The air's force at those flows, and how it falls with velocity [N s/m].
  BoxBlock* boxes;
  int* query_start;  ///< Like kept_start, of the search that is under way.
  KeptPair* kept;
  PairWork* pair_work;
  /// Twice as long as `incidences`. A search also stages its finds here, and between searches the linear
  /// solve lists the active incidences.
  int* sort_scratch;
};

/// The time scales [s] that set how stiff contacts are.
struct ContactTimes {
  float substep, cushion, stop;
  /// The share of a gap that is too small that the stop mends in a substep. It leaves a wider one alone, so
  /// that cloth at rest lies on a plain spring: a correction that never ends would make stacks ring.
  float recovery;
};

/// Adds `velocity` times the sine of wave . position + phase + rate * Control::clock, in turns, to the wind.
struct Gust {
  Float4 wave;  ///< w is the rate again.
  Float4 velocity;
  double rate, phase;
};

struct Air {
  /// Whether it acts on each triangle. If not, there is only drag in a steady wind, along each vertex's
  /// normal.
  bool on_triangles;
  bool given;             ///< Whether State::given_wind is in use.
  float lift, skin_drag;  ///< Like Command::drag.
  int gust_count;
  Gust gusts[kGustCount];
};

/// One step.
struct Command {
  double seconds;
  int substeps;
  int iterations;         ///< In each substep; 0 stops on the tolerance.
  int linear_iterations;  ///< The same for each linear solve.
  float tolerance;        ///< [m/s^2]
  float mass;             ///< Of all cloth [kg].

  float substep;  ///< [s]
  ContactTimes contact;
  float drag;           ///< Half the air's density times the drag coefficient [kg/m^3].
  float air_damping;    ///< [1/s]
  float velocity_kept;  ///< In each substep of position Verlet.
  Float4 gravity, wind;
  Air air;
  bool grips_work;  ///< Whether a closed gripper has springs or a force limit.
  bool may_sleep;

  bool resume;  ///< Go on from Control::progress instead of starting the step.
};

/// What a kernel sees.
struct Job {
  Model model;
  State state;
  Command command;  ///< With no substeps, the world sits this step out.
  int row;          ///< Its place in the arrays of a Call.
};

}  // namespace muslin
