#include "tools/surfaces/clearance.h"

#include "tools/surfaces/subdivision.h"

namespace muslin::tools {
namespace {

/// Two layers may each go this fraction of the way towards the other.
constexpr double kLayerFraction = 0.4;

/// A vertex may move by `room` at most against `normal`.
struct Fence {
  Vector3 normal = Vector3::Zero();
  double room;
};

/// The corners of the parts of a triangle, as weights of its own corners.
std::vector<Corners> part_weights(int levels) {
  std::vector<Corners> parts{{Vector3{1, 0, 0}, Vector3{0, 1, 0}, Vector3{0, 0, 1}}};
  for (int level = 0; level < levels; ++level) {
    std::vector<Corners> finer;
    for (const auto& [a, b, c] : parts) {
      for (const auto& part : quarters<Vector3>({a, b, c}, {(a + b) * 0.5, (b + c) * 0.5, (c + a) * 0.5}))
        finer.push_back(part);
    }
    parts = std::move(finer);
  }
  return parts;
}

/// `room` gives how far a point at some distance from a triangle may approach it.
template <class Room>
void add_fences(const Mesh& mesh, std::span<const uint32_t> triangles, const Vector3& point, double travel,
                const Room& room, std::vector<Fence>& fences) {
  for (const uint32_t t : triangles) {
    const Vector3 offset = -closest_point(point, mesh.corners(mesh.triangles[t])).offset;
    const double distance = offset.norm();
    if (distance > 0 && room(distance) < travel) fences.push_back({offset * (1 / distance), room(distance)});
  }
}

/// The fraction of `move` that the fences allow after `earlier`.
double allowed_fraction(const Vector3& earlier, const Vector3& move, std::span<const Fence> fences) {
  constexpr double kRounding = 1e-9;
  double fraction = 1;
  for (const auto& [normal, room] : fences) {
    const double approach = -move.dot(normal), left = std::max(room + earlier.dot(normal), 0.0);
    if (approach > left + kRounding) fraction = std::min(fraction, left / approach);
  }
  return fraction;
}

/// Deflects a move that only grazes the fences, as that of a flat seam grazes the table. Deflecting one that
/// meets them squarely would slide a vertex off a ridge, and its edges into it.
Vector3 glance_off(Vector3 move, std::span<const Fence> fences) {
  double deepest = 0;
  for (const auto& [normal, room] : fences) deepest = std::max(deepest, -move.dot(normal) - room);
  const double fraction = std::clamp(3 - 10 * deepest / move.norm(), 0.0, 1.0);
  for (const auto& [normal, room] : fences)
    move += normal * (fraction * std::max(-move.dot(normal) - room, 0.0));
  return move;
}

/// Limits a move to the fences. Its tangential part is kept first, since the pattern slides by as much.
Vector3 fence_in(const Vector3& move, const Vector3& surface_normal, std::span<const Fence> fences) {
  const Vector3 wanted = glance_off(move, fences);
  const Vector3 flat = wanted - surface_normal * wanted.dot(surface_normal);
  const Vector3 along = flat * allowed_fraction(Vector3::Zero(), flat, fences);
  return along + (wanted - along) * allowed_fraction(along, wanted - along, fences);
}

}  // namespace

Clearance::Clearance(const Mesh& cloth, std::span<const uint32_t> kin, const Mesh& solids)
    : cloth_(cloth), kin_(kin), solids_(solids), cloth_bvh_(cloth), solid_bvh_(solids) {}

bool Clearance::are_neighbours(const Triangle& a, const Triangle& b) const {
  return std::ranges::any_of(a, [&](uint32_t vertex) {
    return kin_[vertex] == kin_[b[0]] || kin_[vertex] == kin_[b[1]] || kin_[vertex] == kin_[b[2]];
  });
}

void Clearance::restrain(Skin& skin, size_t first_triangle, int levels) const {
  Mesh& fine = skin.mesh;
  const std::vector<Corners> parts = part_weights(levels);
  std::vector<bool> done(fine.positions.size());
  std::vector<std::pair<uint32_t, Vector3>> starts;  // vertices, and their places on the flat triangle
  std::vector<uint32_t> layers, solids;
  std::vector<Fence> fences;
  for (size_t t = 0; t < fine.triangles.size() / parts.size(); ++t) {
    const Triangle& triangle = cloth_.triangles[first_triangle + t];
    const Corners corners = cloth_.corners(triangle);
    starts.clear();
    Bounds box;
    double furthest = 0;
    for (size_t corner = 0; corner < 3 * parts.size(); ++corner) {
      const uint32_t vertex = fine.triangles[t * parts.size() + corner / 3][corner % 3];
      if (done[vertex]) continue;
      done[vertex] = true;
      const Vector3 start = blend(corners, parts[corner / 3][corner % 3]);
      starts.emplace_back(vertex, start);
      box.extend(start);
      furthest = std::max(furthest, (fine.positions[vertex] - start).norm());
    }
    // An edge whose ends keep half of its length from a solid cannot cut it, however thin that is.
    const double margin = std::ldexp(longest_side(corners), -levels - 1);
    layers.clear();
    solids.clear();
    cloth_bvh_.for_each_near(box, std::pow(furthest / kLayerFraction, 2), [&](uint32_t other) {
      if (!are_neighbours(triangle, cloth_.triangles[other])) layers.push_back(other);
    });
    solid_bvh_.for_each_near(box, std::pow(furthest + margin, 2),
                             [&](uint32_t other) { solids.push_back(other); });
    const auto layer_room = [](double distance) { return kLayerFraction * distance; };
    const auto solid_room = [&](double distance) { return std::max(distance - margin, 0.0); };
    for (const auto& [vertex, start] : starts) {
      const Vector3 move = fine.positions[vertex] - start;
      fences.clear();
      add_fences(cloth_, layers, start, move.norm(), layer_room, fences);
      add_fences(solids_, solids, start, move.norm(), solid_room, fences);
      if (!fences.empty()) fine.positions[vertex] = start + fence_in(move, skin.normals[vertex], fences);
    }
  }
}

}  // namespace muslin::tools
