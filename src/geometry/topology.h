// How a mesh's triangles are connected.
#pragma once

#include <functional>

#include "src/geometry/mesh.h"

namespace muslin {

/// The same for both directions of an edge, and different for different edges.
inline uint64_t edge_key(uint32_t a, uint32_t b) { return uint64_t{std::min(a, b)} << 32 | std::max(a, b); }

/// An edge as one triangle has it: the side that starts at corner `side`, opposite the vertex `tip`.
struct HalfEdge {
  uint32_t from, to, tip;
  uint32_t triangle, side;
};

/// Visits each edge with its half-edges. Edges come in the order of their keys, and the half-edges of one in
/// the order of their triangles.
void for_each_edge(std::span<const Triangle> triangles,
                   const std::function<void(std::span<const HalfEdge>)>& visit);

/// A numbering of triangles by their connected components, which count from 0 in the order of the mesh.
struct Partition {
  std::vector<uint32_t> of_triangle;
  uint32_t count = 0;
};

/// The components that share no vertex.
Partition find_pieces(const Mesh& mesh);

/// The components that share no vertex at the same flat coordinates. There are none without those.
Partition find_islands(const Mesh& mesh);

/// A mesh's pattern as a flat mesh of the same triangles, cut open along the seams.
struct FlatPattern {
  Mesh mesh;
  std::vector<uint32_t> origins;  ///< For each of its vertices, the vertex of the sewn mesh.
};

/// The vertices of the sewn mesh come first, and each stays with the first triangle that uses it. Without a
/// pattern nothing is cut, and all positions are zero.
FlatPattern cut_along_seams(const Mesh& mesh);

/// For each triangle, whether to flip it so that it agrees with its neighbours, as far as the surface is
/// orientable. The first triangle of each component stays.
std::vector<bool> find_miswound(const Mesh& mesh);

/// Vertices in their order along a boundary loop.
using Loop = std::vector<uint32_t>;

double perimeter(std::span<const Vector3> points, const Loop& loop);

/// The centroid of the loop as a wire, however its vertices are spaced.
Vector3 centre(std::span<const Vector3> points, const Loop& loop);

/// The triangle fan from the loop's centre.
Mesh cap(std::span<const Vector3> points, const Loop& loop);

/// A mesh as a closed surface. Its triangles, and the caps of its openings, all face outwards.
struct Shell {
  /// No triangle may repeat a vertex.
  explicit Shell(Mesh mesh);

  std::vector<Triangle> triangles;
  /// The boundary loops, longest first. Loops that touch at a vertex are told apart.
  std::vector<Loop> openings;
};

inline std::vector<Loop> find_openings(const Mesh& mesh) { return Shell(mesh).openings; }

}  // namespace muslin
