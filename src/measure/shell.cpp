#include "src/measure/shell.h"

#include <numbers>
#include <numeric>

namespace muslin::measure {
namespace {

/// Van Oosterom and Strackee, "The solid angle of a plane triangle", 1983.
double solid_angle(const Corners& corners, const Vector3& from) {
  const Vector3 a = corners[0] - from, b = corners[1] - from, c = corners[2] - from;
  const double la = a.norm(), lb = b.norm(), lc = c.norm();
  return 2 * std::atan2(a.dot(b.cross(c)), la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
}

}  // namespace

TangleScene scene_of(const Mesh& mesh) {
  TangleScene scene;
  scene.points = mesh.positions;
  for (const Triangle& triangle : mesh.triangles)
    std::ranges::copy(triangle, scene.cloth.emplace_back().points.begin());
  scene.seam_key.resize(scene.points.size());
  std::iota(scene.seam_key.begin(), scene.seam_key.end(), 0);
  scene.thickness.resize(scene.points.size());
  scene.movable.resize(scene.points.size());
  return scene;
}

Shell shell_of(const TangleScene& cloth) {
  Mesh mesh = tangles::mesh_of(cloth, cloth.cloth, cloth.seam_key);
  std::erase_if(mesh.triangles,
                [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
  return Shell(std::move(mesh));
}

double opening_gap(const Points& points, const Loop& loop, const Vector3& normal, const Vector3& forward) {
  const Vector3 middle = centre(points, loop);
  double low = kInfinity, high = -kInfinity;
  for (size_t i = 0; i < loop.size(); ++i) {
    const Vector3 &a = points[loop[i]], &b = points[loop[(i + 1) % loop.size()]];
    const double at_a = normal.dot(a - middle), at_b = normal.dot(b - middle);
    if ((at_a < 0) == (at_b < 0)) continue;
    const double cut = forward.dot(a + (b - a) * (at_a / (at_a - at_b)));
    low = std::min(low, cut);
    high = std::max(high, cut);
  }
  return std::max(high - low, 0.0);
}

std::vector<int> winding_numbers(const Shell& shell, const Points& points, const Points& places) {
  Mesh closed{points, shell.triangles, {}};
  for (const Loop& loop : shell.openings) append_mesh(closed, cap(points, loop));
  const Bounds box = closed.bounds();
  std::vector<int> numbers;
  for (const Vector3& place : places) {
    double angle = 0;
    if (box.contains(place)) {
      for (const Triangle& triangle : closed.triangles) angle += solid_angle(closed.corners(triangle), place);
    }
    numbers.push_back(static_cast<int>(std::lround(angle / (4 * std::numbers::pi))));
  }
  return numbers;
}

}  // namespace muslin::measure
