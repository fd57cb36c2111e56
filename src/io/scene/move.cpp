#include "src/io/scene/move.h"

#include <numbers>

namespace muslin::io {
namespace {

using std::numbers::pi;

/// Nearer than this to its line [m], a point has no angle about it.
constexpr double kOnTheLine = 1e-9;

/// Pieces of a sine wave, so that moves to and fro make a harmonic sway.
double eased(Ease ease, double fraction) {
  if (ease == Ease::kBoth) return (1 - std::cos(pi * fraction)) / 2;
  if (ease == Ease::kIn) return 1 - std::cos(pi * fraction / 2);
  return ease == Ease::kOut ? std::sin(pi * fraction / 2) : fraction;
}

/// A path is a straight line, which is rotated about the arc's line as the point goes along it.
struct Path {
  Vector3 shift = Vector3::Zero();
  double angle = 0;
};

/// The spiral on which angle, radius and the place along the line all change evenly.
Path spiral(const Vector3& start, const MoveTargets& targets) {
  const auto radial = [&](const Vector3& p) -> Vector3 {
    return p - targets.pivot - targets.axis * (p - targets.pivot).dot(targets.axis);
  };
  const Vector3 first = radial(start);
  const Vector3 last = radial(targets.to);
  if (std::min(first.norm(), last.norm()) < kOnTheLine) return {targets.to - start};
  double angle = std::atan2(first.cross(last).dot(targets.axis), first.dot(last));
  if (angle * last.norm() < -kOnTheLine) angle += 2 * pi;
  return {targets.pivot + rotate(rotation_about(targets.axis, -angle), targets.to - targets.pivot) - start,
          angle};
}

}  // namespace

Pose pose_in_move(const Move& move, const Pose& start, const MoveTargets& targets, double time) {
  const double fraction =
      eased(move.ease, std::clamp((time - move.from) / (move.until - move.from), 0.0, 1.0));
  const Vector3 first = transform(start, move.point);
  Path path{Vector3::Zero(), move.angle};
  if (move.to) path = move.about ? spiral(first, targets) : Path{targets.to - first};
  const Quaternion swing = rotation_about(targets.axis, path.angle * fraction);
  const Vector3 point =
      targets.pivot + rotate(swing, first + path.shift * fraction - targets.pivot) + move.by * fraction;

  Quaternion orientation = compose(swing, start.orientation);
  if (move.orientation) orientation = slerp(start.orientation, *move.orientation, fraction);
  if (move.rotation)
    orientation = compose(rotation_about(direction_of(*move.rotation), (*move.rotation).norm() * fraction),
                          start.orientation);
  return {point - rotate(orientation, move.point), orientation};
}

}  // namespace muslin::io
