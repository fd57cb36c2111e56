// A body's motion as a few waypoints and arcs, whose targets may be things that move.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/geometry/algebra.h"

namespace muslin::io {

/// A point in the world: a fixed one, the mean of some vertices of a cloth, or a point of a body.
struct Spot {
  size_t cloth = 0;
  std::vector<uint32_t> vertices;
  std::optional<size_t> body;
  Vector3 point = Vector3::Zero();                   ///< In that body's frame.
  Vector3 offset = Vector3::Zero();                  ///< In world axes. A fixed spot has nothing else.
  std::array<std::optional<double>, 3> coordinates;  ///< Those that are given replace the result's.

  /// Where the spot is when its vertices' mean or its body's point is at `anchor`.
  [[nodiscard]] Vector3 from_anchor(const Vector3& anchor) const {
    const Vector3 sum = anchor + offset;
    return {coordinates[0].value_or(sum.x()), coordinates[1].value_or(sum.y()),
            coordinates[2].value_or(sum.z())};
  }
};

enum class Ease { kBoth, kIn, kOut, kNone };

struct Move {
  /// The line that an arc goes about, by the right-hand rule.
  struct Line {
    Spot point;
    std::optional<Spot> toward;
    Vector3 axis = Vector3::Zero();  ///< Without `toward`. Of unit length.
  };

  std::string place;
  double from = 0;  ///< [s]
  double until = 0;
  Ease ease = Ease::kBoth;
  bool follows = false;             ///< Whether its spots are looked up all along, or only at `from`.
  Vector3 point = Vector3::Zero();  ///< What goes along the path, in the body's frame.
  std::optional<Spot> to;
  Vector3 by = Vector3::Zero();
  std::optional<Line> about;
  double angle = 0;  ///< Of an arc without `to` [rad].
  std::optional<Quaternion> orientation;
  std::optional<Vector3> rotation;  ///< Axis times angle, in world axes.
};

/// The positions of a move's spots in the world.
struct MoveTargets {
  Vector3 to = Vector3::Zero();
  Vector3 pivot = Vector3::Zero();
  Vector3 axis = Vector3::Zero();  ///< Of unit length.
};

/// The pose at `time` of a body that began the move at `start`. Times outside the move count as its ends.
Pose pose_in_move(const Move& move, const Pose& start, const MoveTargets& targets, double time);

}  // namespace muslin::io
