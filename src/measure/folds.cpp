#include "src/measure/folds.h"

#include <algorithm>
#include <map>
#include <optional>

#include "src/measure/arguments.h"
#include "src/tangles/surface.h"

namespace muslin::measure {
namespace {

/// Midpoints lie this many to a fine span, or further apart if a side of the torso would have too many.
constexpr double kSamplesPerFineSpan = 4;
constexpr double kMaxSamplesPerSide = 200;
constexpr double kMinSpan = 1e-4;

/// The torso's rectangle, with the spans running `along` it.
struct Window {
  Vector3 center, along, aside;
  double length, breadth;

  [[nodiscard]] double place_along(const Vector3& p) const { return along.dot(p - center); }
};

/// Where a plane passes through one triangle.
struct Cut {
  std::array<std::uint64_t, 2> edges;  ///< With seams welded.
  std::array<MaterialPoint, 2> ends;
};

/// Cuts that join end to start.
struct Line {
  std::vector<Cut> cuts;
  std::vector<double> distances{0};  ///< To the start of each, and to the end of the last [m].

  [[nodiscard]] MaterialPoint at(double distance) const {
    const auto i = std::upper_bound(distances.begin() + 1, distances.end() - 1, distance) - distances.begin();
    const auto& [start, end] = cuts[i - 1].ends;
    const double length = distances[i] - distances[i - 1];
    const double fraction = length > 0 ? (distance - distances[i - 1]) / length : 0;
    return {start.vertices, start.weights + fraction * (end.weights - start.weights)};
  }
};

std::optional<Cut> cut_triangle(const TangleScene& cloth, const tangles::Face& triangle, const Window& window,
                                double level) {
  Cut cut{};
  int found = 0;
  for (int k = 0; k < 3; ++k) {
    const int a = cloth.seam_key[triangle.points[k]], b = cloth.seam_key[triangle.points[(k + 1) % 3]];
    const double at_a = window.aside.dot(cloth.points[a] - window.center) - level;
    const double at_b = window.aside.dot(cloth.points[b] - window.center) - level;
    if ((at_a > 0) == (at_b > 0)) continue;
    const double fraction = at_a / (at_a - at_b);
    cut.edges[found] = edge_key(a, b);
    cut.ends[found++] = {triangle.points,
                         (1 - fraction) * Vector3::Unit(k) + fraction * Vector3::Unit((k + 1) % 3)};
  }
  if (found == 0) return std::nullopt;
  const auto [low, high] = std::minmax({window.place_along(cut.ends[0].place(cloth.points)),
                                        window.place_along(cut.ends[1].place(cloth.points))});
  return low < window.length / 2 && high > -window.length / 2 ? std::optional(cut) : std::nullopt;
}

/// The lines in which the plane at `level` meets the cloth within the window.
std::vector<Line> section(const TangleScene& cloth, const Window& window, double level) {
  std::vector<Cut> cuts;
  std::map<std::uint64_t, std::vector<size_t>> unwalked;
  for (const tangles::Face& triangle : cloth.cloth) {
    const std::optional<Cut> cut = cut_triangle(cloth, triangle, window, level);
    if (!cut) continue;
    for (const std::uint64_t edge : cut->edges) unwalked[edge].push_back(cuts.size());
    cuts.push_back(*cut);
  }
  std::vector<Line> lines;
  const auto walk = [&](std::uint64_t edge) {
    Line& line = lines.emplace_back();
    while (!unwalked[edge].empty()) {
      const size_t index = unwalked[edge].back();
      Cut cut = cuts[index];
      for (const std::uint64_t end : cut.edges) std::erase(unwalked[end], index);
      if (cut.edges[0] != edge) cut = {{cut.edges[1], cut.edges[0]}, {cut.ends[1], cut.ends[0]}};
      line.distances.push_back(line.distances.back() +
                               (cut.ends[1].place(cloth.points) - cut.ends[0].place(cloth.points)).norm());
      line.cuts.push_back(cut);
      edge = cut.edges[1];
    }
  };
  // Lines with loose ends go first, so that only a closed one is entered in its middle.
  for (const size_t cuts_at_start : {1, 2}) {
    for (const auto& [edge, at_edge] : unwalked) {
      if (at_edge.size() == cuts_at_start) walk(edge);
    }
  }
  return lines;
}

/// The middles of equal parts of a length, none longer than `spacing`, counted from its own middle.
std::vector<double> spread_over(double length, double spacing) {
  const int count = std::max(1, static_cast<int>(std::ceil(length / spacing)));
  std::vector<double> places(count);
  for (int i = 0; i < count; ++i) places[i] = length * ((i + 0.5) / count - 0.5);
  return places;
}

std::vector<Span> lay_spans(const TangleScene& cloth, const Window& window, const muslin_torso_def& def) {
  const double spacing =
      std::max(def.fine_span / kSamplesPerFineSpan, std::max(def.width, def.height) / kMaxSamplesPerSide);
  const auto outside = [&](const MaterialPoint& point) {
    return std::abs(window.place_along(point.place(cloth.points))) > window.length / 2;
  };
  std::vector<Span> spans;
  for (const double level : spread_over(window.breadth, spacing)) {
    for (const Line& line : section(cloth, window, level)) {
      const double length = line.distances.back();
      if (length < def.broad_span) continue;
      for (const double offset : spread_over(length - def.broad_span, spacing)) {
        const double middle = length / 2 + offset;
        const auto ends = [&](double span) {
          return std::array{line.at(middle - span / 2), line.at(middle + span / 2)};
        };
        const Span span{line.at(middle), ends(def.broad_span), ends(def.fine_span)};
        if (!outside(span.broad[0]) && !outside(span.broad[1])) spans.push_back(span);
      }
    }
  }
  return spans;
}

/// To the midpoint from the line through the ends, at right angles.
Vector3 depth(const std::vector<Vector3>& points, const MaterialPoint& middle,
              const std::array<MaterialPoint, 2>& ends) {
  const Vector3 start = ends[0].place(points);
  const Vector3 chord = (ends[1].place(points) - start).normalized(), offset = middle.place(points) - start;
  return offset - chord * chord.dot(offset);
}

/// The RMS depths of the broad spans and of the fine ones.
Vector2 rms_depths(const std::vector<Vector3>& points, const std::vector<Span>& spans,
                   double gentle_fraction) {
  Vector2 sum = Vector2::Zero();
  for (const Span& span : spans) {
    const Vector3 broad = depth(points, span.middle, span.broad);
    const Vector3 fine = depth(points, span.middle, span.fine) - gentle_fraction * broad;
    sum += Vector2(broad.squaredNorm(), fine.squaredNorm());
  }
  return (sum / std::max(1.0, static_cast<double>(spans.size()))).cwiseSqrt();
}

}  // namespace

Vector3 MaterialPoint::place(const std::vector<Vector3>& points) const {
  return blend<Vector3>({points[vertices[0]], points[vertices[1]], points[vertices[2]]}, weights);
}

Torso::Torso(const TangleScene& cloth, const muslin_torso_def& def)
    : gentle_fraction_(std::pow(def.fine_span / def.broad_span, 2)) {
  require_range("width", def.width, kMinSpan, kLargestValue);
  require_range("height", def.height, kMinSpan, kLargestValue);
  require_range("broad_span", def.broad_span, kMinSpan, kLargestValue);
  require_range("fine_span", def.fine_span, kMinSpan, kLargestValue);
  if (def.fine_span >= def.broad_span) reject("fine_span must be shorter than broad_span");
  const Vector3 center = checked_vector("center", def.center), up = checked_direction("up", def.up);
  const Vector3 front = checked_direction("across", def.across).cross(up);
  if (front.norm() < 1e-6) reject("across must not be parallel to up");
  const Vector3 across = up.cross(front).normalized();
  across_ = lay_spans(cloth, {center, across, up, def.width, def.height}, def);
  upright_ = lay_spans(cloth, {center, up, across, def.height, def.width}, def);
}

muslin_folds Torso::folds(const std::vector<Vector3>& points) const {
  const Vector2 vertical = rms_depths(points, across_, gentle_fraction_);
  const Vector2 horizontal = rms_depths(points, upright_, gentle_fraction_);
  muslin_folds folds{};
  folds.vertical_count = static_cast<uint32_t>(across_.size());
  folds.horizontal_count = static_cast<uint32_t>(upright_.size());
  folds.broad_vertical = vertical[0];
  folds.broad_horizontal = horizontal[0];
  folds.fine_vertical = vertical[1];
  folds.fine_horizontal = horizontal[1];
  return folds;
}

}  // namespace muslin::measure
