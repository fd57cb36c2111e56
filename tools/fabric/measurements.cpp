#include "tools/fabric/measurements.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "tools/common/diagnostics.h"
#include "tools/fabric/cut.h"
#include "tools/fabric/elastica.h"

namespace muslin::tools {
namespace {

double entry(const std::vector<double>& values, Cut cut) {
  return values.at(std::min<size_t>(cut, values.size() - 1));
}

/// A bias strip lengthens because its threads stretch, and because they turn like a trellis. The trellis,
/// drawn out to r times its length, has the shear strain r^2 - 1 and pulls with 2 G r (r^2 - 1).
double shear_from_bias(const muslin_fabric& fabric, double strain, double tension) {
  const double coupling = fabric.poisson / std::sqrt(fabric.stretch_warp * fabric.stretch_weft);
  const double of_threads = tension * (1 / fabric.stretch_warp + 1 / fabric.stretch_weft - 2 * coupling) / 4;
  const double r = 1 + strain - of_threads;
  if (r <= 1) {
    throw InputError("--stretch: the threads alone let the bias strip stretch by ", std::setprecision(3),
                     100 * of_threads, "% under its load, so it cannot have stretched by only ", 100 * strain,
                     "%; the order is warp, weft, bias");
  }
  if (r >= std::numbers::sqrt2) {
    throw InputError("--stretch: a bias stretch of ", 100 * strain,
                     "% is more than turning threads can give; use a load that gives about 5%");
  }
  return tension / (2 * r * (r * r - 1));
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
