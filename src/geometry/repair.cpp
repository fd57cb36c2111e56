#include "src/geometry/repair.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "src/geometry/ear_clipping.h"
#include "src/geometry/topology.h"

namespace muslin {
namespace {

/// The solver refuses a triangle that is no higher than this [m].
constexpr double kMinHeight = 1e-7;

struct TriangleHash {
  size_t operator()(const Triangle& triangle) const noexcept {
    uint64_t hash = 0;
    for (const uint32_t vertex : triangle) hash = (hash + vertex) * 0x9e3779b97f4a7c15U;
    return hash;
  }
};

class Triangulator {
 public:
  Triangulator(PolygonMesh& polygons, double unit) : polygons_(polygons), min_height_(kMinHeight / unit) {
    mesh_.positions = std::move(polygons.positions);
    seen_triangles_.reserve(polygons.corners.size() / 3);
  }

  RepairedMesh run() && {
    polygons_.for_each_face(
        [&](const PolygonFace& face, std::span<const FaceCorner> corners) { add(face, corners); });
    if (without_uv_.count > 0) mesh_.uv.clear();
    close_slits();
    return {std::move(mesh_), groups(), repeated_, collapsed_, slits_closed_, without_uv_};
  }

 private:
  /// A collapsed triangle that joined its longest side to the vertex in the middle of it.
  struct Slit {
    uint32_t middle;
    size_t origin;
  };

  static Triangle sorted(Triangle triangle) {
    std::ranges::sort(triangle);
    return triangle;
  }

  void add(const PolygonFace& face, std::span<const FaceCorner> written) {
    // Some exporters write a triangle as a quad that repeats a corner.
    const auto same = [](const FaceCorner& a, const FaceCorner& b) { return a.vertex == b.vertex; };
    std::vector<FaceCorner> corners(written.begin(), written.end());
    corners.erase(std::unique(corners.begin(), corners.end(), same), corners.end());
    if (!corners.empty() && same(corners.front(), corners.back())) corners.pop_back();
    if (corners.size() < 3) {
      collapsed_.add(face.origin);
      return;
    }
    // Two copies of a polygon could be split along different diagonals, so compare them whole.
    if (corners.size() > 3 && !is_new_polygon(corners)) {
      repeated_.add(face.origin);
      return;
    }
    std::vector<Vector3> outline;
    outline.reserve(corners.size());
    for (const FaceCorner& corner : corners) outline.push_back(mesh_.positions[corner.vertex]);
    const size_t count_before = mesh_.triangles.size();
    const bool has_uv = std::ranges::all_of(corners, [&](const FaceCorner& c) {
      return in_range(c.uv, polygons_.uv.size()) && is_coordinate(polygons_.uv[c.uv]);
    });
    for (const auto& [a, b, c] : triangulate_polygon(outline)) {
      if (!add_triangle(face, {corners[a].vertex, corners[b].vertex, corners[c].vertex})) continue;
      if (has_uv) mesh_.uv.push_back({uv_of(corners[a]), uv_of(corners[b]), uv_of(corners[c])});
    }
    if (!has_uv && mesh_.triangles.size() > count_before) without_uv_.add(face.origin);
  }

  [[nodiscard]] Vector3 uv_of(const FaceCorner& corner) const { return polygons_.uv[corner.uv]; }

  bool is_new_polygon(std::span<const FaceCorner> corners) {
    std::vector<int64_t> vertices;
    vertices.reserve(corners.size());
    for (const FaceCorner& corner : corners) vertices.push_back(corner.vertex);
    std::ranges::sort(vertices);
    return seen_polygons_.insert(std::move(vertices)).second;
  }

  bool add_triangle(const PolygonFace& face, const std::array<int64_t, 3>& vertices) {
    const Triangle triangle{static_cast<uint32_t>(vertices[0]), static_cast<uint32_t>(vertices[1]),
                            static_cast<uint32_t>(vertices[2])};
    if (is_collapsed(mesh_.corners(triangle), min_height_)) {
      collapsed_.add(face.origin);
      note_slit(triangle, face.origin);
      return false;
    }
    if (!seen_triangles_.insert(sorted(triangle)).second) {
      repeated_.add(face.origin);
      return false;
    }
    mesh_.triangles.push_back(triangle);
    grouping_of_.push_back(face.grouping);
    return true;
  }

  void note_slit(Triangle triangle, size_t origin) {
    const auto [a, b, c] = mesh_.corners(triangle);
    const std::array opposite{(c - b).norm(), (a - c).norm(), (b - a).norm()};
    std::rotate(triangle.begin(), triangle.begin() + (std::ranges::max_element(opposite) - opposite.begin()),
                triangle.end());
    slits_.try_emplace(edge_key(triangle[1], triangle[2]), Slit{triangle[0], origin});
  }

  /// Splits each triangle that lies along a slit at the slit's middle, if other triangles end there.
  void close_slits() {
    if (slits_.empty()) return;
    const std::vector<bool> used = mesh_.used_vertices();
    for (size_t t = 0; t < mesh_.triangles.size(); ++t) {
      for (size_t side = 0; side < 3;) {
        auto slit = slits_.extract(edge_key(mesh_.triangles[t][side], mesh_.triangles[t][(side + 1) % 3]));
        const bool is_split = slit && used[slit.mapped().middle] && split(t, side, slit.mapped().middle);
        if (is_split) slits_closed_.add(slit.mapped().origin);
        side = is_split ? 0 : side + 1;
      }
    }
  }

  bool split(size_t t, size_t from, uint32_t middle) {
    const size_t to = (from + 1) % 3;
    const Corners whole = mesh_.corners(mesh_.triangles[t]);
    std::array halves{mesh_.triangles[t], mesh_.triangles[t]};
    halves[0][to] = halves[1][from] = middle;
    for (const Triangle& half : halves) {
      if (is_collapsed(mesh_.corners(half), min_height_) || seen_triangles_.contains(sorted(half)))
        return false;
    }
    for (const Triangle& half : halves) seen_triangles_.insert(sorted(half));
    mesh_.triangles[t] = halves[0];
    mesh_.triangles.push_back(halves[1]);
    grouping_of_.push_back(grouping_of_[t]);
    if (mesh_.uv.empty()) return true;
    const double fraction = (mesh_.positions[middle] - whole[from]).norm() / (whole[to] - whole[from]).norm();
    mesh_.uv.push_back(mesh_.uv[t]);
    mesh_.uv[t][to] = mesh_.uv.back()[from] = mesh_.uv[t][from] * (1 - fraction) + mesh_.uv[t][to] * fraction;
    return true;
  }

  [[nodiscard]] TriangleGroups groups() const {
    std::vector<std::vector<uint32_t>> members(polygons_.groupings.numbers.size());
    for (uint32_t t = 0; t < grouping_of_.size(); ++t) {
      for (const uint32_t group : polygons_.groupings.sets[grouping_of_[t]]) {
        if (members[group].empty() || members[group].back() != t) members[group].push_back(t);
      }
    }
    TriangleGroups named;
    for (const auto& [name, group] : polygons_.groupings.numbers) {
      if (!members[group].empty()) named[name] = std::move(members[group]);
    }
    return named;
  }

  const PolygonMesh& polygons_;
  double min_height_;
  Mesh mesh_;
  std::vector<uint32_t> grouping_of_;
  std::unordered_set<Triangle, TriangleHash> seen_triangles_;
  std::set<std::vector<int64_t>> seen_polygons_;
  std::map<uint64_t, Slit> slits_;  ///< By their longest sides.
  FaultCount repeated_, collapsed_, slits_closed_, without_uv_;
};

}  // namespace

RepairedMesh repair(PolygonMesh& polygons, double unit) { return Triangulator(polygons, unit).run(); }

}  // namespace muslin
