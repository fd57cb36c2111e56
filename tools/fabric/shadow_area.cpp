#include "tools/fabric/shadow_area.h"

namespace muslin::tools {
namespace {

constexpr size_t kScanLines = 2000;

struct Span {
  double low = Bounds::kFar, high = -Bounds::kFar;
};

/// Where the line at `y` is within the triangle. Its `low` is above its `high` if it is nowhere.
Span crossing(const std::array<Vec3, 3>& corners, double y) {
  Span span;
  for (size_t k = 0; k < 3; ++k) {
    const Vec3& a = corners[k];
    const Vec3& b = corners[(k + 1) % 3];
    if ((a.y <= y) == (b.y <= y)) continue;
    const double x = std::lerp(a.x, b.x, (y - a.y) / (b.y - a.y));
    span = {std::min(span.low, x), std::max(span.high, x)};
  }
  return span;
}

double length_of_union(std::vector<Span>& spans) {
  std::ranges::sort(spans, {}, &Span::low);
  double length = 0;
  double reached = -Bounds::kFar;
  for (const Span& span : spans) {
    length += std::max(0.0, span.high - std::max(span.low, reached));
    reached = std::max(reached, span.high);
  }
  return length;
}

}  // namespace

double shadow_area(const Mesh& mesh) {
  const Bounds box = mesh.bounds();
  const double spacing = box.size().y / kScanLines;
  if (!(spacing > 0)) return 0;
  std::vector<std::vector<Span>> lines(kScanLines);
  const auto line_at = [&](double y) {
    return std::min(static_cast<size_t>((y - box.low.y) / spacing), kScanLines - 1);
  };
  for (const Triangle& triangle : mesh.triangles) {
    const std::array<Vec3, 3> corners = mesh.corners(triangle);
    const auto [low, high] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    for (size_t line = line_at(low); line <= line_at(high); ++line) {
      const Span span = crossing(corners, box.low.y + (static_cast<double>(line) + 0.5) * spacing);
      if (span.low < span.high) lines[line].push_back(span);
    }
  }
  double area = 0;
  for (std::vector<Span>& spans : lines) area += length_of_union(spans) * spacing;
  return area;
}

}  // namespace muslin::tools
