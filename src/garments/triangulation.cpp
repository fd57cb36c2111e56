#include "src/garments/triangulation.h"

#include <numeric>
#include <stdexcept>
#include <utility>

namespace muslin::garments {
namespace {

// Outlines have straight runs and lattices have points on one circle, so ties are the rule. An angle
// within this many radians of a tie counts as one.
constexpr double kTie = 1e-9;

bool left_of_or_on(const Vector2& a, const Vector2& b, const Vector2& point) {
  return signed_area(a, b, point) >= -kTie * (b - a).squaredNorm();
}

/// Whether the corner (a, b, c) of the polygon that `after` links can be cut off.
bool is_ear(const Polyline& points, const std::vector<uint32_t>& after, const Triangle& corner) {
  const Vector2& a = points[corner[0]];
  const Vector2& b = points[corner[1]];
  const Vector2& c = points[corner[2]];
  if (left_of_or_on(a, c, b)) return false;
  for (uint32_t other = after[corner[2]]; other != corner[0]; other = after[other]) {
    const Vector2& point = points[other];
    if (left_of_or_on(c, a, point) && left_of_or_on(a, b, point) && left_of_or_on(b, c, point)) return false;
  }
  return true;
}

}  // namespace

Triangulation::Triangulation(Polyline outline) : points_(std::move(outline)), leaving_(points_.size()) {
  clip_ears();
  restore_delaunay();
}

void Triangulation::clip_ears() {
  std::vector<uint32_t> after(points_.size());
  std::iota(after.begin(), after.end(), 1);
  after.back() = 0;
  std::vector<uint32_t> outside(points_.size(), kNone);  // the twin of the edge from v to after[v]
  uint32_t a = 0;
  for (size_t left = points_.size(); left >= 3; --left) {
    for (size_t tried = 0; !is_ear(points_, after, {a, after[a], after[after[a]]}); a = after[a]) {
      if (++tried > left) throw std::logic_error("a generated outline is not a simple polygon");
    }
    const uint32_t b = after[a];
    const uint32_t c = after[b];
    const uint32_t first = add_triangle();
    set_triangle(first, {a, b, c}, {outside[a], outside[b], left == 3 ? outside[c] : kNone});
    after[a] = c;
    outside[a] = first + 2;
    a = c;
  }
}

uint32_t Triangulation::add_triangle() {
  const auto first = static_cast<uint32_t>(starts_.size());
  starts_.resize(first + 3);
  twins_.resize(first + 3);
  return first;
}

void Triangulation::set_triangle(uint32_t first_edge, const Triangle& vertices, const Triangle& twins) {
  for (uint32_t k = 0; k < 3; ++k) {
    const uint32_t edge = first_edge + k;
    starts_[edge] = vertices[k];
    leaving_[vertices[k]] = edge;
    twins_[edge] = twins[k];
    if (twins[k] != kNone) twins_[twins[k]] = edge;
  }
}

double Triangulation::height_over(uint32_t edge, const Vector2& point) const {
  const Vector2 span = start(next(edge)) - start(edge);
  return cross(span, point - start(edge)) / span.squaredNorm();
}

uint32_t Triangulation::worst_edge(uint32_t first_edge, const Vector2& point) const {
  uint32_t worst = first_edge;
  for (const uint32_t edge : {first_edge + 1, first_edge + 2}) {
    if (height_over(edge, point) < height_over(worst, point)) worst = edge;
  }
  return worst;
}

uint32_t Triangulation::locate(const Vector2& point) const {
  uint32_t edge = leaving_.back();
  for (size_t steps = 0; edge != kNone && steps < starts_.size(); ++steps) {
    const uint32_t first = edge - edge % 3;
    const uint32_t worst = worst_edge(first, point);
    if (height_over(worst, point) >= -kTie) return first;
    edge = twins_[worst];
  }
  // The walk ran into a bay of the outline.
  for (uint32_t first = 0; first < starts_.size(); first += 3) {
    if (height_over(worst_edge(first, point), point) >= -kTie) return first;
  }
  throw std::logic_error("a generated point lies outside its outline");
}

void Triangulation::insert(const Vector2& point) {
  const uint32_t old = locate(point);
  const auto vertex = static_cast<uint32_t>(points_.size());
  points_.push_back(point);
  leaving_.push_back(kNone);
  const Triangle corners{starts_[old], starts_[old + 1], starts_[old + 2]};
  const Triangle outer{twins_[old], twins_[old + 1], twins_[old + 2]};
  const Triangle one_ring{old, add_triangle(), add_triangle()};
  for (uint32_t k = 0; k < 3; ++k) {
    set_triangle(one_ring[k], {corners[k], corners[(k + 1) % 3], vertex},
                 {outer[k], one_ring[(k + 1) % 3] + 2, one_ring[(k + 2) % 3] + 1});
  }
  // A point on an edge leaves a triangle with no area, which the first flip removes.
  for (const uint32_t edge : one_ring) flip_from(edge);
}

bool Triangulation::needs_flip(uint32_t edge) const {
  if (twins_[edge] == kNone) return false;
  // The two angles that face the edge add up to more than pi when the sine of their sum is negative.
  const Vector2 ca = start(edge) - start(previous(edge));
  const Vector2 cb = start(next(edge)) - start(previous(edge));
  const Vector2 db = start(next(edge)) - start(previous(twins_[edge]));
  const Vector2 da = start(edge) - start(previous(twins_[edge]));
  const double sine = cross(ca, cb) * db.dot(da) + ca.dot(cb) * cross(db, da);
  return sine < 0 && sine * sine > kTie * kTie * ca.squaredNorm() * cb.squaredNorm() * da.squaredNorm() *
                                       db.squaredNorm();
}

void Triangulation::flip_from(uint32_t edge) {
  suspects_.push_back(edge);
  while (!suspects_.empty()) {
    const uint32_t ab = suspects_.back();
    suspects_.pop_back();
    if (!needs_flip(ab)) continue;
    const uint32_t ba = twins_[ab];
    const Triangle cad{starts_[previous(ab)], starts_[ab], starts_[previous(ba)]};
    const Triangle dbc{cad[2], starts_[ba], cad[0]};
    const uint32_t first = ab - ab % 3;
    const uint32_t second = ba - ba % 3;
    const Triangle cad_twins{twins_[previous(ab)], twins_[next(ba)], second + 2};
    const Triangle dbc_twins{twins_[previous(ba)], twins_[next(ab)], first + 2};
    set_triangle(first, cad, cad_twins);
    set_triangle(second, dbc, dbc_twins);
    suspects_.insert(suspects_.end(), {first, first + 1, second, second + 1});
  }
}

void Triangulation::restore_delaunay() {
  for (uint32_t edge = 0; edge < starts_.size(); ++edge) {
    if (edge < twins_[edge]) flip_from(edge);
  }
}

void Triangulation::try_move(uint32_t vertex, const Vector2& to) {
  bool upright = true;
  for_each_around(
      vertex, [&](const Vector2& b, const Vector2& c) { upright = upright && signed_area(to, b, c) > 0; });
  if (upright) points_[vertex] = to;
}

std::vector<Triangle> Triangulation::triangles() const {
  std::vector<Triangle> all(starts_.size() / 3);
  for (size_t edge = 0; edge < starts_.size(); ++edge) all[edge / 3][edge % 3] = starts_[edge];
  return all;
}

}  // namespace muslin::garments
