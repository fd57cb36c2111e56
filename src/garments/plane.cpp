#include "src/garments/plane.h"

#include <cmath>

namespace muslin::garments {

double length(const Polyline& curve) {
  double sum = 0;
  for (size_t i = 1; i < curve.size(); ++i) sum += (curve[i] - curve[i - 1]).norm();
  return sum;
}

uint32_t edge_count(const Polyline& curve, double cell) {
  // Closest as a ratio: n + 1 edges beat n from sqrt(n (n + 1)) cells on.
  const double cells = length(curve) / cell;
  const double fewer = std::floor(cells);
  return static_cast<uint32_t>(cells * cells >= fewer * (fewer + 1) ? fewer + 1 : fewer);
}

Polyline divide(const Polyline& curve, uint32_t edges) {
  const double spacing = length(curve) / edges;
  Polyline points{curve.front()};
  double walked = 0;
  for (size_t i = 1; i < curve.size(); ++i) {
    const Vector2 span = curve[i] - curve[i - 1];
    const double span_length = span.norm();
    while (points.size() < edges) {
      const double ahead = spacing * static_cast<double>(points.size()) - walked;
      if (ahead > span_length) break;
      points.emplace_back(curve[i - 1] + span * (ahead / span_length));
    }
    walked += span_length;
  }
  points.push_back(curve.back());
  return points;
}

}  // namespace muslin::garments
