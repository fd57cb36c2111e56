// A T-shirt sewn from a front, a back and two sleeves.
#pragma once

#include <muslin/muslin.h>

#include "src/garments/generated_mesh.h"
#include "src/garments/hanger.h"

namespace muslin::garments {

/// An adult's medium, of about 3,000 vertices.
inline constexpr muslin_tshirt_def kDefaultTshirt{.struct_size = sizeof(muslin_tshirt_def),
                                                  .reserved = 0,
                                                  .body_width = 0.52,
                                                  .body_length = 0.70,
                                                  .sleeve_length = 0.21,
                                                  .sleeve_width = 0.19,
                                                  .neck_width = 0.17,
                                                  .neck_depth = 0.085,
                                                  .shoulder_slope = kDefaultHanger.slope,
                                                  .cell = 0.0175,
                                                  .posture = MUSLIN_POSTURE_UPRIGHT,
                                                  .layers = 2,
                                                  .neck = MUSLIN_NECK_ROUND,
                                                  .seams = MUSLIN_SEAMS_SHARED,
                                                  .layer_gap = 0.002};

GeneratedMesh make_tshirt(const muslin_tshirt_def& def);

}  // namespace muslin::garments
