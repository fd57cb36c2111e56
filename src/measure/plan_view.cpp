#include "src/measure/plan_view.h"

#include <algorithm>
#include <utility>

#include "src/geometry/closest.h"

namespace muslin::measure {
namespace {

/// The area is cut into at least this many even strips, and again at the end of every contour.
constexpr int kMinStrips = 1000;

double x_at(const Vector2& a, const Vector2& b, double y) {
  return a.x() + (b.x() - a.x()) * (y - a.y()) / (b.y() - a.y());
}

/// Each step is a place along a line, and how many layers end there.
double covered_length(std::vector<std::pair<double, int>>& steps) {
  std::sort(steps.begin(), steps.end());
  double length = 0;
  int layers = 0;
  for (size_t i = 1; i < steps.size(); ++i) {
    layers -= steps[i - 1].second;
    if (layers > 0) length += steps[i].first - steps[i - 1].first;
  }
  return length;
}

}  // namespace

double covered_area(std::vector<Contour> contours) {
  if (contours.empty()) return 0;
  std::vector<double> levels;
  for (Contour& contour : contours) {
    if (contour.from.y() > contour.to.y()) contour = {contour.to, contour.from, -contour.layers_to_left};
    levels.insert(levels.end(), {contour.from.y(), contour.to.y()});
  }
  const auto [low, high] = std::ranges::minmax(levels);
  for (int k = 1; k < kMinStrips; ++k) levels.push_back(low + (high - low) * k / kMinStrips);
  std::sort(levels.begin(), levels.end());
  std::ranges::sort(contours, {}, [](const Contour& contour) { return contour.from.y(); });

  // Within a strip the covered length is linear in y until contours cross, so its middle gives its mean.
  double area = 0;
  std::vector<const Contour*> active;
  std::vector<std::pair<double, int>> steps;
  auto next = contours.begin();
  for (size_t i = 1; i < levels.size(); ++i) {
    const double bottom = levels[i - 1], top = levels[i];
    if (bottom == top) continue;
    for (; next != contours.end() && next->from.y() <= bottom; ++next) active.push_back(&*next);
    std::erase_if(active, [&](const Contour* contour) { return contour->to.y() <= bottom; });
    steps.clear();
    for (const Contour* contour : active)
      steps.emplace_back(x_at(contour->from, contour->to, (bottom + top) / 2), contour->layers_to_left);
    area += covered_length(steps) * (top - bottom);
  }
  return area;
}

double distance_to_outline(const std::vector<Vector2>& corners, const Vector2& point) {
  double min_distance = kInfinity;
  bool inside = false;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Vector2 &a = corners[i], &b = corners[(i + 1) % corners.size()];
    min_distance = std::min(min_distance, distance_to_segment(point, a, b));
    if ((a.y() > point.y()) != (b.y() > point.y()) && x_at(a, b, point.y()) > point.x()) inside = !inside;
  }
  return inside ? -min_distance : min_distance;
}

}  // namespace muslin::measure
