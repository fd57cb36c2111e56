#include "tools/scene/move.h"

#include <numbers>

namespace muslin::tools {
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
  Vec3 shift;
  double angle = 0;
};

/// The spiral on which angle, radius and the place along the line all change evenly.
Path spiral(Vec3 start, const Aim& aim) {
  const auto radial = [&](Vec3 p) { return p - aim.pivot - aim.axis * dot(p - aim.pivot, aim.axis); };
  const Vec3 first = radial(start);
  const Vec3 last = radial(aim.to);
  if (std::min(norm(first), norm(last)) < kOnTheLine) return {aim.to - start};
  double angle = std::atan2(dot(cross(first, last), aim.axis), dot(first, last));
  if (angle * norm(last) < -kOnTheLine) angle += 2 * pi;
  return {aim.pivot + rotate(turn_about(aim.axis, -angle), aim.to - aim.pivot) - start, angle};
}

}  // namespace

Pose pose_in_move(const Move& move, const Pose& start, const Aim& aim, double time) {
  const double share = eased(move.ease, std::clamp((time - move.from) / (move.until - move.from), 0.0, 1.0));
  const Vec3 first = start.to_world(move.point);
  Path path{{}, move.angle};
  if (move.to) path = move.about ? spiral(first, aim) : Path{aim.to - first};
  const Quaternion swing = turn_about(aim.axis, path.angle * share);
  const Vec3 point = aim.pivot + rotate(swing, first + path.shift * share - aim.pivot) + move.by * share;

  Quaternion orientation = swing * start.orientation;
  if (move.orientation) orientation = slerp(start.orientation, *move.orientation, share);
  if (move.turn)
    orientation = turn_about(normalized(*move.turn), norm(*move.turn) * share) * start.orientation;
  return {point - rotate(orientation, move.point), orientation};
}

}  // namespace muslin::tools
