#include "src/garments/landmarks.h"

#include <numbers>
#include <queue>

#include "src/garments/shoulders.h"

namespace muslin::garments {
namespace {

using std::numbers::pi;
using Vertices = std::vector<uint32_t>;

/// A loop shorter than this fraction of the longest is a hole in the mesh.
constexpr double kMinOpening = 0.05;
/// An armhole leans inwards: the width between the shoulders is about this fraction of that under the arms.
constexpr double kShoulderFraction = 0.85;

/// A shirt along Z, with its front towards -Y and its neckline around X = 0.
struct Shirt {
  Mesh mesh;
  Loop neck, hem, left_cuff, right_cuff;

  [[nodiscard]] Vector3 at(uint32_t vertex) const { return mesh.positions[vertex]; }

  template <class Cost>
  [[nodiscard]] uint32_t argmin(const Vertices& vertices, const Cost& cost) const {
    return std::ranges::min(vertices, {}, [&](uint32_t vertex) { return cost(at(vertex)); });
  }

  /// Where a loop crosses X = 0 in front (`side` -1) or behind (+1).
  [[nodiscard]] uint32_t middle(const Loop& loop, double side) const {
    const double y = centre(mesh.positions, loop).y();
    return argmin(loop,
                  [&](const Vector3& p) { return (p.y() - y) * side > 0 ? std::abs(p.x()) : kInfinity; });
  }
};

std::vector<Loop> find_wide_openings(const Mesh& mesh) {
  std::vector<Loop> openings = find_openings(mesh);
  const double longest = openings.empty() ? 0 : perimeter(mesh.positions, openings[0]);
  std::erase_if(openings,
                [&](const Loop& loop) { return perimeter(mesh.positions, loop) < kMinOpening * longest; });
  return openings;
}

std::optional<Shirt> recognise_shirt(const Mesh& upright, std::vector<Loop> openings) {
  const std::optional<Shoulders> shoulders = find_shoulders(upright, openings);
  if (!shoulders) return std::nullopt;
  Shirt shirt;
  Mesh& mesh = shirt.mesh = rotated(upright, shoulders->rotation);
  for (Vector3& position : mesh.positions) position.x() -= shoulders->neck.center().x();
  shirt.neck = openings[shoulders->neckline];
  openings.erase(openings.begin() + static_cast<ptrdiff_t>(shoulders->neckline));
  if (shirt.at(shirt.middle(shirt.neck, -1)).z() > shirt.at(shirt.middle(shirt.neck, 1)).z()) {
    mesh = rotated(std::move(mesh), rotation_about({0, 0, 1}, pi));
  }
  std::ranges::sort(openings, {}, [&](const Loop& loop) { return centre(mesh.positions, loop).x(); });
  const double half_neck = shoulders->neck.sizes().x() / 2;
  if (centre(mesh.positions, openings[0]).x() > -half_neck ||
      std::abs(centre(mesh.positions, openings[1]).x()) > half_neck ||
      centre(mesh.positions, openings[2]).x() < half_neck) {
    return std::nullopt;
  }
  shirt.right_cuff = openings[0];
  shirt.hem = openings[1];
  shirt.left_cuff = openings[2];
  return shirt;
}

/// The shortest path along edges between two sets of vertices, by Dijkstra's method. They must be connected.
Vertices shortest_path(const Mesh& mesh, const Vertices& starts, const Vertices& ends) {
  std::vector<Vertices> neighbours(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t vertex : triangle) {
      neighbours[vertex].insert(neighbours[vertex].end(), triangle.begin(), triangle.end());
    }
  }
  std::vector<double> distance(neighbours.size(), kInfinity);
  Vertices previous(neighbours.size());
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const uint32_t vertex : starts) queue.emplace(distance[vertex] = 0, vertex);
  while (!queue.empty()) {
    const auto [so_far, vertex] = queue.top();
    queue.pop();
    if (so_far > distance[vertex]) continue;
    for (const uint32_t next : neighbours[vertex]) {
      const double further = so_far + (mesh.positions[next] - mesh.positions[vertex]).norm();
      if (further >= distance[next]) continue;
      previous[next] = vertex;
      queue.emplace(distance[next] = further, next);
    }
  }
  Vertices path{std::ranges::min(ends, {}, [&](uint32_t vertex) { return distance[vertex]; })};
  while (distance[path.back()] > 0) path.push_back(previous[path.back()]);
  return path;
}

/// The path from the cuff to the hem has its corner at the underarm.
uint32_t find_underarm(const Shirt& shirt, const Loop& cuff) {
  const Vertices path = shortest_path(shirt.mesh, cuff, shirt.hem);
  const Vector3 first = shirt.at(path.front());
  const Vector3 chord = shirt.at(path.back()) - first;
  return shirt.argmin(path, [&](const Vector3& p) { return -std::abs((p - first).cross(chord).y()); });
}

/// `side` is +1 for the wearer's left. Returns the underarm's height.
double add_side(const Shirt& shirt, double side, std::vector<NamedVertex>& landmarks) {
  const Loop& cuff = side > 0 ? shirt.left_cuff : shirt.right_cuff;
  const auto outermost = [&](const Vector3& p) { return -side * p.x(); };
  const auto outermost_above = [&](const Vector3& p) { return -side * p.x() - p.z(); };
  const uint32_t underarm = find_underarm(shirt, cuff);
  const Vertices ridge = shortest_path(shirt.mesh, {shirt.argmin(shirt.neck, outermost_above)},
                                       {shirt.argmin(cuff, outermost_above)});
  const double armhole = kShoulderFraction * shirt.at(underarm).x();
  landmarks.push_back(
      {side > 0 ? "cuff_left" : "cuff_right", shirt.argmin(cuff, [](const Vector3& p) { return p.y(); })});
  landmarks.push_back({side > 0 ? "shoulder_left" : "shoulder_right",
                       shirt.argmin(ridge, [&](const Vector3& p) { return std::abs(p.x() - armhole); })});
  landmarks.push_back({side > 0 ? "underarm_left" : "underarm_right", underarm});
  landmarks.push_back({side > 0 ? "hem_left" : "hem_right", shirt.argmin(shirt.hem, outermost)});
  return shirt.at(underarm).z();
}

std::vector<NamedVertex> name_landmarks(const Shirt& shirt) {
  std::vector<NamedVertex> landmarks;
  const double left_height = add_side(shirt, 1, landmarks);
  const double height = (left_height + add_side(shirt, -1, landmarks)) / 2;
  const uint32_t hem = shirt.middle(shirt.hem, -1);
  const uint32_t neck = shirt.middle(shirt.neck, -1);
  landmarks.push_back({"hem_center", hem});
  landmarks.push_back({"hem_center_back", shirt.middle(shirt.hem, 1)});
  landmarks.push_back({"neck_front", neck});
  landmarks.push_back({"neck_back", shirt.middle(shirt.neck, 1)});
  const double y =
      (centre(shirt.mesh.positions, shirt.neck).y() + centre(shirt.mesh.positions, shirt.hem).y()) / 2;
  Vertices used;
  for (const Triangle& triangle : shirt.mesh.triangles)
    used.insert(used.end(), triangle.begin(), triangle.end());
  landmarks.push_back({"chest", shirt.argmin(used, [&](const Vector3& p) {
                         return p.y() < y ? std::hypot(p.x(), p.z() - height) : kInfinity;
                       })});
  return landmarks;
}

}  // namespace

std::vector<NamedVertex> find_shirt_landmarks(const Mesh& mesh) {
  const std::vector<Loop> openings = find_wide_openings(mesh);
  if (openings.size() != 4 || find_pieces(mesh).count != 1) return {};
  for (const double tilt : {0.0, pi / 2, pi, -pi / 2}) {
    const Mesh upright = rotated({mesh.positions, mesh.triangles, {}}, rotation_about({1, 0, 0}, tilt));
    if (const std::optional<Shirt> shirt = recognise_shirt(upright, openings)) return name_landmarks(*shirt);
  }
  return {};
}

}  // namespace muslin::garments
