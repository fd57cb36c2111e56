#include "src/tearing.h"

#include <map>
#include <set>

#include "src/cloth_mesh.h"
#include "src/geometry/mesh.h"

namespace muslin {
namespace {

/// A lip draws back by this share of its vertex's shortest edge.
constexpr double kLipShare = 0.01;
/// A crack unloads the cloth around it, so only the worst thread breaks at a time: evenly stretched cloth
/// would else shatter. Threads at this multiple of their breaking strain do not wait their turn.
constexpr double kOverloadThatCannotWait = 2;
/// A vertex on a rim counts as this much more strained, so that cracks run on rather than start anew.
constexpr double kRimWeight = 1.5;

/// The triangles around a vertex.
using Fan = std::vector<uint32_t>;

std::vector<Fan> fans_of(const std::vector<Triangle>& triangles, size_t vertex_count) {
  std::vector<Fan> fans(vertex_count);
  for (uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
    for (const uint32_t vertex : triangles[triangle]) fans[vertex].push_back(triangle);
  }
  return fans;
}

/// For each neighbour of the vertex, the third corners of the triangles on the edge to it.
std::map<uint32_t, std::vector<uint32_t>> spokes_of(const std::vector<Triangle>& triangles, const Fan& fan,
                                                    uint32_t vertex) {
  std::map<uint32_t, std::vector<uint32_t>> spokes;
  for (const uint32_t triangle : fan) {
    const Triangle& corners = triangles[triangle];
    const auto at = static_cast<size_t>(std::ranges::find(corners, vertex) - corners.begin());
    spokes[corners[(at + 1) % 3]].push_back(corners[(at + 2) % 3]);
    spokes[corners[(at + 2) % 3]].push_back(corners[(at + 1) % 3]);
  }
  return spokes;
}

/// The shift that moves both of a vertex's rim edges into its own cloth.
Vector3 lip_shift(const std::vector<Triangle>& triangles, const Fan& fan, uint32_t vertex,
                  std::span<const Vector3> points) {
  Vector3 inwards = Vector3::Zero();
  double shortest = kLargestValue;
  for (const auto& [neighbour, tips] : spokes_of(triangles, fan, vertex)) {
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
        fans_(fans_of(mesh_.triangles, points_.size())) {}

  /// Breaks the thread if a corner of its triangle can be split across it.
  bool break_thread(uint32_t triangle, int direction) {
    const Triangle corners = mesh_.triangles[triangle];
    if (std::ranges::any_of(corners, [&](uint32_t vertex) { return relieved_.contains(vertex); }))
      return false;
    const Vector3 along = thread_of(cloth_, points_, triangle, direction);
    std::optional<uint32_t> chosen;
    double most = 0;
    for (const uint32_t vertex : corners) {
      const auto ahead = std::ranges::count_if(
          fans_[vertex], [&](uint32_t other) { return is_ahead(other, vertex, along); });
      if (ahead == 0 || ahead == std::ssize(fans_[vertex])) continue;
      const double pull = pull_at(vertex, along.normalized());
      if (chosen && pull <= most) continue;
      chosen = vertex;
      most = pull;
    }
    if (!chosen) return false;

    const auto spokes = spokes_of(mesh_.triangles, fans_[*chosen], *chosen);
    split(*chosen, along);
    // Where the crack has reached a rim, the two sides would still hang together by one vertex.
    for (const auto& [neighbour, tips] : spokes) {
      split(neighbour, Vector3::Zero());
      relieved_.insert(neighbour);
    }
    return true;
  }

  Tear finish(std::span<const double> room) && {
    Tear tear = {mesh_.rest_shape(cloth_.fabrics.size()), std::move(sources_), {}};
    for (const uint32_t vertex : lips_) {
      const Vector3 shift = lip_shift(mesh_.triangles, fans_[vertex], vertex, points_);
      const double most = room[vertex < room.size() ? vertex : tear.sources[vertex - room.size()]];
      tear.nudges.push_back({vertex, shift.norm() > most ? Vector3(shift.normalized() * most) : shift});
    }
    return tear;
  }

  /// A unit length of the triangle's weft (0) or warp (1), as it is now.
  static Vector3 thread_of(const Cloth& cloth, std::span<const Vector3> points, uint32_t triangle,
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

  /// The mean strain, in this direction, of the threads around a vertex.
  [[nodiscard]] double pull_at(uint32_t vertex, const Vector3& along) const {
    double sum = 0;
    for (const uint32_t triangle : fans_[vertex]) {
      for (const int direction : {0, 1}) {
        const Vector3 thread = thread_of(cloth_, points_, triangle, direction);
        sum += std::max(thread.norm() - 1, 0.0) * std::abs(thread.normalized().dot(along));
      }
    }
    const bool on_rim = spokes_of(mesh_.triangles, fans_[vertex], vertex).size() > fans_[vertex].size();
    return sum / static_cast<double>(fans_[vertex].size()) * (on_rim ? kRimWeight : 1);
  }

  /// Takes from `rest` the triangles that its first is joined to by edges at the vertex, on one side of the
  /// cut.
  Fan take_piece(Fan& rest, uint32_t vertex, const Vector3& along) const {
    Fan piece = {rest.front()};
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

  /// Gives each piece of the vertex's fan but the first a vertex of its own.
  void split(uint32_t vertex, const Vector3& along) {
    Fan rest = fans_[vertex];
    fans_[vertex] = take_piece(rest, vertex, along);
    while (!rest.empty()) {
      const auto twin = static_cast<uint32_t>(points_.size());
      const size_t old_count = cloth_.motion.size();
      sources_.push_back(vertex < old_count ? vertex : sources_[vertex - old_count]);
      points_.push_back(points_[vertex]);
      mesh_.positions.push_back(mesh_.positions[vertex]);
      mesh_.parents.push_back(mesh_.parents[vertex]);
      fans_.push_back(take_piece(rest, vertex, along));
      for (const uint32_t triangle : fans_.back())
        *std::ranges::find(mesh_.triangles[triangle], vertex) = twin;
      lips_.insert({vertex, twin});
      relieved_.insert({vertex, twin});
    }
  }

  const Cloth& cloth_;
  ClothMesh mesh_;
  std::vector<Vector3> points_;
  std::vector<Fan> fans_;
  std::vector<uint32_t> sources_;
  std::set<uint32_t> lips_;
  std::set<uint32_t> relieved_;  ///< By a split beside them.
};

struct StrainedThread {
  double overload;  ///< Its strain over the breaking strain.
  uint32_t triangle;
  int direction;
};

}  // namespace

std::optional<Tear> find_tear(const Cloth& cloth, Method method, std::span<const Vector3> positions,
                              std::span<const double> room) {
  std::vector<StrainedThread> threads;
  for (uint32_t triangle = 0; triangle < cloth.rest->triangles.size(); ++triangle) {
    const double breaking = cloth.breaking_strain(cloth.rest->triangles[triangle], method);
    for (int direction = 0; breaking > 0 && direction < 2; ++direction) {
      const double strain = Splitter::thread_of(cloth, positions, triangle, direction).norm() - 1;
      if (strain > breaking) threads.push_back({strain / breaking, triangle, direction});
    }
  }
  if (threads.empty()) return std::nullopt;
  std::stable_sort(threads.begin(), threads.end(),
                   [](const StrainedThread& a, const StrainedThread& b) { return a.overload > b.overload; });
  Splitter splitter(cloth, positions);
  bool torn = false;
  for (const StrainedThread& thread : threads) {
    if (torn && thread.overload < kOverloadThatCannotWait) break;
    torn |= splitter.break_thread(thread.triangle, thread.direction);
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
  const std::vector<Fan> fans = fans_of(triangles, points.size());
  for (const uint32_t vertex : lips)
    points[vertex] += lip_shift(triangles, fans[vertex], vertex, rest.points);
  return points;
}

}  // namespace muslin
