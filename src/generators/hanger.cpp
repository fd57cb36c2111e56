#include "src/generators/hanger.h"

#include <cmath>
#include <numbers>

#include "src/geometry/error.h"

namespace muslin::generators {
namespace {

using std::numbers::pi;

// The hook is a circle centred above the stem, so that the hanger hangs level. The wire leaves the stem at
// 45 degrees, meets the circle at a tangent and follows it over the top.
constexpr double kHookStart = -pi / 4;
constexpr double kHookEnd = 9 * pi / 8;
constexpr int kHookSegments = 11;

struct PointXZ {
  double x;
  double z;
};

muslin_shape_def blank_shape(muslin_shape_type type, double radius) {
  muslin_shape_def shape{};
  shape.friction = MUSLIN_DERIVED;
  shape.type = type;
  shape.radius = radius;
  shape.orientation[0] = 1;
  shape.normal[2] = 1;
  return shape;
}

muslin_shape_def sphere(PointXZ center, double radius) {
  muslin_shape_def shape = blank_shape(MUSLIN_SHAPE_SPHERE, radius);
  shape.center[0] = center.x;
  shape.center[2] = center.z;
  return shape;
}

muslin_shape_def capsule(PointXZ a, PointXZ b, double radius) {
  muslin_shape_def shape = blank_shape(MUSLIN_SHAPE_CAPSULE, radius);
  shape.a[0] = a.x;
  shape.a[2] = a.z;
  shape.b[0] = b.x;
  shape.b[2] = b.z;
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
  const auto on_arm = [&](double x) { return PointXZ{x, -def.slope * std::abs(x)}; };
  for (const double tip : {-def.reach, def.reach}) {
    for (uint32_t pad = 1; pad <= def.pads_per_arm; ++pad) {
      shapes.push_back(sphere(on_arm(tip * pad / def.pads_per_arm), def.pad_radius));
    }
  }
  for (const double tip : {-def.reach, def.reach}) {
    shapes.push_back(capsule({0, 0}, on_arm(tip), def.wire_radius));
  }

  PointXZ from{0, def.stem_length};
  shapes.push_back(capsule({0, 0}, from, def.wire_radius));
  const double center_z = def.stem_length + std::numbers::sqrt2 * def.hook_radius;
  for (int segment = 0; segment <= kHookSegments; ++segment) {
    const double angle = kHookStart + (kHookEnd - kHookStart) * segment / kHookSegments;
    const PointXZ to{def.hook_radius * std::cos(angle), center_z + def.hook_radius * std::sin(angle)};
    shapes.push_back(capsule(from, to, def.wire_radius));
    from = to;
  }
  return shapes;
}

}  // namespace muslin::generators
