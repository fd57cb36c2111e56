// Surfaces given by formulas, and a gauge on them.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tests/solver/support/api.h"

namespace muslin::test {

using Point = std::array<double, 3>;
/// Maps the unit square into space.
using Formula = std::function<Point(double, double)>;
using GaugeHandle = std::unique_ptr<muslin_gauge, decltype(&muslin_gauge_destroy)>;

struct Specimen {
  std::vector<float> positions;
  std::vector<uint32_t> triangles, stitches;

  /// Adds a grid of cells, each cut in two. With `closed`, its last column of vertices is its first.
  Specimen& add(uint32_t columns, uint32_t rows, const Formula& formula, bool closed = false) {
    const auto first = static_cast<uint32_t>(positions.size() / 3);
    const uint32_t stride = closed ? columns : columns + 1;
    const auto vertex = [&](uint32_t i, uint32_t j) { return first + j * stride + i % stride; };
    for (uint32_t j = 0; j <= rows; ++j) {
      for (uint32_t i = 0; i < stride; ++i) {
        for (const double value : formula(1.0 * i / columns, 1.0 * j / rows))
          positions.push_back(static_cast<float>(value));
        if (i == columns || j == rows) continue;
        triangles.insert(triangles.end(), {vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j),
                                           vertex(i + 1, j + 1), vertex(i, j + 1)});
      }
    }
    return *this;
  }

  [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(positions.size() / 3); }

  [[nodiscard]] muslin_cloth_def def() const {
    muslin_cloth_def cloth = initialised(muslin_cloth_def_init);
    cloth.vertex_count = vertex_count();
    cloth.triangle_count = static_cast<uint32_t>(triangles.size() / 3);
    cloth.stitch_count = static_cast<uint32_t>(stitches.size() / 2);
    cloth.positions = positions.data();
    cloth.triangles = triangles.data();
    cloth.stitches = stitches.data();
    return cloth;
  }

  [[nodiscard]] muslin_shape_def as_shape() const {
    muslin_shape_def shape = initialised(muslin_shape_def_init);
    shape.type = MUSLIN_SHAPE_MESH;
    shape.vertex_count = vertex_count();
    shape.triangle_count = static_cast<uint32_t>(triangles.size() / 3);
    shape.vertices = positions.data();
    shape.triangles = triangles.data();
    return shape;
  }
};

inline GaugeHandle gauge_of(const muslin_cloth_def& def) {
  muslin_gauge* gauge = nullptr;
  check(muslin_gauge_create(&def, &gauge));
  return {gauge, muslin_gauge_destroy};
}

inline GaugeHandle gauge_of(const Specimen& specimen) { return gauge_of(specimen.def()); }

inline void move_to(const GaugeHandle& gauge, const Specimen& specimen) {
  check(muslin_gauge_set_positions(gauge.get(), specimen.positions.data(), specimen.vertex_count()));
}

/// A shape of any kind: `a` is also its centre, and `b` its size or normal.
inline muslin_shape_def shape_of(muslin_shape_type type, const Point& a, const Point& b, double radius = 0) {
  muslin_shape_def shape = initialised(muslin_shape_def_init);
  shape.type = type;
  shape.radius = radius;
  for (size_t k = 0; k < 3; ++k) {
    shape.a[k] = shape.center[k] = a[k];
    shape.b[k] = shape.size[k] = shape.normal[k] = b[k];
  }
  return shape;
}

inline void expect_refusal(muslin_status status, const std::string& words) {
  EXPECT_NE(status, MUSLIN_OK) << words;
  EXPECT_NE(std::string(muslin_last_error()).find(words), std::string::npos) << muslin_last_error();
}

/// Covers the rounding of coordinates of about a metre to floats [m].
inline constexpr double kRounding = 3e-7;

}  // namespace muslin::test
