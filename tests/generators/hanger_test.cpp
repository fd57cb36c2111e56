#include <gtest/gtest.h>

#include <algorithm>

#include "tests/generators/surface.h"

namespace muslin::testing {
namespace {

std::vector<muslin_shape_def> wire(const muslin_hanger_def& def) {
  std::vector<muslin_shape_def> shapes = generate(def);
  std::erase_if(shapes, [](const muslin_shape_def& shape) { return shape.type != MUSLIN_SHAPE_CAPSULE; });
  return shapes;
}

TEST(Hanger, HasNinePadsOnEachArmFromInnerToOuter) {
  const muslin_hanger_def def = default_hanger();
  const std::vector<muslin_shape_def> shapes = generate(def);
  ASSERT_EQ(shapes.size() - wire(def).size(), 18U);
  double inner_x = 0;
  for (size_t pad = 0; pad < 9; ++pad) {
    const Vector centre = vector(shapes[9 + pad].center);
    EXPECT_EQ(vector(shapes[pad].center), Vector(-centre.x(), 0, centre.z()));
    EXPECT_EQ(shapes[pad].radius, 0.024);
    EXPECT_NEAR(-centre.z() / centre.x(), def.slope, 1e-12);
    EXPECT_GT(centre.x(), inner_x);
    EXPECT_LT(centre.x() - inner_x, 0.024) << "pads must overlap, or cloth sinks between them";
    inner_x = centre.x();
  }
  EXPECT_DOUBLE_EQ(inner_x, 0.205);
}

TEST(Hanger, WireIsOnePiece) {
  std::vector<Vector> reached{Vector::Zero()};
  for (const muslin_shape_def& shape : wire(default_hanger())) {
    EXPECT_NE(std::find(reached.begin(), reached.end(), vector(shape.a)), reached.end());
    reached.push_back(vector(shape.b));
  }
  EXPECT_GT(reached.size(), 10U);
}

TEST(Hanger, HookIsRoundOpenAndHighestAboveTheStem) {
  muslin_hanger_def def = default_hanger();
  def.hook_radius = 0.04;
  def.stem_length = 0.1;
  std::vector<Vector> hook;
  for (const muslin_shape_def& shape : wire(def)) {
    if (shape.b[2] > def.stem_length) hook.push_back(vector(shape.b));
  }
  ASSERT_GT(hook.size(), 8U);
  const Vector top = *std::max_element(hook.begin(), hook.end(),
                                       [](const Vector& a, const Vector& b) { return a.z() < b.z(); });
  EXPECT_NEAR(top.x(), 0, 1e-12);
  const Vector middle = top - Vector(0, 0, def.hook_radius);
  for (const Vector& point : hook) EXPECT_NEAR((point - middle).norm(), def.hook_radius, 1e-12);
  EXPECT_LT(hook.back().z(), middle.z()) << "the tip must turn down, to stay on a rail";
  EXPECT_GT((hook.back() - Vector(0, 0, def.stem_length)).norm(), def.hook_radius);
}

TEST(Hanger, CanBeBareWire) {
  muslin_hanger_def def = default_hanger();
  def.pads_per_arm = 0;
  EXPECT_EQ(generate(def).size(), wire(default_hanger()).size());
}

}  // namespace
}  // namespace muslin::testing
