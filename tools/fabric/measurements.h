// From what a person can measure to a fabric.
#pragma once

#include <muslin/muslin.h>

#include <optional>
#include <vector>

namespace muslin::tools {

/// In SI units. A list holds warp, weft and bias, or the first two, or one value for both, or nothing.
struct Measurements {
  std::optional<double> density;
  std::optional<double> thickness;
  std::vector<double> overhangs;
  std::vector<double> strains;   ///< Of strips under `tensions`.
  std::vector<double> tensions;  ///< Load per unloaded width [N/m]: one for all strains, or one for each.
};

/// `fabric` with the values that the measurements determine replaced. Throws InputError if no fabric
/// stretches as they say.
muslin_fabric apply_measurements(muslin_fabric fabric, const Measurements& measured);

}  // namespace muslin::tools
