#include "src/garments/hanger.h"

#include <cmath>
#include <numbers>

#include "src/geometry/algebra.h"
#include "src/geometry/error.h"

namespace muslin::garments {
namespace {

using std::numbers::pi;

// The hook is a circle centred above the stem, so that the hanger hangs level. The wire leaves the stem at
// 45 degrees, meets the circle at a tangent and follows it over the top.
constexpr double kHookStart = -pi / 4;
constexpr double kHookEnd = 9 * pi / 8;
constexpr int kHookSegments = 11;

muslin_shape_def blank_shape(muslin_shape_type type, double radius) {
  muslin_shape_def shape{};
  shape.friction = MUSLIN_DERIVED;
  shape.type = type;
  shape.radius = radius;
  shape.orientation[0] = 1;
  shape.normal[2] = 1;
  return shape;
}

muslin_shape_def sphere(const Vector3& center, double radius) {
  muslin_shape_def shape = blank_shape(MUSLIN_SHAPE_SPHERE, radius);
  Vector3::Map(shape.center) = center;
  return shape;
}

muslin_shape_def capsule(const Vector3& a, const Vector3& b, double radius) {
  muslin_shape_def shape = blank_shape(MUSLIN_SHAPE_CAPSULE, radius);
  Vector3::Map(shape.a) = a;
  Vector3::Map(shape.b) = b;
  return shape;
}

void check(const muslin_hanger_def& def) {
  require_range("hanger pads_per_arm", def.pads_per_arm, 0, 100);
  require_range("hanger reach", def.reach, 0.01, 2);
  require_range("hanger slope", def.slope, 0, 1);
  require_range("hanger pad_radius", def.pad_radius, 1e-4, 0.5);
  require_range("hanger stem_length", def.stem_length, 1e-3, 2);
  require_range("hanger hook_radius", def.hook_radius, 1e-3, 0.5);
  require_range("hanger wire_radius", def.wire_radius, 1e-4, def.hook_radius / 2);
}

}  // namespace

std::vector<muslin_shape_def> make_hanger(const muslin_hanger_def& def) {
  check(def);
  std::vector<muslin_shape_def> shapes;
  const auto on_arm = [&](double x) { return Vector3{x, 0, -def.slope * std::abs(x)}; };
  for (const double tip : {-def.reach, def.reach}) {
    for (uint32_t pad = 1; pad <= def.pads_per_arm; ++pad) {
      shapes.push_back(sphere(on_arm(tip * pad / def.pads_per_arm), def.pad_radius));
    }
  }
  for (const double tip : {-def.reach, def.reach}) {
    shapes.push_back(capsule({0, 0, 0}, on_arm(tip), def.wire_radius));
  }

  Vector3 from{0, 0, def.stem_length};
  shapes.push_back(capsule({0, 0, 0}, from, def.wire_radius));
  const double center_z = def.stem_length + std::numbers::sqrt2 * def.hook_radius;
  for (int segment = 0; segment <= kHookSegments; ++segment) {
    const double angle = kHookStart + (kHookEnd - kHookStart) * segment / kHookSegments;
    const Vector3 to{def.hook_radius * std::cos(angle), 0, center_z + def.hook_radius * std::sin(angle)};
    shapes.push_back(capsule(from, to, def.wire_radius));
    from = to;
  }
  return shapes;
}

}  // namespace muslin::garments
