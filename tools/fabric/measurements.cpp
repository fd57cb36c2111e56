#include "tools/fabric/measurements.h"

#include <algorithm>
#include <cmath>

#include "tools/common/diagnostics.h"
#include "tools/fabric/cut.h"
#include "tools/fabric/elastica.h"

namespace muslin::tools {
namespace {

double entry(const std::vector<double>& values, Cut cut) {
  return values.at(std::min<size_t>(cut, values.size() - 1));
}

/// The membrane's balance, at any strain, in a bias strip that is free to narrow and slant. With Fu and Fv
/// as the threads' images and r the strip's length over its unloaded length, |Fu + Fv|^2 = 2 r^2. The shear
/// stress, and each thread's tension over its length, all equal tension / (2 r).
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
    throw InputError(
        "--stretch: under its load, the threads alone would lengthen the bias strip by more than ",
        100 * strain, "%; the order is warp, weft, bias");
  }
  if (shear_strain >= warp_length * weft_length) {
    throw InputError("--stretch: a bias stretch of ", 100 * strain,
                     "% is more than turning threads can give; use a load that gives about 5%");
  }
  return stress / shear_strain;
}

}  // namespace

muslin_fabric apply_measurements(muslin_fabric fabric, const Measurements& measured) {
  fabric.density = measured.density.value_or(fabric.density);
  fabric.thickness = measured.thickness.value_or(fabric.thickness);
  if (!measured.overhangs.empty()) {
    const auto bending = [&](Cut cut) {
      return bending_from_overhang(fabric.density, entry(measured.overhangs, cut));
    };
    fabric.bend_warp = bending(kWarp);
    fabric.bend_weft = bending(kWeft);
    fabric.bend_bias = measured.overhangs.size() > kBias ? bending(kBias) : MUSLIN_DERIVED;
  }
  if (!measured.strains.empty()) {
    fabric.stretch_warp = entry(measured.tensions, kWarp) / entry(measured.strains, kWarp);
    fabric.stretch_weft = entry(measured.tensions, kWeft) / entry(measured.strains, kWeft);
  }
  if (measured.strains.size() > kBias) {
    fabric.shear = shear_from_bias(fabric, measured.strains[kBias], entry(measured.tensions, kBias));
  }
  return fabric;
}

}  // namespace muslin::tools
