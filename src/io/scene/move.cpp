#include "src/io/scene/move.h"

#include <numbers>

namespace muslin::io {
namespace {

using std::numbers::pi;

/// Nearer than this to its line [m], a point has no angle about it.
constexpr double kOnTheLine = 1e-9;

/// Pieces of a sine wave, so that moves to and fro make a harmonic sway.
double eased(Ease ease, double share) {
  if (ease == Ease::kBoth) return (1 - std::cos(pi * share)) / 2;
  if (ease == Ease::kIn) return 1 - std::cos(pi * share / 2);
  return ease == Ease::kOut ? std::sin(pi * share / 2) : share;
}

/// A path is a straight line, which is turned about the arc's line as the point goes along it.
struct Path {
  Vector3 shift = Vector3::Zero();
  double angle = 0;
};

/// The spiral on which angle, radius and the place along the line all change evenly.
Path spiral(const Vector3& start, const Aim& aim) {
  const auto radial = [&](const Vector3& p) -> Vector3 {
    return p - aim.pivot - aim.axis * (p - aim.pivot).dot(aim.axis);
  };
  const Vector3 first = radial(start);
  const Vector3 last = radial(aim.to);
  if (std::min(first.norm(), last.norm()) < kOnTheLine) return {aim.to - start};
  double angle = std::atan2(first.cross(last).dot(aim.axis), first.dot(last));
  if (angle * last.norm() < -kOnTheLine) angle += 2 * pi;
  return {aim.pivot + rotate(rotation_about(aim.axis, -angle), aim.to - aim.pivot) - start, angle};
}

}  // namespace

Pose pose_in_move(const Move& move, const Pose& start, const Aim& aim, double time) {
  const double share = eased(move.ease, std::clamp((time - move.from) / (move.until - move.from), 0.0, 1.0));
  const Vector3 first = transform(start, move.point);
  Path path{Vector3::Zero(), move.angle};
  if (move.to) path = move.about ? spiral(first, aim) : Path{aim.to - first};
  const Quaternion swing = rotation_about(aim.axis, path.angle * share);
  const Vector3 point = aim.pivot + rotate(swing, first + path.shift * share - aim.pivot) + move.by * share;

  Quaternion orientation = compose(swing, start.orientation);
  if (move.orientation) orientation = slerp(start.orientation, *move.orientation, share);
  if (move.turn)
    orientation =
        compose(rotation_about(direction_of(*move.turn), (*move.turn).norm() * share), start.orientation);
  return {point - rotate(orientation, move.point), orientation};
}

}  // namespace muslin::io
