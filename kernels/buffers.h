// The data that the host lays out and the kernels work on: plain views of backend memory.
//
// A *node* is a point that moves: a cloth vertex, or a point that a body carries. Cloth vertices come
// first, grouped by colour. Per-element data is stored as structures of arrays in blocks of kBlock,
// whatever a backend's lane width, so that all backends add the same terms in the same order. What is
// read by index instead is stored as 16-byte records. Positions are relative to the world's origin.
#pragma once

#include <cstdint>

namespace muslin {

inline constexpr int kBlock = 16;

struct alignas(16) Float4 {
  float x, y, z, w;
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

/// For each of a block's vertices, one index into State::hinge_forces.
struct alignas(64) HingeRow {
  int force[kBlock];
};

/// A point, an edge or a triangle. Points and edges repeat their last node.
struct alignas(16) Feature {
  int node[3];
  float depth;  ///< How far a solid reaches behind this face [m]; 0 for a surface with two sides.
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

struct Model {
  int vertex_count;  ///< Each colour is padded to whole blocks.
  int node_count;    ///< Padded to whole blocks.
  int hinge_count;   ///< Padded to whole blocks.
  int colour_count;
  int body_count;  ///< Body 0 is the world itself.
  int search_count;
  int query_count;
  const int* colour_start;  ///< First vertex of each colour, and the end.
  const int* fan_start;     ///< First row of each block of vertices, and the end.
  const FanRow* fans;
  const HingeBlock* hinges;
  const int* hinge_row_start;
  const HingeRow* hinge_rows;
  const int* fabric_of;         ///< For each vertex.
  const Float4* rest_position;  ///< For each vertex; w tells the cloths apart.
  const Float4* rest_normal;
  Tree trees[kFeatureSetCount];
  Search searches[kMaxSearches];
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

/// A body's path through one step.
struct BodyMotion {
  Float4 start, travel;
  Float4 orientation;  ///< At the start; w is the scalar part.
  Float4 turn;         ///< A world axis, and half the angle in w.
};

/// Force, then torque, as means over a step. In fixed point, sums do not depend on their order.
struct BodyLoad {
  long long value[6];
};
inline constexpr double kLoadUnit = 1.0 / 4294967296.0;

/// All that acts on a vertex besides the membrane: its force at displacement u is `force - stiffness u`.
struct alignas(64) VertexBlock {
  float force[3][kBlock];
  float stiffness[6][kBlock];
};

struct alignas(64) BoxBlock {
  float low[3][kBlock], high[3][kBlock];
};

/// Pairs of features that could touch before the next search. A point comes before its triangle. Node 0
/// is on the pair's first side and node 3 on its second; normals point from the second to the first.
struct alignas(64) PairBlock {
  int node[4][kBlock];
  int partner[kBlock];  ///< The target's place in its tree.
  int body[kBlock];     ///< 0 for cloth on cloth.
  float kind[kBlock];
  float depth[kBlock];
  float radius[kBlock];      ///< The part of the features' distance that is solid body [m].
  float separation[kBlock];  ///< The gap at which they start to push [m].
  float friction[kBlock];
  float stiffness[kBlock];

  // Of the current substep. All but the first three are set only in blocks with an active pair.
  float clearance[kBlock];         ///< Gap between two planes that keep the sides apart [m].
  float normal_stiffness[kBlock];  ///< [1/s^2]; 0 unless the pair is active.
  Float4 normal[kBlock];           ///< w is the gap.
  Float4 weights[kBlock];          ///< Closest points: positive on the first side, negative on the second.
  Float4 force[kBlock];            ///< On the first side [N]; w is the tangential stiffness [1/s^2].
  Float4 arm[kBlock];              ///< From the body's origin; w is the share of `stiffness` in use.

  Float4 memory[kBlock];  ///< Friction, and the normal force in w, of the substep before, per unit mass.
  float stop[kBlock];     ///< The stop's part of that normal force.
  float load[6][kBlock];  ///< Not yet added to the body's load.
};

/// What the next search hands on from a pair.
struct KeptPair {
  Float4 memory;
  float stop;
  int partner;
};

enum Stage : int { kMotion, kSearch, kBending, kContact, kAssembly, kSweeps, kSeparation, kStageCount };

enum class Outcome : int { kDone, kPairsFull, kBlownUp };

/// Where the step program stands. It stops early when it needs the host, and can go on from there.
struct Progress {
  Outcome outcome;
  int substep;  ///< Substeps finished in this step.
  int round;    ///< Of the separation stage; kBeforeSolve if the substep has not reached it.
  int pair_count;
  int pairs_needed;
  int list_valid;
  float horizon;  ///< The time for which the last search looked ahead [s].
  float age;      ///< The time since that search [s].
  uint32_t tick;  ///< Counts the phases that can raise a signal.
  int searches;   ///< In this step.
  int squeezed;   ///< One more than the first substep of this step that left a body in cloth, or 0.
};
inline constexpr int kBeforeSolve = -1;

enum Signal : int { kStrayed, kBlownUp, kTooClose, kSqueezed, kSignalCount };

struct Control {
  Progress progress;
  uint32_t signals[2][kSignalCount];  ///< The tick that last raised each, for even and odd ticks.
  uint32_t fastest;                   ///< Bits of the greatest squared (move / leeway) during a search.
  long long stage_nanoseconds[kStageCount];
};

struct State {
  // For each node.
  Float4* position;  ///< At the start of the substep; w is 1 / mass, and 0 on a body.
  Float4* move;      ///< Displacement in this substep: the unknown.
  Float4* guess;     ///< Its first guess; w is the mass.
  Float4* velocity;
  Float4* acceleration;  ///< w is the share of it that the next first guess may repeat.
  Float4* remainder;     ///< What rounding has left out of `position`.
  const Anchor* anchors;
  const float* mobility;  ///< 1 for a free vertex, else 0.
  const Surface* surfaces;

  // What follows from the fabrics.
  const Float4* fabric_moduli;  ///< Weft, warp, coupling and shear [N/m].
  const Float4* fabric_rates;   ///< x is the damping time [s].
  /// For each vertex: its mass [kg], and its membrane's and hinges' stiffness over that mass [1/s^2].
  const Float4* vertex_material;
  const float* hinge_stiffness;  ///< [N m]
  const float* hinge_damping;    ///< [s]

  Float4* hinge_forces;  ///< Four runs of hinge_count, one for each node of a hinge, then a zero.
  VertexBlock* vertex_terms;

  const BodyMotion* motions;
  BodyLoad* loads;

  // The contact search.
  BoxBlock* boxes;
  Float4* searched_at;  ///< For each node: where it was, with its leeway in w,
  Float4* travel;       ///< and how far the search assumed that it would go.
  int* query_start;     ///< First pair of each query, and the end.
  int* kept_start;      ///< The same, of the last complete search.
  KeptPair* kept;
  PairBlock* pairs;
  int pair_capacity;
  int* incidence_start;  ///< For each vertex, and the end.
  int* incidences;       ///< 4 * pair + slot, rising for each vertex.
  int* sort_scratch;     ///< Twice as long as `incidences`.

  Control* control;
};

/// The time scales [s] that set how stiff contacts are.
struct ContactTimes {
  float substep, cushion, stop;
};

/// One step.
struct Command {
  int substeps;
  int sweeps;
  float substep;  ///< [s]
  ContactTimes contact;
  float drag;         ///< Half the air's density times the drag coefficient [kg/m^3].
  float air_damping;  ///< [1/s]
  Float4 gravity, wind;
  bool resume;  ///< Go on from Control::progress instead of starting the step.
};

/// What a kernel sees.
struct Job {
  Model model;
  State state;
  Command command;
};

}  // namespace muslin
