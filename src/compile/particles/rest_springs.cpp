#include "src/compile/particles/rest_springs.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace muslin {
namespace {

/// An angle counts as right if its cosine is below this, and two threads as one if theirs is above that.
constexpr double kRightCosine = 0.1;
constexpr double kStraightCosine = 0.5;
/// Across a fold that is pressed flat, a spring would have no length, and so no direction [m].
constexpr double kMinSpring = 1e-7;

/// An edge as one triangle has it, laid flat.
struct FlatSide {
  std::array<int, 2> ends;  ///< The lesser first.
  int tip, triangle;
  std::array<Vector2, 2> at;
  Vector2 tip_at;

  [[nodiscard]] Vector2 along() const { return at[1] - at[0]; }
  [[nodiscard]] bool faces_right_angle() const {
    return std::abs((at[0] - tip_at).normalized().dot((at[1] - tip_at).normalized())) < kRightCosine;
  }
  /// The tip's place along the edge, and its height over it.
  [[nodiscard]] Vector2 tip_place() const {
    const Vector2 axis = along().normalized();
    const Vector2 arm = tip_at - at[0];
    return {arm.dot(axis), std::abs(axis.x() * arm.y() - axis.y() * arm.x())};
  }
};
using FlatEdge = std::span<const FlatSide>;

/// A side of a rectangle, seen from one of its ends.
struct Thread {
  int far_end;
  Vector2 start, along;
  double width, stiffness;
  int panel;
};

double warp_cosine_squared(const Vector2& direction) {
  return direction.y() * direction.y() / direction.squaredNorm();
}

/// A spring across a fold of angle t shortens by t^2 a b / (2 (a + b)), where a and b are its ends' distances
/// from the fold, so it is never linear in t. This gives it a hinge's energy at one radian.
double stiffness_across_fold(double hinge_stiffness, double a, double b) {
  return hinge_stiffness * std::pow(2 * (a + b) / (a * b), 2);
}

class SpringMaker {
 public:
  explicit SpringMaker(const Cloth& cloth)
      : cloth_(cloth),
        rest_(*cloth.rest),
        in_rectangle_(rest_.triangles.size()),
        threads_(rest_.points.size()) {
    for (int index = 0; index < std::ssize(rest_.triangles); ++index) {
      const RestTriangle& triangle = rest_.triangles[index];
      for (int tip = 0; tip < 3; ++tip) {
        int a = (tip + 1) % 3;
        int b = (tip + 2) % 3;
        if (triangle.vertices[a] > triangle.vertices[b]) std::swap(a, b);
        sides_.push_back({{triangle.vertices[a], triangle.vertices[b]},
                          triangle.vertices[tip],
                          index,
                          {triangle.flat[a], triangle.flat[b]},
                          triangle.flat[tip]});
      }
    }
    std::ranges::sort(sides_, {}, [](const FlatSide& side) { return std::tie(side.ends, side.tip); });
  }

  std::vector<RestSpring> make() && {
    std::vector<FlatEdge> structural;
    for (auto first = sides_.cbegin(); first != sides_.cend();) {
      const auto last =
          std::find_if(first, sides_.cend(), [&](const FlatSide& side) { return side.ends != first->ends; });
      const FlatEdge edge(&*first, static_cast<size_t>(last - first));
      if (edge.size() <= 2 && std::ranges::all_of(edge, &FlatSide::faces_right_angle)) {
        add_diagonals(edge);
      } else {
        structural.push_back(edge);
      }
      first = last;
    }
    for (const FlatEdge edge : structural) add_edge(edge);
    for (int vertex = 0; vertex < std::ssize(threads_); ++vertex) join_threads(vertex);
    return std::move(springs_);
  }

 private:
  [[nodiscard]] const RestTriangle& triangle_of(const FlatSide& side) const {
    return rest_.triangles[side.triangle];
  }
  [[nodiscard]] const Fabric& fabric_of(const FlatSide& side) const {
    return cloth_.fabrics[triangle_of(side).panel];
  }

  /// Each triangle gives its edge a modulus times its area over the edge's length squared (Van Gelder, 1998).
  template <class Modulus>
  [[nodiscard]] RestSpring along_edge(FlatEdge edge, SpringKind kind, const Modulus& modulus) const {
    RestSpring spring = {edge[0].ends, kind, 0, 0, triangle_of(edge[0]).panel, edge[0].along()};
    for (const FlatSide& side : edge) {
      spring.length += side.along().norm() / static_cast<double>(edge.size());
      spring.stiffness += modulus(side) * triangle_of(side).area / side.along().squaredNorm();
    }
    return spring;
  }

  /// From tip to tip, with the two triangles flat or folded as they rest. Without a stiffness.
  [[nodiscard]] RestSpring across_edge(const FlatSide& one, const FlatSide& other, SpringKind kind,
                                       bool folded) const {
    const Vector2 a = one.tip_place();
    const Vector2 b = other.tip_place();
    const double cosine = folded ? fold_cosine(one, other) : 1;
    const double squared =
        std::pow(a.x() - b.x(), 2) + a.y() * a.y() + b.y() * b.y() + 2 * a.y() * b.y() * cosine;
    return {{one.tip, other.tip},
            kind,
            std::sqrt(std::max(squared, 0.0)),
            0,
            triangle_of(one).panel,
            (one.at[0] + one.at[1]) / 2 - one.tip_at};
  }

  [[nodiscard]] double fold_cosine(const FlatSide& one, const FlatSide& other) const {
    const Vector3& start = rest_.points[one.ends[0]];
    const Vector3 edge = rest_.points[one.ends[1]] - start;
    return edge.cross(rest_.points[one.tip] - start)
        .normalized()
        .dot((rest_.points[other.tip] - start).cross(edge).normalized());
  }

  [[nodiscard]] bool keeps_folds() const { return rest_.rest_angles == MUSLIN_REST_AS_MESH; }

  void add_diagonals(FlatEdge edge) {
    const RestSpring own =
        along_edge(edge, kShear, [&](const FlatSide& side) { return 2 * fabric_of(side).shear; });
    springs_.push_back(own);
    for (const FlatSide& side : edge) in_rectangle_[side.triangle] = true;
    if (edge.size() < 2) return;
    springs_.push_back(across_edge(edge[0], edge[1], kShear, keeps_folds()));
    springs_.back().stiffness = own.stiffness;
  }

  void add_edge(FlatEdge edge) {
    const RestSpring own = along_edge(edge, kStructural, [&](const FlatSide& side) {
      const muslin_fabric& fabric = fabric_of(side).given;
      return std::lerp(fabric.stretch_weft, fabric.stretch_warp, warp_cosine_squared(side.along()));
    });
    springs_.push_back(own);
    if (std::ranges::all_of(edge,
                            [&](const FlatSide& side) -> bool { return in_rectangle_[side.triangle]; })) {
      double width = 0;
      for (const FlatSide& side : edge) width += triangle_of(side).area / own.length;
      for (const int end : {0, 1}) {
        threads_[own.ends[end]].push_back({own.ends[1 - end], edge[0].at[end],
                                           edge[0].at[1 - end] - edge[0].at[end], width, own.stiffness,
                                           own.panel});
      }
      return;
    }
    for (size_t k = 1; k < edge.size(); ++k) {
      const FlatSide& one = edge[k - 1];
      const FlatSide& other = edge[k];
      const double hinge = fabric_of(one).bending_along(1 - warp_cosine_squared(one.along())) * own.length *
                           own.length / (triangle_of(one).area + triangle_of(other).area);
      springs_.push_back(across_edge(one, other, kBendingSpring, keeps_folds() || edge.size() > 2));
      springs_.back().stiffness =
          std::min(stiffness_across_fold(hinge, one.tip_place().y(), other.tip_place().y()), own.stiffness);
    }
  }

  /// Threads that go straight on through a vertex get a bending spring over it.
  void join_threads(int vertex) {
    const std::vector<Thread>& threads = threads_[vertex];
    for (auto one = threads.begin(); one != threads.end(); ++one) {
      for (auto other = one + 1; other != threads.end(); ++other) {
        const double a = one->along.norm();
        const double b = other->along.norm();
        // Without a pattern, every triangle is laid flat at an origin of its own.
        const bool same_piece = !rest_.has_pattern || (one->start - other->start).norm() < a / 2;
        const Vector3 to_one = rest_.points[one->far_end] - rest_.points[vertex];
        const Vector3 to_other = rest_.points[other->far_end] - rest_.points[vertex];
        const double in_space = -to_one.normalized().dot(to_other.normalized());
        const double straightness = rest_.has_pattern ? -one->along.dot(other->along) / (a * b) : in_space;
        if (!same_piece || straightness < kStraightCosine) continue;
        const double hinge = cloth_.fabrics[one->panel].bending_along(warp_cosine_squared(one->along)) *
                             (one->width + other->width) / (a + b);
        const double cosine = keeps_folds() ? in_space : rest_.has_pattern ? straightness : 1;
        springs_.push_back({{one->far_end, other->far_end},
                            kBendingSpring,
                            std::sqrt(std::max(a * a + b * b + 2 * a * b * cosine, 0.0)),
                            std::min({stiffness_across_fold(hinge, a, b), one->stiffness, other->stiffness}),
                            one->panel,
                            one->along});
      }
    }
  }

  const Cloth& cloth_;
  const RestShape& rest_;
  std::vector<FlatSide> sides_;
  std::vector<bool> in_rectangle_;            ///< For each triangle.
  std::vector<std::vector<Thread>> threads_;  ///< For each vertex.
  std::vector<RestSpring> springs_;
};

}  // namespace

std::vector<RestSpring> springs_of(const Cloth& cloth, const SpringSettings& settings) {
  std::vector<RestSpring> springs = SpringMaker(cloth).make();
  std::erase_if(springs, [&](const RestSpring& spring) {
    return !settings.on[spring.kind] || spring.length < kMinSpring;
  });
  for (RestSpring& spring : springs) {
    if (settings.stiffness[spring.kind] > 0) spring.stiffness = settings.stiffness[spring.kind];
  }
  return springs;
}

// Twice a vertex's sums over its mass bound the squared frequency K and the damping rate C of every mode.
// Verlet needs K h^2 + 2 C h < 4, and Runge-Kutta's region holds that one. Euler also needs h < C / K.
double stable_spring_substep(const std::vector<Cloth>& cloths, const SpringSettings& settings) {
  constexpr double kMargin = 0.7;
  constexpr double kEulerGrowth =
      1;  // [1/s]: without damping, no substep keeps Euler's vibrations from growing
  double substep = 1;
  for (const Cloth& cloth : cloths) {
    std::vector<Vector2> sums(cloth.material.size(), Vector2::Zero());
    for (const RestSpring& spring : springs_of(cloth, settings)) {
      for (const int end : spring.ends)
        sums[end] += Vector2(1, cloth.fabrics[spring.panel].damping) * spring.stiffness;
    }
    for (size_t k = 0; k < cloth.stitch_stiffness.size(); ++k) {
      for (const int end : cloth.rest->stitches[k])
        sums[end] += Vector2(1, cloth.material[end].damping) * cloth.stitch_stiffness[k];
    }
    for (size_t vertex = 0; vertex < sums.size(); ++vertex) {
      if (sums[vertex].x() == 0) continue;
      const double stiffness = 2 * sums[vertex].x() / cloth.material[vertex].mass;
      const double damping = 2 * sums[vertex].y() / cloth.material[vertex].mass;
      substep = std::min(substep, kMargin * 4 / (damping + std::sqrt(damping * damping + 4 * stiffness)));
      if (settings.integrator == Integrator::kEuler)
        substep = std::min(substep, kMargin * (damping + 2 * kEulerGrowth) / stiffness);
    }
  }
  return substep;
}

}  // namespace muslin
