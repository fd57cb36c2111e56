// A body's motion as a few waypoints and arcs, which may aim at things that move.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/geometry.h"

namespace muslin::tools {

/// A point in the world: a fixed one, the mean of some vertices of a cloth, or a point of a body.
struct Spot {
  size_t cloth = 0;
  std::vector<uint32_t> vertices;
  std::optional<size_t> body;
  Vec3 point;                                        ///< In that body's frame.
  Vec3 offset;                                       ///< In world axes. A fixed spot has nothing else.
  std::array<std::optional<double>, 3> coordinates;  ///< Those that are given replace the result's.

  /// Where the spot is when its vertices' mean or its body's point is at `anchor`.
  [[nodiscard]] Vec3 from_anchor(Vec3 anchor) const {
    const Vec3 sum = anchor + offset;
    return {coordinates[0].value_or(sum.x), coordinates[1].value_or(sum.y), coordinates[2].value_or(sum.z)};
  }
};

enum class Ease { kBoth, kIn, kOut, kNone };

struct Move {
  /// The line that an arc goes about, by the right-hand rule.
  struct Line {
    Spot point;
    std::optional<Spot> toward;
    Vec3 axis;  ///< Without `toward`. Of unit length.
  };

  std::string place;
  double from = 0;  ///< [s]
  double until = 0;
  Ease ease = Ease::kBoth;
  bool follows = false;  ///< Whether its spots are looked up all along, or only at `from`.
  Vec3 point;            ///< What goes along the path, in the body's frame.
  std::optional<Spot> to;
  Vec3 by;
  std::optional<Line> about;
  double angle = 0;  ///< Of an arc without `to` [rad].
  std::optional<Quaternion> orientation;
  std::optional<Vec3> turn;  ///< Axis times angle, in world axes.
};

/// Where a move's spots are.
struct Aim {
  Vec3 to;
  Vec3 pivot;
  Vec3 axis;  ///< Of unit length.
};

/// The pose at `time` of a body that began the move at `start`. Times outside the move count as its ends.
Pose pose_in_move(const Move& move, const Pose& start, const Aim& aim, double time);

}  // namespace muslin::tools
