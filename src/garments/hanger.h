// A wire hanger with padded arms, as spheres and capsules.
#pragma once

#include <muslin/muslin.h>

#include <vector>

namespace muslin::garments {

inline constexpr muslin_hanger_def kDefaultHanger{.struct_size = sizeof(muslin_hanger_def),
                                                  .pads_per_arm = 9,
                                                  .reach = 0.205,
                                                  .slope = 0.35,
                                                  .pad_radius = 0.024,
                                                  .wire_radius = 0.003,
                                                  .stem_length = 0.06,
                                                  .hook_radius = 0.025};

/// The pads of the -X arm from inner to outer, those of the +X arm, then the wire: both arms, the stem,
/// and the hook from the stem to its tip.
std::vector<muslin_shape_def> make_hanger(const muslin_hanger_def& def);

}  // namespace muslin::garments
