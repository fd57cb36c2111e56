#include "tools/render/scales.h"

namespace muslin::tools {
namespace {

constexpr int kForceDecades = 3;

double greatest_stretch(const Corners& rest, const Corners& now) {
  const auto metric = [](const Corners& corners) -> Eigen::Matrix2d {
    const Vector3 a = corners[1] - corners[0], b = corners[2] - corners[0];
    return Eigen::Matrix2d{{a.dot(a), a.dot(b)}, {a.dot(b), b.dot(b)}};
  };
  if (metric(rest).determinant() <= 0) return 0;
  // The eigenvalues of this matrix are the squares of the principal stretches.
  const Eigen::Matrix2d squared = metric(rest).inverse() * metric(now);
  const double mean = squared.trace() / 2, product = squared.determinant();
  return std::sqrt(mean + std::sqrt(std::max(mean * mean - product, 0.0))) - 1;
}

/// Calls visit(the frame's vertices, the corners at rest) for each triangle.
template <class Visit>
void for_each_rest_triangle(const muslin_contents& contents, const muslin_frame& frame, const Visit& visit) {
  for (const muslin_cloth_entry& cloth : cloths_of(contents)) {
    const Mesh rest = mesh_of(*cloth.def);
    for (size_t t = 0; t < rest.triangles.size(); ++t) {
      const uint32_t* corners = &frame.triangles[3 * (cloth.first_triangle + t)];
      visit(Triangle{corners[0], corners[1], corners[2]},
            rest.uv.empty() ? rest.corners(rest.triangles[t]) : rest.uv[t]);
    }
  }
}

std::vector<double> stretch_at_vertices(const muslin_contents& contents, const muslin_frame& frame) {
  const Mesh now = from_arrays(positions_of(frame), {});
  std::vector<double> sums(now.positions.size()), areas(sums.size());
  for_each_rest_triangle(contents, frame, [&](const Triangle& triangle, const Corners& rest) {
    const double stretch = greatest_stretch(rest, now.corners(triangle)), weight = area(rest);
    for (const uint32_t vertex : triangle) {
      sums[vertex] += stretch * weight;
      areas[vertex] += weight;
    }
  });
  for (size_t vertex = 0; vertex < sums.size(); ++vertex)
    sums[vertex] /= areas[vertex] > 0 ? areas[vertex] : 1;
  return sums;
}

std::vector<double> pressure_at_vertices(const muslin_contents& contents, const muslin_frame& frame) {
  const std::span parents(frame.parents, frame.vertex_count);
  std::vector<double> areas(contents.vertex_count), pressures;
  for_each_rest_triangle(contents, frame, [&](const Triangle& triangle, const Corners& rest) {
    for (const uint32_t vertex : triangle) areas[parents[vertex]] += area(rest) / 3;
  });
  for (const uint32_t parent : parents)
    pressures.push_back(areas[parent] > 0 ? frame.contact_forces[parent] / areas[parent] : 0);
  return pressures;
}

}  // namespace

std::vector<double> quantity_at_vertices(Style style, const muslin_contents& contents,
                                         const muslin_frame& frame) {
  if (!has_scale(style)) return {};
  return style == Style::kStretch ? stretch_at_vertices(contents, frame)
                                  : pressure_at_vertices(contents, frame);
}

double choose_scale_top(Style style, std::vector<double> values) {
  const double min_top = style == Style::kStretch ? 0.002 : 10;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return min_top;
  // Force concentrates on a few vertices, so its scale uses a higher percentile.
  const auto high = values.end() - 1 - std::ssize(values) / (style == Style::kStretch ? 100 : 1000);
  std::nth_element(values.begin(), high, values.end());
  const double wanted = std::max(*high, min_top);
  const double decade = std::pow(10, std::ceil(std::log10(wanted)));
  if (style == Style::kForce || wanted > decade / 2) return decade;
  return wanted > decade / 5 ? decade / 2 : decade / 5;
}

double fraction_of_scale(Style style, double value, double top) {
  if (!(value > 0)) return 0;
  return std::clamp(style == Style::kStretch ? value / top : 1 + std::log10(value / top) / kForceDecades, 0.0,
                    1.0);
}

std::vector<std::string> scale_ticks(Style style, double top) {
  if (style == Style::kStretch) return {"0", concat(50 * top), concat(100 * top, " %")};
  std::vector<std::string> ticks;
  for (int decade = kForceDecades; decade >= 0; --decade) ticks.push_back(concat(top / std::pow(10, decade)));
  ticks.back() += " Pa";
  return ticks;
}

}  // namespace muslin::tools
