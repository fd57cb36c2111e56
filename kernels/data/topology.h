// What is constant while a world keeps its meshes and shapes, whatever its fabrics are.
#pragma once

#include "kernels/math/records.h"

namespace muslin {

/// One neighbour for each of a block's vertices, and the triangle that it closes with the neighbour of the
/// row before. Walking the rows walks each vertex's one-ring, so that a neighbour is read once.
struct alignas(64) RingRow {
  int neighbour[kBlock];
  float area[kBlock];  ///< In the pattern [m^2]; 0 where the row closes no triangle.
  /// The weft (u) and warp (v) directions are these multiples of the edges to the two neighbours [1/m].
  float u_previous[kBlock], u_current[kBlock], v_previous[kBlock], v_current[kBlock];
};

/// The same for triangles by themselves, as seen from node 0.
struct alignas(64) TriangleBlock {
  int node[3][kBlock];
  int fabric[kBlock];
  float area[kBlock];
  float u_first[kBlock], u_second[kBlock], v_first[kBlock], v_second[kBlock];
};

/// Two triangles that share the edge from node 0 to node 1.
struct alignas(64) HingeBlock {
  int node[4][kBlock];
  float rest_angle[kBlock];
  float min_normal_squared[kBlock];  ///< Bounds the forces of a crushed triangle [m^4].
};

/// One index for each of a block's vertices.
struct alignas(64) IndexRow {
  int index[kBlock];
};

struct alignas(64) ValueRow {
  float value[kBlock];
};

/// A list for each vertex, as rows for each block of them.
template <class Row>
struct RowTable {
  const int* start;  ///< The first row of each block, and the end. Null if there are no rows at all.
  const Row* rows;

  [[nodiscard]] MUSLIN_FN int begin(int vertex) const { return start[vertex / kBlock]; }
  [[nodiscard]] MUSLIN_FN int end(int vertex) const { return start[vertex / kBlock + 1]; }
};

/// A point, an edge or a triangle. Points and edges repeat their last node.
struct alignas(16) Primitive {
  int node[3];
  float depth;     ///< How far a solid reaches behind this face [m]; 0 for a surface with two sides.
  int key[3];      ///< Primitives that share a key are neighbours and never touch. Stitched nodes share one.
  int owner;       ///< Its shape or cloth. Bodies are numbered first, then shapes, then cloths.
  float fineness;  ///< The root of the number of points in a square metre around it [1/m]; 0 on a plane.
  int index;       ///< Among its owner's primitives of this set.
  int unused[2];
};

enum PrimitiveSet : int {
  kClothPoints,
  kClothEdges,
  kClothTriangles,
  kBodyPoints,
  kBodyEdges,
  kBodyTriangles,
  kPlanes,
  // For contact between bodies. A round shape's core is its centre or its axis, as a triangle of no area. The
  // last three are those of bodies with mass once more, with cores among the faces.
  kCores,
  kFreePoints,
  kFreeEdges,
  kFreeFaces,
  kPrimitiveSetCount
};

inline constexpr int kMaxBvhLevels = 7;

/// A bounding volume hierarchy: a set of primitives in the order of the leaves of a complete kBlock-ary tree.
struct WideBvh {
  const Primitive* primitives;
  int count;
  int levels;                          ///< Level 0 holds the primitives' own boxes; the last is the root.
  int level_start[kMaxBvhLevels + 1];  ///< Indices into BroadPhaseWorkspace::boxes.
  int first_reach;                     ///< Index into Materials::reach.
};

enum PairKind : int { kPointTriangle, kEdgeEdge, kPointPlane };

/// One part of the broad phase: every primitive of `queries` looks for its partners in `targets`.
struct PairSearch {
  PrimitiveSet queries, targets;
  PairKind kind;
  int first_query;  ///< Where its queries start among those of all searches.
};

inline constexpr int kMaxPairSearches = 11;
inline constexpr int kMaxPads = 32;

struct Topology {
  int vertex_count;    ///< Each colour is padded to whole blocks.
  int node_count;      ///< Padded to whole blocks.
  int hinge_count;     ///< Padded to whole blocks.
  int triangle_count;  ///< Padded to whole blocks, by at least one that has no area.
  int colour_count;
  int box_count;
  int body_count;    ///< Of which 0 is the world itself.
  int wrench_count;  ///< Bodies and shapes.
  int owner_count;
  int rigid_body_count;
  int grip_count;
  bool has_large_bodies;  ///< Whether any may be far: see collision/far_bodies.h.
  int search_count;
  int query_count;
  int first_query_with_body;  ///< Those from here on are for pairs with a body,
  int first_body_query;       ///< and from here on for pairs of two.
  const int* colour_start;    ///< The first vertex of each colour, and the end.
  RowTable<RingRow> rings;
  const IndexRow* ring_fabrics;    ///< For each ring row. The fabrics of all cloths are numbered in order.
  const IndexRow* ring_triangles;  ///< For each ring row: its triangle's slot, or else the last.
  const IndexRow* ring_corners;    ///< For each ring row: an index into LinearSystem::corner_forces.
  const TriangleBlock* triangles;
  const int* fabric_of;  ///< For each vertex: the first fabric of its cloth.
  const HingeBlock* hinges;
  RowTable<IndexRow> vertex_hinges;  ///< Indices into ElementWorkspace::hinge_forces.
  const Float3* rest_position;       ///< For each vertex, like the next.
  const Float3* rest_normal;
  /// For each node of a shape, if bodies collide: the way to its core in its body's frame, and how deep that
  /// lies under the faces. See assembly/body_contact.h.
  const Vec4<float>* insets;
  const uint8_t* ignored;    ///< By owner and owner; null if nothing is.
  const uint32_t* pads;      ///< For each owner: a bit for each gripper whose pad it is. Null without pads.
  const int* rigid_body_of;  ///< For each body: an index into State::rigid_bodies, or -1.
  WideBvh bvhs[kPrimitiveSetCount];
  PairSearch searches[kMaxPairSearches];

  // For handing results to the caller.
  double origin[3];
  const int* shape_start;  ///< For each body, its first shape as an owner; and the end.
  int given_count;         ///< The caller's vertices, of all cloths.
  /// The node of each. One that no triangle uses has -1 - its place in `idle_points`.
  const int* given_nodes;
  const Float3* idle_points;  ///< In the world's coordinates.
};

}  // namespace muslin
