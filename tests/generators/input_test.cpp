#include <gtest/gtest.h>

#include <string>

#include "tests/generators/surface.h"

namespace muslin::testing {
namespace {

template <class Def, class Value>
void expect_refusal(Def def, Value Def::*field, Value value, const std::string& name) {
  def.*field = value;
  try {
    generate(def);
    ADD_FAILURE() << name << " = " << value << " was accepted";
  } catch (const std::invalid_argument& error) {
    EXPECT_NE(std::string(error.what()).find(name), std::string::npos) << error.what();
  }
}

template <class Def>
void expect_absurd_values_refused(const Def& def, double Def::*field, const std::string& name) {
  for (const double value : {std::nan(""), HUGE_VAL, -0.1, 1e30}) expect_refusal(def, field, value, name);
}

TEST(GeneratorInput, AbsurdValuesAreRefusedByName) {
  expect_absurd_values_refused(default_sheet(), &muslin_sheet_def::width, "width");
  expect_absurd_values_refused(default_sheet(), &muslin_sheet_def::length, "length");
  expect_absurd_values_refused(default_sheet(), &muslin_sheet_def::cell, "cell");
  const muslin_tshirt_def shirt = default_tshirt();
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::body_width, "body_width");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::body_length, "body_length");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::sleeve_length, "sleeve_length");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::sleeve_width, "sleeve_width");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::neck_width, "neck_width");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::neck_depth, "neck_depth");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::shoulder_slope, "shoulder_slope");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::cell, "cell");
  expect_absurd_values_refused(shirt, &muslin_tshirt_def::layer_gap, "layer_gap");
  expect_absurd_values_refused(child_tshirt(), &muslin_tshirt_def::layer_gap, "layer_gap");
  const muslin_hanger_def hanger = default_hanger();
  expect_absurd_values_refused(hanger, &muslin_hanger_def::reach, "reach");
  expect_absurd_values_refused(hanger, &muslin_hanger_def::slope, "slope");
  expect_absurd_values_refused(hanger, &muslin_hanger_def::pad_radius, "pad_radius");
  expect_absurd_values_refused(hanger, &muslin_hanger_def::wire_radius, "wire_radius");
  expect_absurd_values_refused(hanger, &muslin_hanger_def::stem_length, "stem_length");
  expect_absurd_values_refused(hanger, &muslin_hanger_def::hook_radius, "hook_radius");
}

TEST(GeneratorInput, CountsThatWouldExhaustMemoryAreRefused) {
  expect_refusal(default_sheet(), &muslin_sheet_def::cell, 1e-9, "cell");
  expect_refusal(default_tshirt(), &muslin_tshirt_def::cell, 1e-9, "cell");
  muslin_hanger_def hanger = default_hanger();
  hanger.pads_per_arm = UINT32_MAX;
  EXPECT_THROW(generate(hanger), std::invalid_argument);
}

TEST(GeneratorInput, MeasurementsThatMakeNoShirtAreRefused) {
  expect_refusal(default_tshirt(), &muslin_tshirt_def::neck_width, 0.45, "neck_width");
  expect_refusal(default_tshirt(), &muslin_tshirt_def::body_length, 0.2, "body_length");
  expect_refusal(default_tshirt(), &muslin_tshirt_def::sleeve_length, 0.05, "sleeve_length");
  expect_refusal(default_tshirt(), &muslin_tshirt_def::cell, 0.1, "cell");
}

TEST(GeneratorInput, StylesThatMakeNoShirtAreRefused) {
  for (const int32_t value : {-1, 2}) {
    expect_refusal(default_tshirt(), &muslin_tshirt_def::posture, value, "posture");
    expect_refusal(default_tshirt(), &muslin_tshirt_def::neck, value, "neck");
    expect_refusal(default_tshirt(), &muslin_tshirt_def::seams, value, "seams");
  }
  for (const uint32_t value : {0U, 3U})
    expect_refusal(child_tshirt(), &muslin_tshirt_def::layers, value, "layers");
  expect_refusal(default_tshirt(), &muslin_tshirt_def::layers, 1U, "flat");
  for (const double gap : {0.0, 0.011})
    expect_refusal(child_tshirt(), &muslin_tshirt_def::layer_gap, gap, "layer_gap");

  muslin_tshirt_def notched = child_tshirt();
  notched.neck = MUSLIN_NECK_NOTCH;
  expect_refusal(notched, &muslin_tshirt_def::neck_depth, 0.005, "neck_depth");
  muslin_tshirt_def level = default_tshirt();
  level.shoulder_slope = 0;
  expect_refusal(level, &muslin_tshirt_def::neck_depth, 0.0, "neck_depth");
}

TEST(GeneratorInput, ABadLandmarkQueryLeavesTheOutputsAlone) {
  const muslin_sheet_def sheet = default_sheet();
  muslin_mesh* mesh = nullptr;
  ASSERT_EQ(muslin_mesh_create_sheet(&sheet, &mesh), MUSLIN_OK);
  const char* name = nullptr;
  uint32_t vertex = 77;
  EXPECT_EQ(muslin_mesh_get_landmark(mesh, 9, &name, &vertex), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_get_landmark(mesh, 0, nullptr, &vertex), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_get_landmark(mesh, 0, &name, nullptr), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_get_landmark(nullptr, 0, &name, &vertex), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_get_landmark_count(nullptr, &vertex), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_get_landmark_count(mesh, nullptr), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(name, nullptr);
  EXPECT_EQ(vertex, 77U);
  muslin_mesh_destroy(mesh);
}

TEST(GeneratorInput, NullPointersAreRefused) {
  const muslin_tshirt_def shirt = default_tshirt();
  const muslin_hanger_def hanger = default_hanger();
  muslin_mesh* mesh = nullptr;
  muslin_cloth_def cloth{};
  EXPECT_EQ(muslin_sheet_def_init(nullptr, sizeof(muslin_sheet_def)), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_create_sheet(nullptr, &mesh), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_create_tshirt(&shirt, nullptr), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_mesh_fill_cloth_def(nullptr, &cloth), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_hanger_get_shape_count(&hanger, nullptr), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(muslin_hanger_get_shape(&hanger, 0, nullptr), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(mesh, nullptr);
  muslin_mesh_destroy(nullptr);
}

TEST(GeneratorInput, AnUninitialisedDefinitionIsRefused) {
  EXPECT_THROW(generate(muslin_tshirt_def{}), std::invalid_argument);
}

TEST(GeneratorInput, AShapeIndexPastTheEndLeavesTheOutputAlone) {
  const muslin_hanger_def hanger = default_hanger();
  const std::vector<muslin_shape_def> shapes = generate(hanger);
  muslin_shape_def shape = shapes.front();
  EXPECT_EQ(muslin_hanger_get_shape(&hanger, static_cast<uint32_t>(shapes.size()), &shape),
            MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(vector(shape.center), vector(shapes.front().center));
}

}  // namespace
}  // namespace muslin::testing
