#include "src/fabrics/measurements.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "src/fabrics/elastica.h"
#include "src/geometry/error.h"
#include "src/scene/fabric.h"

namespace muslin::fabrics {
namespace {

constexpr double kMaxMeasurement = 1e15;

/// The three values, with the warp's for a weft that has none.
std::array<double, 3> by_cut(const char* name, const double (&values)[3]) {
  for (const double value : values) require_range(name, value, 0, kMaxMeasurement);
  const auto [warp, weft, bias] = values;
  if (warp == 0 && weft + bias > 0) reject(name, " needs a value for the warp");
  return {warp, weft > 0 ? weft : warp, bias};
}

/// The membrane's balance, at any strain, in a bias strip that is free to narrow and slant. With Fu and Fv
/// as the deformed yarn directions and r the strip's length over its unloaded length, |Fu + Fv|^2 = 2 r^2.
/// The shear stress, and each yarn's tension over its length, all equal tension / (2 r).
double shear_from_bias(const muslin_fabric& fabric, double strain, double tension) {
  const double r = 1 + strain;
  const double stress = tension / (2 * r);
  const double of_warp = 1 - stress / fabric.stretch_warp;
  const double of_weft = 1 - stress / fabric.stretch_weft;
  const double coupling = stress * fabric.poisson / std::sqrt(fabric.stretch_warp * fabric.stretch_weft);
  const double determinant = of_warp * of_weft - coupling * coupling;
  const double warp_length = (of_weft - coupling) / determinant;
  const double weft_length = (of_warp - coupling) / determinant;
  const double shear_strain = r * r - (warp_length * warp_length + weft_length * weft_length) / 2;
  if (std::min(of_warp, of_weft) <= coupling || shear_strain <= 0) {
    reject("under its load, the threads alone would lengthen the bias strip by more than ", 100 * strain,
           "%; the order is warp, weft, bias");
  }
  if (shear_strain >= warp_length * weft_length) {
    reject("a bias stretch of ", 100 * strain,
           "% is more than turning threads can give; use a load that gives about 5%");
  }
  return stress / shear_strain;
}

}  // namespace

muslin_fabric apply_measurements(muslin_fabric fabric, const muslin_measurements& measured) {
  if (measured.density != 0) fabric.density = measured.density;
  if (measured.thickness != 0) fabric.thickness = measured.thickness;
  if (const auto [warp, weft, bias] = by_cut("overhang", measured.overhang); warp > 0) {
    fabric.bend_warp = bending_from_overhang(fabric.density, warp);
    fabric.bend_weft = bending_from_overhang(fabric.density, weft);
    fabric.bend_bias = bias > 0 ? bending_from_overhang(fabric.density, bias) : MUSLIN_DERIVED;
  }
  const auto [warp, weft, bias] = by_cut("strain", measured.strain);
  const auto [on_warp, on_weft, on_bias] = by_cut("tension", measured.tension);
  if ((warp > 0) != (on_warp > 0)) reject("strain and tension must be given together");
  if (warp > 0) {
    fabric.stretch_warp = on_warp / warp;
    fabric.stretch_weft = on_weft / weft;
  }
  if (bias > 0) fabric.shear = shear_from_bias(fabric, bias, on_bias > 0 ? on_bias : on_warp);
  return Fabric(fabric).given;  // which checks the ranges
}

}  // namespace muslin::fabrics
