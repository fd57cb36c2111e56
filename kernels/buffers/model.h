// The model: what is constant while a world keeps its cloths and shapes.
#pragma once

#include <cstdint>

#include "kernels/buffers/records.h"

namespace muslin {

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
  bool limits_strain;  ///< Some fabric does.
  int vertex_count;    ///< Each colour is padded to whole blocks.
  int node_count;      ///< Padded to whole blocks.
  int hinge_count;     ///< Padded to whole blocks.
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

}  // namespace muslin
