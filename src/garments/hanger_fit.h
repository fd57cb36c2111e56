#pragma once

#include <muslin/muslin.h>

#include "src/garments/shoulders.h"

namespace muslin::garments {

struct HangerFit {
  muslin_hanger_def def;
  Pose pose;
};

/// As muslin_garment_fit_hanger describes it.
HangerFit fit_hanger(const Mesh& garment, double clearance);

}  // namespace muslin::garments
