// Cusick's drape test, simulated: a round specimen hangs over the rim of a smaller disc.
#pragma once

#include "tools/fabric/specimen.h"

namespace muslin::tools {

struct DrapeSetup {
  static constexpr double kSupportDiameter = 0.18;  ///< [m]

  double diameter = 0.3;  ///< Of the specimen [m].
  double cell = 0.006;    ///< The mesh's edge length [m].
};

struct DrapeResult {
  /// The hanging ring's shadow over its flat area: 1 for a plate, and towards 0 for the limpest cloth.
  double coefficient = 0;
  Settled settled;
};

DrapeResult run_drape_test(const muslin_fabric& fabric, const DrapeSetup& setup,
                           const muslin_world_def& world);

}  // namespace muslin::tools
