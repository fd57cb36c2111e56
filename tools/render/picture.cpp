#include "tools/render/picture.h"

#include <algorithm>
#include <numbers>

#include "tools/render/shading.h"
#include "tools/render/shapes.h"

namespace muslin::tools {
namespace {

constexpr int kWidth = 1024;
constexpr int kHeight = 1024;
constexpr double kFilledShare = 0.86;
constexpr double kDegree = std::numbers::pi / 180;
constexpr double kAzimuth = 28 * kDegree;
constexpr double kElevationUpright = 12 * kDegree;
constexpr double kElevationFlat = 38 * kDegree;

constexpr std::array<Vec3, 4> kClothColours{
    {{0.13, 0.33, 0.60}, {0.72, 0.22, 0.16}, {0.22, 0.48, 0.26}, {0.78, 0.56, 0.14}}};
constexpr Vec3 kBodyColour{0.52, 0.36, 0.20};
constexpr Vec3 kBackdropColour{0.76, 0.75, 0.73};

std::vector<Surface> cloth_surfaces(const Scene& scene, std::span<const float> positions,
                                    std::span<const uint32_t> triangles) {
  const bool is_torn = positions.size() > 3 * scene.vertex_count();
  std::vector<Surface> surfaces;
  size_t first_value = 0;
  size_t first_corner = 0;
  for (const Cloth& cloth : scene.cloths) {
    const MeshArrays& own = cloth.mesh;
    Mesh mesh = is_torn && !triangles.empty()
                    ? from_arrays(positions, triangles.subspan(first_corner, own.triangles.size()))
                    : from_arrays(positions.subspan(first_value, own.positions.size()), own.triangles);
    first_value += own.positions.size();
    first_corner += own.triangles.size();
    const Vec3 colour = kClothColours[surfaces.size() % kClothColours.size()];
    surfaces.emplace_back(smooth_surface(std::move(mesh))).colour = colour;
  }
  return surfaces;
}

/// The triangle corners of those surfaces that lie wholly within `radius` of `center`.
std::vector<Vec3> points_within(std::span<const Surface> surfaces, Vec3 center, double radius) {
  std::vector<Vec3> points;
  for (const Surface& surface : surfaces) {
    const Bounds box = surface.mesh.bounds();
    if (norm(box.center() - center) + norm(box.size()) / 2 > radius) continue;
    for (const Triangle& triangle : surface.mesh.triangles) {
      for (const Vec3& corner : surface.mesh.corners(triangle)) points.push_back(corner);
    }
  }
  return points;
}

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds box;
  for (const Vec3& point : points) box.add(point);
  return box;
}

/// Looks down more steeply on what lies flat than on what hangs.
Camera frame(std::span<const Vec3> points, Vec3 cloth_size) {
  const double uprightness =
      std::min(cloth_size.z / std::max({cloth_size.x, cloth_size.y, cloth_size.z}), 1.0);
  const double elevation = std::lerp(kElevationFlat, kElevationUpright, uprightness);
  const Basis axes = Basis::around({std::sin(kAzimuth), -std::cos(kAzimuth), std::tan(elevation)});
  Bounds seen;
  for (const Vec3& point : points) seen.add(axes.to_local(point));
  const double scale = kFilledShare * std::min(kWidth / seen.size().x, kHeight / seen.size().y);
  return {axes, axes.to_world(seen.center()), scale, kWidth, kHeight};
}

}  // namespace

Image draw_picture(const Scene& scene, std::span<const float> positions, std::span<const Pose> poses,
                   std::span<const uint32_t> triangles) {
  std::vector<Surface> surfaces = cloth_surfaces(scene, positions, triangles);
  const Bounds cloth = bounds_of(points_within(surfaces, {}, Bounds::kFar));
  if (!std::isnormal(norm(cloth.size())))
    throw std::runtime_error("the cloth has no size, so it cannot be drawn");

  for (size_t b = 0; b < scene.bodies.size(); ++b) {
    for (const Shape& shape : scene.bodies[b].shapes) {
      Surface& surface = surfaces.emplace_back(shape_surface(shape.def, poses[b], cloth));
      surface.colour = surface.is_backdrop ? kBackdropColour : kBodyColour;
    }
  }
  // A hanger belongs in the frame; a table several times the cloth's size may run out of it.
  const std::vector<Vec3> subject = points_within(surfaces, cloth.center(), 1.25 * norm(cloth.size()));
  return render(frame(subject, cloth.size()), surfaces, bounds_of(subject));
}

}  // namespace muslin::tools
