#include "src/fabrics/elastica.h"

#include <cmath>

namespace muslin::fabrics {
namespace {

/// A strip's shape, in units in which its weight per length and its bending stiffness are both 1.
struct BentStrip {
  double length = 0, reach = 0, droop = 0;
};

/// Follows slope'' = -s cos(slope) from the free tip, which carries no moment, to where the strip is level:
/// the clamp. The leapfrog steps leave an error of about 1e-6 in the length.
BentStrip strip_with_tip_slope(double slope) {
  const double step = 1e-3 * std::cbrt(6 * slope);  // a thousandth of the length, for a small slope
  BentStrip strip;
  for (double curvature = 0;; curvature += step * strip.length * std::cos(slope)) {
    const bool reaches_clamp = curvature * step >= slope;
    const double length = reaches_clamp ? slope / curvature : step;
    const double middle = slope - curvature * length / 2;
    strip.length += length;
    strip.reach += length * std::cos(middle);
    strip.droop += length * std::sin(middle);
    if (reaches_clamp) return strip;
    slope -= curvature * length;
  }
}

}  // namespace

double elastica_load(double angle) {
  double low = angle;
  double high = std::numbers::pi / 2;
  BentStrip strip;
  for (int halving = 0; halving < 40; ++halving) {
    const double tip_slope = (low + high) / 2;
    strip = strip_with_tip_slope(tip_slope);
    (std::atan2(strip.droop, strip.reach) < angle ? low : high) = tip_slope;
  }
  return std::pow(strip.length, 3);
}

double bending_from_overhang(double density, double overhang) {
  return density * kGravity * std::pow(overhang, 3) / elastica_load(kCantileverAngle);
}

double overhang_from_bending(double density, double bending) {
  return std::cbrt(elastica_load(kCantileverAngle) * bending / (density * kGravity));
}

}  // namespace muslin::fabrics
