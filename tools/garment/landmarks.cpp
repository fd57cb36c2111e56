#include "tools/garment/landmarks.h"

#include <numbers>
#include <queue>

#include "tools/garment/shoulders.h"

namespace muslin::tools {
namespace {

using std::numbers::pi;
using Vertices = std::vector<uint32_t>;

/// A rim shorter than this share of the longest is a hole in the mesh.
constexpr double kLeastOpening = 0.05;
/// An armhole leans inwards: the width between the shoulders is about this share of that under the arms.
constexpr double kShoulderShare = 0.85;

/// A shirt along Z, with its front towards -Y and its neckline around X = 0.
struct Shirt {
  Mesh mesh;
  Loop neck, hem, left_cuff, right_cuff;

  [[nodiscard]] Vector3 at(uint32_t vertex) const { return mesh.positions[vertex]; }

  template <class Cost>
  [[nodiscard]] uint32_t least(const Vertices& vertices, const Cost& cost) const {
    return std::ranges::min(vertices, {}, [&](uint32_t vertex) { return cost(at(vertex)); });
  }

  /// Where a rim crosses X = 0 in front (`side` -1) or behind (+1).
  [[nodiscard]] uint32_t middle(const Loop& rim, double side) const {
    const double y = centre(mesh, rim).y();
    return least(rim, [&](const Vector3& p) { return (p.y() - y) * side > 0 ? std::abs(p.x()) : kInfinity; });
  }
};

std::vector<Loop> find_wide_openings(const Mesh& mesh) {
  std::vector<Loop> openings = find_openings(mesh);
  double longest = 0;
  for (const Loop& rim : openings) longest = std::max(longest, perimeter(mesh, rim));
  std::erase_if(openings, [&](const Loop& rim) { return perimeter(mesh, rim) < kLeastOpening * longest; });
  return openings;
}

std::optional<Shirt> recognise_shirt(const Mesh& upright, std::vector<Loop> rims) {
  const std::optional<Shoulders> shoulders = find_shoulders(upright, rims);
  if (!shoulders) return std::nullopt;
  Shirt shirt;
  Mesh& mesh = shirt.mesh = turned(upright, shoulders->turn);
  for (Vector3& position : mesh.positions) position.x() -= shoulders->neck.center().x();
  shirt.neck = rims[shoulders->neckline];
  rims.erase(rims.begin() + static_cast<ptrdiff_t>(shoulders->neckline));
  if (shirt.at(shirt.middle(shirt.neck, -1)).z() > shirt.at(shirt.middle(shirt.neck, 1)).z()) {
    mesh = turned(std::move(mesh), rotation_about({0, 0, 1}, pi));
  }
  std::ranges::sort(rims, {}, [&](const Loop& rim) { return centre(mesh, rim).x(); });
  const double half_neck = shoulders->neck.sizes().x() / 2;
  if (centre(mesh, rims[0]).x() > -half_neck || std::abs(centre(mesh, rims[1]).x()) > half_neck ||
      centre(mesh, rims[2]).x() < half_neck) {
    return std::nullopt;
  }
  shirt.right_cuff = rims[0];
  shirt.hem = rims[1];
  shirt.left_cuff = rims[2];
  return shirt;
}

/// The shortest way along edges between two sets of vertices, by Dijkstra's method. They must be connected.
Vertices shortest_way(const Mesh& mesh, const Vertices& starts, const Vertices& ends) {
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
  Vertices way{std::ranges::min(ends, {}, [&](uint32_t vertex) { return distance[vertex]; })};
  while (distance[way.back()] > 0) way.push_back(previous[way.back()]);
  return way;
}

/// The way from the cuff to the hem has its corner at the underarm.
uint32_t find_underarm(const Shirt& shirt, const Loop& cuff) {
  const Vertices way = shortest_way(shirt.mesh, cuff, shirt.hem);
  const Vector3 first = shirt.at(way.front());
  const Vector3 chord = shirt.at(way.back()) - first;
  return shirt.least(way, [&](const Vector3& p) { return -std::abs((p - first).cross(chord).y()); });
}

/// `side` is +1 for the wearer's left. Returns the underarm's height.
double add_side(const Shirt& shirt, double side, std::vector<Landmark>& landmarks) {
  const std::string suffix = side > 0 ? "_left" : "_right";
  const Loop& cuff = side > 0 ? shirt.left_cuff : shirt.right_cuff;
  const auto outermost = [&](const Vector3& p) { return -side * p.x(); };
  const auto outermost_above = [&](const Vector3& p) { return -side * p.x() - p.z(); };
  const uint32_t underarm = find_underarm(shirt, cuff);
  const Vertices ridge = shortest_way(shirt.mesh, {shirt.least(shirt.neck, outermost_above)},
                                      {shirt.least(cuff, outermost_above)});
  const double armhole = kShoulderShare * shirt.at(underarm).x();
  landmarks.push_back({"cuff" + suffix, shirt.least(cuff, [](const Vector3& p) { return p.y(); })});
  landmarks.push_back(
      {"shoulder" + suffix, shirt.least(ridge, [&](const Vector3& p) { return std::abs(p.x() - armhole); })});
  landmarks.push_back({"underarm" + suffix, underarm});
  landmarks.push_back({"hem" + suffix, shirt.least(shirt.hem, outermost)});
  return shirt.at(underarm).z();
}

std::vector<Landmark> name_landmarks(const Shirt& shirt) {
  std::vector<Landmark> landmarks;
  const double left_height = add_side(shirt, 1, landmarks);
  const double height = (left_height + add_side(shirt, -1, landmarks)) / 2;
  const uint32_t hem = shirt.middle(shirt.hem, -1);
  const uint32_t neck = shirt.middle(shirt.neck, -1);
  landmarks.push_back({"hem_center", hem});
  landmarks.push_back({"hem_center_back", shirt.middle(shirt.hem, 1)});
  landmarks.push_back({"neck_front", neck});
  landmarks.push_back({"neck_back", shirt.middle(shirt.neck, 1)});
  const double y = (centre(shirt.mesh, shirt.neck).y() + centre(shirt.mesh, shirt.hem).y()) / 2;
  Vertices used;
  for (const Triangle& triangle : shirt.mesh.triangles)
    used.insert(used.end(), triangle.begin(), triangle.end());
  landmarks.push_back({"chest", shirt.least(used, [&](const Vector3& p) {
                         return p.y() < y ? std::hypot(p.x(), p.z() - height) : kInfinity;
                       })});
  return landmarks;
}

}  // namespace

std::vector<Landmark> find_shirt_landmarks(const Mesh& mesh) {
  const std::vector<Loop> rims = find_wide_openings(mesh);
  if (rims.size() != 4 || find_pieces(mesh).count != 1) return {};
  for (const double tilt : {0.0, pi / 2, pi, -pi / 2}) {
    const Mesh upright = turned({mesh.positions, mesh.triangles, {}}, rotation_about({1, 0, 0}, tilt));
    if (const std::optional<Shirt> shirt = recognise_shirt(upright, rims)) return name_landmarks(*shirt);
  }
  return {};
}

}  // namespace muslin::tools
