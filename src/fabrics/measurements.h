// From what a person can measure to a fabric.
#pragma once

#include <muslin/muslin.h>

namespace muslin::fabrics {

/// As muslin_fabric_apply_measurements does it.
muslin_fabric apply_measurements(muslin_fabric fabric, const muslin_measurements& measured);

}  // namespace muslin::fabrics
