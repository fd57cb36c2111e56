// The heavy elastica: an inextensible strip, clamped level, that droops under its own weight.
#pragma once

#include <numbers>

namespace muslin::fabrics {

/// The cantilever test ends when the line from the table's edge to the tip dips by this much [rad].
inline constexpr double kCantileverAngle = 41.5 * std::numbers::pi / 180;
inline constexpr double kGravity = 9.81;  ///< [m/s^2]

/// density * g * length^3 / bending stiffness of the strip whose chord dips by `angle`, in (0, 1.3) rad.
double elastica_load(double angle);

/// The bending stiffness [N m] of a fabric with this density [kg/m^2] and overhang length [m].
double bending_from_overhang(double density, double overhang);

/// The overhang length [m] of a fabric with this density and bending stiffness.
double overhang_from_bending(double density, double bending);

}  // namespace muslin::fabrics
