// The springs and links of all cloths in the kernels' order, as SpringModel describes them.
#pragma once

#include "src/model/numbering.h"
#include "src/schedule.h"

namespace muslin {

struct SpringArrays {
  /// `stitch_times` is as for Materials.
  SpringArrays(const std::vector<Cloth>& cloths, const Numbering& numbering, const Schedule& schedule,
               const std::vector<float>& stitch_times);

  Rows<SpringRow> springs;
  std::vector<LinkBlock> links;
  std::vector<LinkColour> colours;
  std::array<uint64_t, kSpringKindCount> counts{};
  SpringModel model{};  ///< Without its pointers.
};

}  // namespace muslin
