// Closest points of the two sides of a pair. Every region's candidate is evaluated and the nearest kept:
// in float, the usual case analysis picks the wrong region for thin triangles and resting edges.
#pragma once

#include "kernels/data/topology.h"
#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// Something at each of a pair's four nodes: a point and a triangle, or two edges.
template <class Real>
struct Quad {
  Vec3<Real> at[4];
};

template <class Real>
struct Closest {
  Vec4<Real> weights;  ///< The sum of weight times node leads from the second side to the first.
  Vec3<Real> normal;   ///< The direction of that sum; zero where the sides meet with no direction.
  Real distance;       ///< Negative for a point inside a solid.
  Real crosswise;      ///< The squared sine of the angle between edges; 1 for other pairs.
};

template <class Mask, class Real>
MUSLIN_FN Closest<Real> select(Mask condition, const Closest<Real>& a, const Closest<Real>& b) {
  return {{select(condition, a.weights.xyz, b.weights.xyz), select(condition, a.weights.w, b.weights.w)},
          select(condition, a.normal, b.normal),
          select(condition, a.distance, b.distance),
          select(condition, a.crosswise, b.crosswise)};
}

/// The weighted sum, formed from differences so that nothing common to the nodes costs digits.
template <class Real>
MUSLIN_FN Vec3<Real> combine(const Vec4<Real>& weights, const Quad<Real>& q) {
  return (q.at[0] - q.at[3]) * weights.xyz.x + (q.at[1] - q.at[3]) * weights.xyz.y +
         (q.at[2] - q.at[3]) * weights.xyz.z;
}

/// The fraction of `edge` at which it is nearest to `point`, both measured from the edge's start.
template <class Real>
MUSLIN_FN Real along_edge(Vec3<Real> point, Vec3<Real> edge) {
  return saturate(dot(point, edge) / (norm_squared(edge) + Real(kTiny)));
}

/// Takes out of `offset`, which starts at the fraction `at` of `edge`, the rounding error that lies along the
/// edge. In the normal of a narrow gap, that error would have the whole edge for a lever.
template <class Real>
MUSLIN_FN Vec3<Real> square_with(Vec3<Real> offset, Vec3<Real> edge, Real at) {
  const Real slant = dot(offset, edge) / (norm_squared(edge) + Real(kTiny));
  return offset - edge * select(at > Real(0) && at < Real(1), slant, Real(0));
}

/// `depth` is how far a solid reaches behind the triangle. Where `unbounded`, it stands for its whole plane.
template <class Real, class Mask>
MUSLIN_FN Closest<Real> closest_point_triangle(const Quad<Real>& q, Real depth, Mask unbounded) {
  const Vec3<Real> ab = q.at[2] - q.at[1];
  const Vec3<Real> ac = q.at[3] - q.at[1];
  const Vec3<Real> ap = q.at[0] - q.at[1];
  const Vec3<Real> bc = q.at[3] - q.at[2];
  const Vec3<Real> bp = q.at[0] - q.at[2];

  const Real on_ab = along_edge(ap, ab);
  const Real on_ac = along_edge(ap, ac);
  const Real on_bc = along_edge(bp, bc);
  const Vec3<Real> from_ab = ap - ab * on_ab;
  const Vec3<Real> from_ac = ap - ac * on_ac;
  const Vec3<Real> from_bc = bp - bc * on_bc;
  const auto ac_wins = norm_squared(from_ac) < norm_squared(from_ab);
  Vec3<Real> from_edge = select(ac_wins, from_ac, from_ab);
  const auto bc_wins = norm_squared(from_bc) < norm_squared(from_edge);
  from_edge = square_with(select(bc_wins, from_bc, from_edge), select(bc_wins, bc, select(ac_wins, ac, ab)),
                          select(bc_wins, on_bc, select(ac_wins, on_ac, on_ab)));
  const Real edge_b = select(bc_wins, Real(1) - on_bc, select(ac_wins, Real(0), on_ab));
  const Real edge_c = select(bc_wins, on_bc, select(ac_wins, on_ac, Real(0)));

  const Vec3<Real> face = cross(ab, ac);
  const Real inverse_size = Real(1) / norm(face);
  const Vec3<Real> up = face * inverse_size;
  const Vec3<Real> around = cross(up, ap) * inverse_size;
  const Real face_b = dot(around, ac);
  const Real face_c = -dot(around, ab);
  const Real height = dot(up, ap);
  // The slack closes the crack between two triangles of one face. A sliver, whose normal is noise, has only
  // edges.
  const Real slack = Real(-1e-6F);
  const auto over = unbounded || (face_b > slack && face_c > slack && Real(1) - face_b - face_c > slack &&
                                  norm_squared(face) > norm_squared(ab) * norm_squared(ac) * Real(1e-8F));
  const auto behind = height < -depth && !unbounded;

  const Real b = select(over, face_b, edge_b);
  const Real c = select(over, face_c, edge_c);
  const Real edge_distance = norm(from_edge);
  return {{{Real(1), b + c - Real(1), -b}, -c},
          select(over, select(behind, -up, up), from_edge * (Real(1) / edge_distance)),
          select(over, select(behind, -height, height), edge_distance),
          Real(1)};
}

template <class Real>
MUSLIN_FN Closest<Real> closest_edge_edge(const Quad<Real>& q) {
  const Vec3<Real> first = q.at[1] - q.at[0];
  const Vec3<Real> second = q.at[3] - q.at[2];
  const Vec3<Real> between = q.at[2] - q.at[0];
  // Cross products keep their digits for nearly parallel edges, where a c - b^2 has none. What error is
  // left slides along the edges, and the two projections take that out of the distance.
  const Vec3<Real> common = cross(first, second);
  const Real common_squared = norm_squared(common);
  const Real on_line = saturate(dot(cross(between, second), common) / (common_squared + Real(kTiny)));
  const Real t = along_edge(first * on_line - between, second);
  const Vec3<Real> on_second = between + second * t;
  const Real s = along_edge(on_second, first);
  const Real crosswise = common_squared / (norm_squared(first) * norm_squared(second) + Real(kTiny));
  const Vec3<Real> rough = first * s - on_second;
  const auto inside_second = t > Real(0) && t < Real(1);
  const auto crossing = inside_second && s > Real(0) && s < Real(1) && crosswise > Real(1e-4F);
  const Vec3<Real> apart =
      select(crossing, common * (dot(rough, common) / (common_squared + Real(kTiny))),
             square_with(rough, select(inside_second, second, first), select(inside_second, t, s)));
  const Real distance = norm(apart);
  return {{{Real(1) - s, s, t - Real(1)}, -t}, apart * (Real(1) / distance), distance, crosswise};
}

/// `kind` is a PairKind in each lane.
template <class Real>
MUSLIN_FN auto is_kind(Real kind, PairKind which) {
  return kind == Real(static_cast<float>(which));
}

template <class Real>
MUSLIN_FN Closest<Real> closest(const Quad<Real>& q, Real kind, Real depth) {
  const auto edges = is_kind(kind, kEdgeEdge);
  const auto planes = is_kind(kind, kPointPlane);
  if (!any(edges)) return closest_point_triangle(q, depth, planes);
  const Closest<Real> of_edges = closest_edge_edge(q);
  if (!any(!edges)) return of_edges;
  return select(edges, of_edges, closest_point_triangle(q, depth, planes));
}

/// The least of the first side along `normal`, less the greatest of the second. Of positions, it is a lower
/// bound on the distance; of displacements, a lower bound on how that changes.
template <class Real>
MUSLIN_FN Real slab_width(const Quad<Real>& q, Vec3<Real> normal, Real kind) {
  const auto edges = is_kind(kind, kEdgeEdge);
  const Real h0 = dot(normal, q.at[0] - q.at[3]);
  const Real h1 = dot(normal, q.at[1] - q.at[3]);
  const Real second = max(dot(normal, q.at[2] - q.at[3]), Real(0));
  return select(edges, min(h0, h1) - second, h0 - max(h1, second));
}

template <class Real>
MUSLIN_FN Quad<Real> moved(const Quad<Real>& q, const Quad<Real>& by, Real fraction) {
  Quad<Real> result;
  for (int k = 0; k < 4; ++k) result.at[k] = (q.at[k] - q.at[3]) + (by.at[k] - by.at[3]) * fraction;
  return result;
}

/// The records at a pair's four nodes: their vectors, and their numbers apart.
template <class Real>
struct AtNodes {
  Quad<Real> xyz;
  Vec4<Real> numbers;
};

template <class Real, class Record, int kRow>
MUSLIN_FN AtNodes<Real> gather_nodes(const Record* records, const int (&node)[4][kRow], int lane) {
  Vec4<Real> at[4];
  for (int k = 0; k < 4; ++k) {
    const auto [xyz, number] = gather<Real>(records, node[k] + lane);
    at[k] = {xyz, number};
  }
  return {{{at[0].xyz, at[1].xyz, at[2].xyz, at[3].xyz}}, {{at[0].w, at[1].w, at[2].w}, at[3].w}};
}

/// How readily the closest points give way: the sum of weight^2 / mass.
template <class Real>
MUSLIN_FN Real inverse_mass(const Vec4<Real>& weights, const Vec4<Real>& inverse_masses) {
  return dot(times(weights.xyz, weights.xyz), inverse_masses.xyz) + weights.w * weights.w * inverse_masses.w;
}

/// The closest point of the pair's first side that is cloth. `x` holds positions and inverse masses.
template <class Real>
MUSLIN_FN Vec3<Real> point_on_cloth(const AtNodes<Real>& x, const Vec4<Real>& weights) {
  const Vec3<Real>* at = x.xyz.at;
  const Vec3<Real> on_first = at[0] + (at[1] - at[0]) * max(weights.xyz.y, Real(0));
  const auto cloth_first = x.numbers.xyz.x > Real(0);
  return select(cloth_first && x.numbers.xyz.y == Real(0), at[0],
                select(cloth_first, on_first, on_first - combine(weights, x.xyz)));
}

MUSLIN_FN float weight_of(const Vec4<float>& weights, uint32_t slot) {
  float weight = 0;
  __builtin_memcpy(&weight, reinterpret_cast<const char*>(&weights) + slot * sizeof weight, sizeof weight);
  return weight;
}

}  // namespace muslin::MUSLIN_TARGET
