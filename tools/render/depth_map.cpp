#include "tools/render/depth_map.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace muslin::tools {
namespace {

/// The vertices of cloth in a cube of this side become one, at their mean [texels].
constexpr double kCluster = 4;

/// Texels that are filled at a time.
using Run = Eigen::Array4f;

}  // namespace

Casters::Casters(const Drawing& drawing, int map_size)
    : size(map_size), centre(drawing.subject.center()), scale(size / drawing.subject.sizes().norm()) {
  for (const Surface& surface : drawing.solids) {
    if (!surface.is_backdrop) add(surface);
  }
}

void Casters::add(const Surface& surface) {
  constexpr int kCubesAcross = 1 << 16;
  std::unordered_map<uint64_t, uint32_t> point_in_cube;
  std::vector<uint32_t> point_of;
  std::vector<float> members(points.size());
  for (const Vector3& position : surface.mesh.positions) {
    const Vector3 local = (position - centre) * scale;
    uint64_t key = surface.is_cloth ? 0 : point_of.size();
    for (int axis = 0; surface.is_cloth && axis < 3; ++axis) {
      const double cube = std::clamp(local[axis] / kCluster + kCubesAcross / 2.0, 0.0, kCubesAcross - 1.0);
      key = key * kCubesAcross + static_cast<uint64_t>(cube);
    }
    const uint32_t point = point_in_cube.try_emplace(key, points.size()).first->second;
    points.resize(std::max<size_t>(points.size(), point + 1), Eigen::Vector3f::Zero());
    members.resize(points.size());
    points[point] += (local.cast<float>() - points[point]) / ++members[point];
    point_of.push_back(point);
  }
  for (const auto& [a, b, c] : surface.mesh.triangles) {
    if (point_of[a] != point_of[b] && point_of[b] != point_of[c] && point_of[c] != point_of[a])
      triangles.push_back({point_of[a], point_of[b], point_of[c]});
  }
}

DepthMap::DepthMap(const Vector3& to_light, const Casters& casters)
    : view_{Basis::around(to_light), casters.centre, casters.scale, casters.size, casters.size},
      nearest_(view_.pixel_count() + Run::SizeAtCompileTime, std::numeric_limits<float>::lowest()) {
  Eigen::Matrix3f to_map;
  to_map << view_.axes.u.transpose().cast<float>(), -view_.axes.v.transpose().cast<float>(),
      view_.axes.w.transpose().cast<float>();
  const float middle = static_cast<float>(casters.size - 1) / 2;
  std::vector<Eigen::Vector3f> projected;
  projected.reserve(casters.points.size());
  for (const Eigen::Vector3f& point : casters.points)
    projected.emplace_back(to_map * point + Eigen::Vector3f(middle, middle, 0));
  for (const auto& [a, b, c] : casters.triangles) fill(projected[a], projected[b], projected[c]);
}

/// Texels have their centres at whole coordinates. Most triangles cover only a few, so it has no branch for
/// each.
void DepthMap::fill(const Eigen::Vector3f& a, const Eigen::Vector3f& b, const Eigen::Vector3f& c) {
  constexpr float kOverlap = 1e-3F;  // so that rounding leaves no crack between neighbours
  const auto size = static_cast<float>(view_.width);
  const auto after = [&](float value) { return static_cast<int>(std::max(0.0F, std::min(size, value + 1))); };
  const Eigen::Vector3f low = a.cwiseMin(b).cwiseMin(c), high = a.cwiseMax(b).cwiseMax(c);
  const int left = after(low.x()), right = after(high.x()), top = after(low.y()), bottom = after(high.y());
  const Eigen::Vector3f ab = b - a, ac = c - a;
  const float per_area = 1 / (ab.x() * ac.y() - ab.y() * ac.x());
  if (!std::isfinite(per_area)) return;
  for (int x = left; x < right; x += Run::SizeAtCompileTime) {
    const Run columns = Run(0, 1, 2, 3) + static_cast<float>(x);
    const Run across = (columns - a.x()) * per_area;
    const Run room = static_cast<float>(right - 1) - columns;
    for (int y = top; y < bottom; ++y) {
      const float down = (static_cast<float>(y) - a.y()) * per_area;
      const Run of_b = across * ac.y() - down * ac.x(), of_c = down * ab.x() - across * ab.y();
      const Run outside = (of_b.min(of_c).min(1 - of_b - of_c) + kOverlap).min(room).min(0.0F);
      Eigen::Map<Run> texels(&nearest_[view_.index(x, y)]);
      // What is outside at all falls to minus infinity, or far behind the subject.
      texels = texels.max(a.z() + of_b * ab.z() + of_c * ac.z() + outside * 1e30F);
    }
  }
}

double DepthMap::light_on(const SurfacePoint& point, double reach) const {
  // Lifted by more than a texel, or the surface would shadow itself in stripes.
  constexpr double kLiftTexels = 1.8;
  const Vector3 local =
      view_.axes.to_local((point.position - view_.target) * view_.scale + point.normal * kLiftTexels);
  const double x = 0.5 * (view_.width - 1) + local.x(), y = 0.5 * (view_.height - 1) - local.y();
  if (!(x >= 0 && y >= 0 && x < view_.width - 1 && y < view_.height - 1)) return 1;
  const auto left = static_cast<int>(x), top = static_cast<int>(y);
  const double fading = 1 / (reach * view_.width);
  const auto light = [&](float nearest) {
    const double gap = nearest - local.z() - 1;
    return gap > 0 ? std::min(gap * fading * gap * fading, 1.0) : 1;
  };
  const auto row = [&](int at) {
    const float* texels = &nearest_[view_.index(left, at)];
    return light(texels[0]) * (left + 1 - x) + light(texels[1]) * (x - left);
  };
  return row(top) * (top + 1 - y) + row(top + 1) * (y - top);
}

}  // namespace muslin::tools
