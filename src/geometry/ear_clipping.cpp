#include "src/geometry/ear_clipping.h"

#include <algorithm>
#include <numeric>

namespace muslin {
namespace {

/// Corners that turn by less than this angle [rad] count as straight: files round their coordinates.
constexpr double kStraight = 1e-4;

/// The polygon in its own plane, where it runs anticlockwise.
std::vector<Vector2> flatten(std::span<const Vector3> corners) {
  Vector3 normal = Vector3::Zero();
  for (size_t i = 2; i < corners.size(); ++i) normal += area_normal({corners[0], corners[i - 1], corners[i]});
  const Basis plane = Basis::around(normal);
  std::vector<Vector2> flat;
  for (const Vector3& corner : corners) flat.emplace_back(plane.to_local(corner - corners[0]).head<2>());
  return flat;
}

bool turns_left(const Vector2& a, const Vector2& b, const Vector2& c) {
  const Vector2 in = b - a, out = c - b;
  const double sine = cross(in, out);
  return sine > 0 && sine * sine > kStraight * kStraight * in.squaredNorm() * out.squaredNorm();
}

/// Whether the triangle can be cut off: it is convex and no other corner lies in it or on it.
bool is_ear(const Triangle& ear, const std::vector<uint32_t>& ring, const std::vector<Vector2>& flat) {
  const Vector2& a = flat[ear[0]];
  const Vector2& b = flat[ear[1]];
  const Vector2& c = flat[ear[2]];
  return turns_left(a, b, c) && std::ranges::none_of(ring, [&](uint32_t corner) {
           const Vector2& p = flat[corner];
           if (turns_left(b, a, p) || turns_left(c, b, p) || turns_left(a, c, p)) return false;
           return p != a && p != b && p != c;
         });
}

}  // namespace

std::vector<Triangle> triangulate_polygon(std::span<const Vector3> corners) {
  if (corners.size() == 3) return {{0, 1, 2}};
  const std::vector<Vector2> flat = flatten(corners);
  std::vector<uint32_t> ring(corners.size());
  std::iota(ring.begin(), ring.end(), 0U);

  std::vector<Triangle> triangles;
  size_t tip = 1;
  for (size_t misses = 0; ring.size() > 3 && misses < ring.size();) {
    tip %= ring.size();
    const Triangle ear{ring[(tip + ring.size() - 1) % ring.size()], ring[tip], ring[(tip + 1) % ring.size()]};
    if (is_ear(ear, ring, flat)) {
      triangles.push_back(ear);
      ring.erase(ring.begin() + static_cast<ptrdiff_t>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
  }
  // The last triangle; or what is left of a polygon that crosses itself and so has no ear.
  for (size_t i = 2; i < ring.size(); ++i) triangles.push_back({ring[0], ring[i - 1], ring[i]});
  return triangles;
}

}  // namespace muslin
