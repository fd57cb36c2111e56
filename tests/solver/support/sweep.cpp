#include "tests/solver/support/sweep.h"

#include <algorithm>
#include <array>
#include <set>

namespace muslin::test {
namespace {

/// Closer than this is touching [m]. It is less than the spacing of the floats that the library returns.
constexpr double kTouching = 1e-9;

double point_to_segment(Vector p, Vector a, Vector b) {
  const Vector along = b - a;
  return distance(p, a + along * std::clamp(dot(p - a, along) / (dot(along, along) + 1e-300), 0.0, 1.0));
}

double point_to_triangle(Vector p, Vector a, Vector b, Vector c) {
  const Vector normal = cross(b - a, c - a);
  const auto within = [&](Vector from, Vector to) { return dot(cross(to - from, p - from), normal) > 0; };
  if (within(a, b) && within(b, c) && within(c, a)) return std::abs(dot(p - a, normal)) / norm(normal);
  return std::min({point_to_segment(p, a, b), point_to_segment(p, b, c), point_to_segment(p, c, a)});
}

double segment_to_segment(Vector a, Vector b, Vector c, Vector d) {
  const Vector normal = cross(b - a, d - c);
  const double s = dot(cross(c - a, d - c), normal) / (dot(normal, normal) + 1e-300);
  return std::min({point_to_segment(a + (b - a) * std::clamp(s, 0.0, 1.0), c, d), point_to_segment(a, c, d),
                   point_to_segment(b, c, d), point_to_segment(c, a, b), point_to_segment(d, a, b)});
}

}  // namespace

void SweepChecker::add(const Mesh& mesh, double radius, bool is_cloth) {
  std::set<Indices> parts;
  for (const uint32_t point : mesh.all()) parts.insert({point});
  if (mesh.points.size() == 2) parts.insert({0, 1});
  for (size_t first = 0; first < mesh.triangles.size(); first += 3) {
    Indices t = {mesh.triangles[first], mesh.triangles[first + 1], mesh.triangles[first + 2]};
    std::ranges::sort(t);
    parts.insert({t, {t[0], t[1]}, {t[0], t[2]}, {t[1], t[2]}});
  }
  for (Indices nodes : parts) {
    for (uint32_t& node : nodes) node += to_.size();
    elements_.push_back({nodes, owner_count_, radius, is_cloth});
  }
  to_.insert(to_.end(), mesh.points.begin(), mesh.points.end());
  ++owner_count_;
}

void SweepChecker::bound(Element& element) const {
  Vector low = to_[element.nodes[0]];
  Vector high = low;
  for (const uint32_t node : element.nodes) {
    for (const Vector& p : {from_[node], to_[node]}) {
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
  }
  const Vector reach = Vector{1, 1, 1} * (element.radius + kTouching);
  element.low = low - reach;
  element.high = high + reach;
}

/// The gap closes no faster than the fastest node of one side moves relative to a node of the other.
std::optional<SweepChecker::Touch> SweepChecker::find_touch(const Element& lesser,
                                                            const Element& greater) const {
  double speed = 0;
  for (const uint32_t a : lesser.nodes) {
    for (const uint32_t b : greater.nodes) {
      if (a == b) return std::nullopt;
      speed = std::max(speed, distance(to_[a] - from_[a], to_[b] - from_[b]));
    }
  }
  std::array<uint32_t, 4> nodes{};
  std::ranges::copy(greater.nodes, std::ranges::copy(lesser.nodes, nodes.begin()).out);
  const auto measure = lesser.nodes.size() == 1 ? point_to_triangle : segment_to_segment;
  for (double share = 0; share <= 1;) {
    const auto at = [&](int k) { return from_[nodes[k]] * (1 - share) + to_[nodes[k]] * share; };
    const double gap = measure(at(0), at(1), at(2), at(3)) - lesser.radius - greater.radius;
    if (!(gap > kTouching)) return Touch{lesser.owner, greater.owner, share, at(0)};
    share += gap / (speed + 1e-300);
  }
  return std::nullopt;
}

std::optional<SweepChecker::Touch> SweepChecker::advance(const std::vector<Points>& targets) {
  from_ = to_;
  to_.clear();
  for (const Points& points : targets) to_.insert(to_.end(), points.begin(), points.end());
  for (Element& element : elements_) bound(element);
  std::ranges::sort(elements_, {}, [](const Element& element) { return element.low.x; });
  for (auto a = elements_.begin(); a != elements_.end(); ++a) {
    for (auto b = a + 1; b != elements_.end() && b->low.x <= a->high.x; ++b) {
      const double apart =
          std::max({a->low.y - b->high.y, b->low.y - a->high.y, a->low.z - b->high.z, b->low.z - a->high.z});
      if (apart > 0 || a->nodes.size() + b->nodes.size() != 4 || !(a->is_cloth || b->is_cloth)) continue;
      const auto touch = a->nodes.size() < b->nodes.size() ? find_touch(*a, *b) : find_touch(*b, *a);
      if (touch) return touch;
    }
  }
  return std::nullopt;
}

}  // namespace muslin::test
