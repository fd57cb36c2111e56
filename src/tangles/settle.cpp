#include "src/tangles/settle.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "src/tangles/gaps.h"
#include "src/tangles/shape_limits.h"

namespace muslin::tangles {
namespace {

// Stiffnesses, relative to the pull of a point's origin.
constexpr double kEdgeStiffness = 1, kGapStiffness = 300;
constexpr double kStride = 0.1;  // in local edge lengths

/// The move, at most `stride` long, that best balances the point's origin, its edges and its gaps.
Vector3 best_move(const Workspace& work, int point, double stride) {
  const Vector3& p = work.scene.points[point];
  Vector3 pull = work.origin(point) - p;
  double stiffness = 1;
  for (const int neighbour : work.neighbours(point)) {
    const Vector3 span = p - work.scene.points[neighbour];
    pull +=
        kEdgeStiffness * ((work.origin(point) - work.origin(neighbour)).norm() * span.normalized() - span);
    stiffness += kEdgeStiffness;
  }
  // The gaps stiffen with the pull on the point, so that the pull cannot close them.
  const double spring = kGapStiffness * std::max(1.0, pull.norm() / (stiffness * work.gap(point)));

  // Gaps become springs once the move closes them, and stay so, which keeps the iteration from cycling.
  const std::vector<Gap> gaps = gaps_at(work, point, stride);
  std::vector<bool> sprung(gaps.size());
  Eigen::Matrix3d hessian = stiffness * Eigen::Matrix3d::Identity();
  Vector3 move = Vector3::Zero();
  for (int round = 0; round < 4; ++round) {
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      if (sprung[k] || gaps[k].deficit <= gaps[k].gradient.dot(move)) continue;
      sprung[k] = true;
      hessian += spring * gaps[k].gradient * gaps[k].gradient.transpose();
      pull += spring * gaps[k].deficit * gaps[k].gradient;
    }
    move = no_longer_than(hessian.llt().solve(pull), stride);
  }
  return move;
}

/// Returns how far the point went.
double settle_point(Workspace& work, int point) {
  const Vector3 start = work.scene.points[point];
  const Vector3 move = best_move(work, point, kStride * work.edge_length(point));
  if (move.norm() < 0.01 * work.gap(point)) return 0;
  const auto place = [&](const Vector3& position) {
    work.scene.points[point] = position;
    work.refit(work.one_ring(point));
  };
  for (const double fraction : {1.0, 0.5, 0.2}) {
    place(start + fraction * move);
    if ((work.scene.points[point] - work.origin(point)).norm() <= work.reach(point) &&
        in_shape(work, work.one_ring(point)) && faults_of(work, work.one_ring(point), {&point, 1}).empty()) {
      return fraction * move.norm();
    }
  }
  place(start);
  return 0;
}

}  // namespace

void settle(Patch& patch, int sweeps) {
  Workspace& work = patch.work;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    double travel = 0;
    for (const int point : patch.points()) {
      if (work.scene.points[point] != work.origin(point)) travel += settle_point(work, point);
    }
    if (travel == 0) break;
  }
}

}  // namespace muslin::tangles
