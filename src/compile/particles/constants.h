// The springs and links of all cloths in the kernels' order.
#pragma once

#include "src/compile/materials.h"
#include "src/compile/particles/settings.h"
#include "src/compile/schedule.h"

namespace muslin {

struct ParticleArrays {
  /// `stitch_times` is as for FabricArrays.
  ParticleArrays(const std::vector<Cloth>& cloths, const Numbering& numbering, const Schedule& schedule,
                 const std::vector<float>& stitch_times);

  void pack(Packer& packer, Materials& materials) const;

  ParticleConstants constants{};  ///< Without its pointers.
  Rows<SpringRow> springs;
  std::vector<LinkBlock> links;
  std::vector<LinkColour> colours;
  Rows<IndexRow> exclusions;  ///< See Materials::point_exclusions.
  std::array<uint64_t, kSpringKindCount> counts{};
};

/// Materials::point_radius for the cheap contact, whose vertices meet as marbles.
std::vector<float> marble_radii(const std::vector<Cloth>& cloths, const Numbering& numbering,
                                const muslin_world_def& settings);

}  // namespace muslin
