// The T-shirt's cutting pattern, and the pose that bends it without stretching it.
//
// Posed, the front and the back are two parallel planes. Along the shoulders, the sides and the undersides
// of the sleeves they roll into each other through half a cylinder. The top of each sleeve continues the
// shoulder's roll, and under the arm two rolls meet in a mitre, as two pipes do. Armhole and sleeve cap are
// one curve in space, unrolled into the body and into the sleeve, so they have the same length everywhere.
//
// Lying flat, the rolls have no radius: they are creases, and each sleeve lies in the plane of the body.
#pragma once

#include <muslin/muslin.h>

#include "src/garments/plane.h"

namespace muslin::garments {

/// Curves are those of the half x >= 0 of a panel; the other half is its mirror image. A body panel's
/// pattern has the pose's X and Z axes. A sleeve's has its top line on x = 0, with the cuff at the bottom.
class TshirtDraft {
 public:
  /// Rejects measurements that make no shirt.
  explicit TshirtDraft(const muslin_tshirt_def& def);

  [[nodiscard]] Polyline hem() const;       ///< From the middle to the side.
  [[nodiscard]] Polyline side() const;      ///< From the hem to the underarm.
  [[nodiscard]] Polyline armhole() const;   ///< From the underarm to the shoulder.
  [[nodiscard]] Polyline shoulder() const;  ///< From the armhole to the neck.
  /// From the shoulder to the middle, of the front or of the back: one curve, or two that meet in a corner.
  [[nodiscard]] std::vector<Polyline> neckline(bool front) const;

  [[nodiscard]] Polyline cuff() const;         ///< From the top line to the sleeve seam.
  [[nodiscard]] Polyline sleeve_seam() const;  ///< From the cuff to the underarm.
  [[nodiscard]] Polyline sleeve_cap() const;   ///< From the underarm to the shoulder.
  [[nodiscard]] Polyline sleeve_top() const;   ///< From the shoulder to the cuff.

  /// Where a point of the sleeve is when it lies flat beside the body's pattern.
  [[nodiscard]] Vector2 lay_sleeve(const Vector2& point) const;

  /// Where a point of these half panels is in the quarter x >= 0, y >= 0 of the upright pose.
  [[nodiscard]] Vector3 pose_body(const Vector2& point) const;
  [[nodiscard]] Vector3 pose_sleeve(const Vector2& point) const;

 private:
  void check_proportions() const;
  void check_neck_is_open() const;
  [[nodiscard]] Polyline armhole_into(const Vector2& along_roll, const Vector2& across_roll) const;
  [[nodiscard]] Vector3 roll(const Vector2& point, const Vector2& outward, double past_axis) const;
  [[nodiscard]] Vector2 to_sleeve(const Vector2& point) const;

  muslin_tshirt_def def_;
  double radius_;      // of the rolls
  double quarter_;     // the width of cloth in a quarter turn of a roll
  double strip_;       // the width of the flat part of a sleeve, between its two rolls
  double mitre_turn_;  // from -up_ to the mitre's direction [rad]
  Vector2 outward_;    // along the shoulder, away from the neck
  Vector2 up_;         // at right angles to the shoulder
  double axis_;        // the shoulder roll's axis is the line point.dot(up_) == axis_
  Vector2 corner_;     // where the axes of the side's roll and of the sleeve's lower roll meet
  Vector2 tip_;        // the shoulder seam's outer end
  Vector2 neck_;       // the shoulder seam's inner end
};

}  // namespace muslin::garments
