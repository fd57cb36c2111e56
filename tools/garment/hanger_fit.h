#pragma once

#include <muslin/muslin.h>

#include "tools/garment/shoulders.h"

namespace muslin::tools {

/// A hanger in the XZ plane.
struct HangerFit {
  muslin_hanger_def def;
  Vector3 position = Vector3::Zero();
};

/// Sizes a hanger for the shoulders and puts it as high inside them as it goes, with its stem through the
/// neckline and `clearance` [m] from all cloth. Nothing if there is no room.
std::optional<HangerFit> fit_hanger(const Mesh& mesh, const Shoulders& shoulders, double clearance);

/// Whether cloth lies over the tips of both arms, with the hanger at `position`.
bool is_on_hanger(const Mesh& mesh, const muslin_hanger_def& hanger, const Vector3& position);

}  // namespace muslin::tools
