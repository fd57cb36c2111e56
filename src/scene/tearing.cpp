#include "src/scene/tearing.h"

#include <map>
#include <set>

#include "src/geometry/mesh.h"
#include "src/scene/cloth_mesh.h"

namespace muslin {
namespace {

/// A lip draws back by this fraction of its vertex's shortest edge.
constexpr double kLipShare = 0.01;
/// A crack unloads the cloth around it, so only the worst yarn breaks at a time: evenly stretched cloth
/// would else shatter. Yarns at this multiple of their breaking strain do not wait their turn.
constexpr double kOverloadThatCannotWait = 2;
/// A vertex on a boundary counts as this much more strained, so that cracks run on rather than start anew.
constexpr double kBoundaryWeight = 1.5;

/// The triangles around a vertex.
using Ring = std::vector<uint32_t>;

std::vector<Ring> rings_of(const std::vector<Triangle>& triangles, size_t vertex_count) {
  std::vector<Ring> rings(vertex_count);
  for (uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
    for (const uint32_t vertex : triangles[triangle]) rings[vertex].push_back(triangle);
  }
  return rings;
}

/// For each neighbour of the vertex, the third corners of the triangles on the edge to it.
std::map<uint32_t, std::vector<uint32_t>> edges_of(const std::vector<Triangle>& triangles, const Ring& ring,
                                                   uint32_t vertex) {
  std::map<uint32_t, std::vector<uint32_t>> edges;
  for (const uint32_t triangle : ring) {
    const Triangle& corners = triangles[triangle];
    const auto at = static_cast<size_t>(std::ranges::find(corners, vertex) - corners.begin());
    edges[corners[(at + 1) % 3]].push_back(corners[(at + 2) % 3]);
    edges[corners[(at + 2) % 3]].push_back(corners[(at + 1) % 3]);
  }
  return edges;
}

/// The shift that moves both of a vertex's boundary edges into its own cloth.
Vector3 lip_shift(const std::vector<Triangle>& triangles, const Ring& ring, uint32_t vertex,
                  std::span<const Vector3> points) {
  Vector3 inwards = Vector3::Zero();
  double shortest = kLargestValue;
  for (const auto& [neighbour, tips] : edges_of(triangles, ring, vertex)) {
    const Vector3 edge = points[neighbour] - points[vertex];
    shortest = std::min(shortest, edge.norm());
    if (tips.size() == 1) inwards += edge.cross(points[tips[0]] - points[vertex]).cross(edge).normalized();
  }
  return inwards.normalized() * (kLipShare * shortest);
}

class Splitter {
 public:
  Splitter(const Cloth& cloth, std::span<const Vector3> positions)
      : cloth_(cloth),
        mesh_(*cloth.rest),
        points_(positions.begin(), positions.end()),
        rings_(rings_of(mesh_.triangles, points_.size())) {}

  /// Breaks the yarn if a corner of its triangle can be split across it.
  bool break_yarn(uint32_t triangle, int direction) {
    const Triangle corners = mesh_.triangles[triangle];
    if (std::ranges::any_of(corners, [&](uint32_t vertex) { return relieved_.contains(vertex); }))
      return false;
    const Vector3 along = yarn_of(cloth_, points_, triangle, direction);
    std::optional<uint32_t> chosen;
    double most = 0;
    for (const uint32_t vertex : corners) {
      const auto ahead = std::ranges::count_if(
          rings_[vertex], [&](uint32_t other) { return is_ahead(other, vertex, along); });
      if (ahead == 0 || ahead == std::ssize(rings_[vertex])) continue;
      const double pull = pull_at(vertex, along.normalized());
      if (chosen && pull <= most) continue;
      chosen = vertex;
      most = pull;
    }
    if (!chosen) return false;

    const auto edges = edges_of(mesh_.triangles, rings_[*chosen], *chosen);
    split(*chosen, along);
    // Where the crack has reached a boundary, the two sides would still hang together by one vertex.
    for (const auto& [neighbour, tips] : edges) {
      split(neighbour, Vector3::Zero());
      relieved_.insert(neighbour);
    }
    return true;
  }

  Tear finish(std::span<const double> room) && {
    Tear tear = {mesh_.rest_shape(cloth_.fabrics.size()), std::move(sources_), {}};
    for (const uint32_t vertex : lips_) {
      const Vector3 shift = lip_shift(mesh_.triangles, rings_[vertex], vertex, points_);
      const double most = room[vertex < room.size() ? vertex : tear.sources[vertex - room.size()]];
      tear.nudges.push_back({vertex, shift.norm() > most ? Vector3(shift.normalized() * most) : shift});
    }
    return tear;
  }

  /// A unit length of the triangle's weft (0) or warp (1), as it is now.
  static Vector3 yarn_of(const Cloth& cloth, std::span<const Vector3> points, uint32_t triangle,
                         int direction) {
    const RestTriangle& rest = cloth.rest->triangles[triangle];
    const auto edge = [&](int corner) -> Vector3 {
      return points[rest.vertices[corner]] - points[rest.vertices[0]];
    };
    return edge(1) * rest.gradient(1)[direction] + edge(2) * rest.gradient(2)[direction];
  }

 private:
  [[nodiscard]] bool is_ahead(uint32_t triangle, uint32_t vertex, const Vector3& along) const {
    const auto [a, b, c] = mesh_.triangles[triangle];
    return (points_[a] + points_[b] + points_[c] - 3 * points_[vertex]).dot(along) > 0;
  }

  /// The mean strain, in this direction, of the yarns around a vertex.
  [[nodiscard]] double pull_at(uint32_t vertex, const Vector3& along) const {
    double sum = 0;
    for (const uint32_t triangle : rings_[vertex]) {
      for (const int direction : {0, 1}) {
        const Vector3 yarn = yarn_of(cloth_, points_, triangle, direction);
        sum += std::max(yarn.norm() - 1, 0.0) * std::abs(yarn.normalized().dot(along));
      }
    }
    const bool on_boundary = edges_of(mesh_.triangles, rings_[vertex], vertex).size() > rings_[vertex].size();
    return sum / static_cast<double>(rings_[vertex].size()) * (on_boundary ? kBoundaryWeight : 1);
  }

  /// Takes from `rest` the triangles that its first is joined to by edges at the vertex, on one side of the
  /// cut.
  Ring take_piece(Ring& rest, uint32_t vertex, const Vector3& along) const {
    Ring piece = {rest.front()};
    rest.erase(rest.begin());
    for (size_t next = 0; next < piece.size(); ++next) {
      const uint32_t reached = piece[next];
      std::erase_if(rest, [&](uint32_t other) {
        const bool joined = is_ahead(other, vertex, along) == is_ahead(reached, vertex, along) &&
                            std::ranges::count_if(mesh_.triangles[other], [&](uint32_t corner) {
                              return std::ranges::count(mesh_.triangles[reached], corner) > 0;
                            }) > 1;
        if (joined) piece.push_back(other);
        return joined;
      });
    }
    return piece;
  }

  /// Gives each piece of the vertex's ring but the first a vertex of its own.
  void split(uint32_t vertex, const Vector3& along) {
    Ring rest = rings_[vertex];
    rings_[vertex] = take_piece(rest, vertex, along);
    while (!rest.empty()) {
      const auto twin = static_cast<uint32_t>(points_.size());
      const size_t old_count = cloth_.motion.size();
      sources_.push_back(vertex < old_count ? vertex : sources_[vertex - old_count]);
      points_.push_back(points_[vertex]);
      mesh_.positions.push_back(mesh_.positions[vertex]);
      mesh_.parents.push_back(mesh_.parents[vertex]);
      rings_.push_back(take_piece(rest, vertex, along));
      for (const uint32_t triangle : rings_.back())
        *std::ranges::find(mesh_.triangles[triangle], vertex) = twin;
      lips_.insert({vertex, twin});
      relieved_.insert({vertex, twin});
    }
  }

  const Cloth& cloth_;
  ClothMesh mesh_;
  std::vector<Vector3> points_;
  std::vector<Ring> rings_;
  std::vector<uint32_t> sources_;
  std::set<uint32_t> lips_;
  std::set<uint32_t> relieved_;  ///< By a split beside them.
};

struct StrainedYarn {
  double overload;  ///< Its strain over the breaking strain.
  uint32_t triangle;
  int direction;
};

}  // namespace

std::optional<Tear> find_tear(const Cloth& cloth, bool is_membrane, std::span<const Vector3> positions,
                              std::span<const double> room) {
  std::vector<StrainedYarn> yarns;
  for (uint32_t triangle = 0; triangle < cloth.rest->triangles.size(); ++triangle) {
    const double breaking = cloth.breaking_strain(cloth.rest->triangles[triangle], is_membrane);
    for (int direction = 0; breaking > 0 && direction < 2; ++direction) {
      const double strain = Splitter::yarn_of(cloth, positions, triangle, direction).norm() - 1;
      if (strain > breaking) yarns.push_back({strain / breaking, triangle, direction});
    }
  }
  if (yarns.empty()) return std::nullopt;
  std::stable_sort(yarns.begin(), yarns.end(),
                   [](const StrainedYarn& a, const StrainedYarn& b) { return a.overload > b.overload; });
  Splitter splitter(cloth, positions);
  bool torn = false;
  for (const StrainedYarn& yarn : yarns) {
    if (torn && yarn.overload < kOverloadThatCannotWait) break;
    torn |= splitter.break_yarn(yarn.triangle, yarn.direction);
  }
  if (!torn) return std::nullopt;
  return std::move(splitter).finish(room);
}

std::vector<Vector3> parted_rest_points(const RestShape& rest) {
  std::set<uint32_t> lips;
  for (uint32_t vertex = 0; vertex < rest.parents.size(); ++vertex) {
    if (rest.parents[vertex] != vertex) lips.insert({vertex, rest.parents[vertex]});
  }
  std::vector<Vector3> points = rest.points;
  if (lips.empty()) return points;
  const std::vector<Triangle> triangles = ClothMesh(rest).triangles;
  const std::vector<Ring> rings = rings_of(triangles, points.size());
  for (const uint32_t vertex : lips)
    points[vertex] += lip_shift(triangles, rings[vertex], vertex, rest.points);
  return points;
}

}  // namespace muslin
