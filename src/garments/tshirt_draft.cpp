#include "src/garments/tshirt_draft.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/garments/hanger.h"
#include "src/geometry/error.h"

namespace muslin::garments {
namespace {

using std::numbers::pi;

constexpr double kRollRadius = 0.032;         // leaves room around the default hanger's pads [m]
constexpr double kPadClearance = 0.005;       // between the tops of those pads and the shoulder [m]
constexpr double kBackNeckFraction = 0.3;     // the back neckline's depth over the front's
constexpr double kNecklineSweep = 0.42 * pi;  // how much of an ellipse half a neckline is
constexpr double kMinSeamCells = 0.7;         // a shorter seam would force slivers
constexpr double kMinNeckOpening = 0.002;     // between the upright necklines, beside the shoulder [m]
constexpr double kMinLayerGap = 1e-5;         // well above the rounding of positions [m]
constexpr double kMaxCellsAlong = 500;
constexpr int kCurveSteps = 64;

void check_choice(const char* name, int32_t value, const char* zero, const char* one) {
  if (value != 0 && value != 1) reject("tshirt ", name, " must be ", zero, " or ", one, ", not ", value);
}

void check_style(const muslin_tshirt_def& def) {
  check_choice("posture", def.posture, "MUSLIN_POSTURE_UPRIGHT", "MUSLIN_POSTURE_FLAT");
  check_choice("neck", def.neck, "MUSLIN_NECK_ROUND", "MUSLIN_NECK_NOTCH");
  check_choice("seams", def.seams, "MUSLIN_SEAMS_SHARED", "MUSLIN_SEAMS_STITCHED");
  if (def.layers != 1 && def.layers != 2) reject("tshirt layers must be 1 or 2, not ", def.layers);
  const bool flat = def.posture == MUSLIN_POSTURE_FLAT;
  if (def.layers == 1 && !flat) reject("a tshirt with layers = 1 must have the flat posture");
  if (flat && def.layers == 2) {
    require_range("tshirt layer_gap", def.layer_gap, kMinLayerGap, def.cell / 2);
  } else {
    require_range("tshirt layer_gap", def.layer_gap, 0, 1);
  }
  if (def.neck == MUSLIN_NECK_NOTCH && def.neck_depth < kMinSeamCells * def.cell) {
    reject("tshirt neck_depth must be at least ", kMinSeamCells * def.cell,
           " for a notch with this cell, not ", def.neck_depth);
  }
}

const muslin_tshirt_def& checked(const muslin_tshirt_def& def) {
  require_range("tshirt body_width", def.body_width, 0.05, 3);
  require_range("tshirt body_length", def.body_length, 0.05, 3);
  require_range("tshirt sleeve_length", def.sleeve_length, 0.01, 3);
  require_range("tshirt sleeve_width", def.sleeve_width, 0.02, 1);
  require_range("tshirt neck_width", def.neck_width, 0.01, 1);
  require_range("tshirt neck_depth", def.neck_depth, 0, std::min(def.neck_width, def.body_length / 2));
  require_range("tshirt shoulder_slope", def.shoulder_slope, 0, 0.7);
  const double longest = std::max({def.body_width, def.body_length, def.sleeve_length, 2 * def.sleeve_width});
  require_range("tshirt cell", def.cell, longest / kMaxCellsAlong,
                std::min(def.sleeve_width, def.neck_width) / 3);
  check_style(def);
  return def;
}

double roll_radius(const muslin_tshirt_def& def) {
  if (def.posture == MUSLIN_POSTURE_FLAT) return 0;
  return std::min({kRollRadius, def.sleeve_width / 4, def.body_width / 10});
}

/// The height of the shoulder roll's axis at which the cloth clears the default hanger's pads.
double axis_height(double radius, double cell) {
  if (radius == 0) return 0;
  // The last term is how far an edge across the roll cuts inside it.
  return kDefaultHanger.pad_radius + kPadClearance - radius + cell * cell / (8 * radius);
}

double fraction(int step) { return static_cast<double>(step) / kCurveSteps; }

}  // namespace

TshirtDraft::TshirtDraft(const muslin_tshirt_def& def)
    : def_(checked(def)),
      radius_(roll_radius(def)),
      quarter_(radius_ * pi / 2),
      strip_(def.sleeve_width - 2 * quarter_),
      mitre_turn_(pi / 4 + std::atan(def.shoulder_slope) / 2),
      outward_(Vector2(1, -def.shoulder_slope).normalized()),
      up_(-outward_.y(), outward_.x()),
      axis_(axis_height(radius_, def.cell)) {
  const auto at_height = [&](double x, double height) {
    return Vector2(x, (height - x * up_.x()) / up_.y());
  };
  corner_ = at_height(def.body_width / 2 - quarter_, axis_ - strip_);
  tip_ = corner_ + (strip_ + quarter_) * up_ - strip_ * std::tan(mitre_turn_ / 2) * outward_;
  neck_ = at_height(def.neck_width / 2, axis_ + quarter_);
  check_proportions();
  if (def.posture == MUSLIN_POSTURE_UPRIGHT) check_neck_is_open();
}

void TshirtDraft::check_proportions() const {
  const double min_seam = kMinSeamCells * def_.cell;
  // The strap of cloth between neckline and armhole is narrowest where the armhole curves in.
  double strap = tip_.x();
  for (const Vector2& point : armhole()) strap = std::min(strap, point.x());
  strap -= neck_.x();
  if (strap < min_seam) {
    reject("tshirt neck_width ", def_.neck_width,
           " leaves no shoulder: with this body_width, sleeve_width and cell it must be less by ",
           2 * (min_seam - strap));
  }
  const double below_arm = side().back().y() - side().front().y();
  if (below_arm < min_seam) {
    reject("tshirt body_length must be at least ", def_.body_length + min_seam - below_arm,
           " to reach below the armhole with this sleeve_width and cell, not ", def_.body_length);
  }
  const double beyond_cap = sleeve_seam().back().y() - sleeve_seam().front().y();
  if (beyond_cap < min_seam) {
    reject("tshirt sleeve_length must be at least ", def_.sleeve_length + min_seam - beyond_cap,
           " to reach past the underarm with this sleeve_width and cell, not ", def_.sleeve_length);
  }
}

/// Level shoulders and a shallow neck would put both necklines on top of the roll, against each other.
void TshirtDraft::check_neck_is_open() const {
  double opening = 0;
  for (const bool front : {true, false}) {
    const Polyline curve = neckline(front).front();
    opening += pose_body(divide(curve, edge_count(curve, def_.cell))[1]).y();
  }
  if (opening < std::min(kMinNeckOpening, def_.cell / 3)) {
    reject("tshirt neck_depth ", def_.neck_depth,
           " leaves the upright shirt's neck closed: increase it or shoulder_slope");
  }
}

Polyline TshirtDraft::hem() const {
  const double y = neck_.y() - def_.body_length;
  return {{0, y}, {def_.body_width / 2, y}};
}

Polyline TshirtDraft::side() const { return {hem().back(), armhole().front()}; }

Polyline TshirtDraft::armhole() const { return armhole_into({0, -1}, {1, 0}); }

/// The armhole, with its mitred end unrolled from the roll that runs from corner_ in `along_roll`.
Polyline TshirtDraft::armhole_into(const Vector2& along_roll, const Vector2& across_roll) const {
  Polyline curve;
  for (int step = radius_ > 0 ? kCurveSteps : 0; step > 0; --step) {
    const double angle = fraction(step) * pi / 2;
    curve.emplace_back(
        corner_ + radius_ * (angle * across_roll + std::sin(angle) * std::tan(mitre_turn_) * along_roll));
  }
  // Across the flat strip, a circular arc turns from the mitre's direction until it is square to the
  // shoulder.
  const double arc_radius = strip_ / std::sin(mitre_turn_);
  const Vector2 center = tip_ - quarter_ * up_ + arc_radius * outward_;
  for (int step = kCurveSteps; step >= 0; --step) {
    const double angle = fraction(step) * mitre_turn_;
    curve.emplace_back(center - arc_radius * (std::cos(angle) * outward_ + std::sin(angle) * up_));
  }
  if (radius_ == 0) curve.pop_back();  // the arc itself ends at the tip
  curve.push_back(tip_);
  return curve;
}

Polyline TshirtDraft::shoulder() const { return {tip_, neck_}; }

std::vector<Polyline> TshirtDraft::neckline(bool front) const {
  const double depth = def_.neck_depth * (front ? 1 : kBackNeckFraction);
  if (def_.neck == MUSLIN_NECK_NOTCH) {
    const Vector2 corner(neck_.x(), neck_.y() - std::max(depth, std::min(def_.cell, def_.neck_depth)));
    return {Polyline{neck_, corner}, Polyline{corner, {0, corner.y()}}};
  }
  Polyline curve;
  for (int step = kCurveSteps; step >= 0; --step) {
    const double angle = fraction(step) * kNecklineSweep;
    const double dip = (std::cos(angle) - std::cos(kNecklineSweep)) / (1 - std::cos(kNecklineSweep));
    curve.emplace_back(neck_.x() * std::sin(angle) / std::sin(kNecklineSweep), neck_.y() - depth * dip);
  }
  return {curve};
}

Polyline TshirtDraft::cuff() const {
  return {{0, -def_.sleeve_length}, {def_.sleeve_width, -def_.sleeve_length}};
}

Polyline TshirtDraft::sleeve_seam() const { return {cuff().back(), sleeve_cap().front()}; }

Polyline TshirtDraft::sleeve_cap() const {
  Polyline curve = armhole_into(outward_, -up_);
  for (Vector2& point : curve) point = to_sleeve(point);
  return curve;
}

Polyline TshirtDraft::sleeve_top() const { return {sleeve_cap().back(), cuff().front()}; }

Vector2 TshirtDraft::lay_sleeve(const Vector2& point) const {
  return tip_ - point.x() * up_ - point.y() * outward_;
}

Vector2 TshirtDraft::to_sleeve(const Vector2& point) const {
  return {(tip_ - point).dot(up_), (tip_ - point).dot(outward_)};
}

/// Wraps a point that lies `past_axis` beyond a roll's axis around that roll.
Vector3 TshirtDraft::roll(const Vector2& point, const Vector2& outward, double past_axis) const {
  const double angle = std::max(past_axis, 0.0) / radius_;
  const Vector2 wrapped = point - radius_ * (angle - std::sin(angle)) * outward;
  return {wrapped.x(), radius_ * std::cos(angle), wrapped.y()};
}

Vector3 TshirtDraft::pose_body(const Vector2& point) const {
  const double height = point.dot(up_) - axis_;
  return height > -strip_ ? roll(point, up_, height) : roll(point, {1, 0}, point.x() - corner_.x());
}

Vector3 TshirtDraft::pose_sleeve(const Vector2& point) const {
  const Vector2 laid = lay_sleeve(point);
  const double height = quarter_ - point.x();
  return height > -strip_ ? roll(laid, up_, height) : roll(laid, -up_, -height - strip_);
}

}  // namespace muslin::garments
