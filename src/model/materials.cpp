#include "src/model/materials.h"

#include <numeric>

namespace muslin {
namespace {

Rows<StitchRow> stitch_rows(const std::vector<Cloth>& cloths, const Numbering& numbering,
                            const std::vector<float>& stitch_times) {
  struct End {
    int partner;
    double stiffness, closed_at;
  };
  std::vector<std::vector<End>> ends(numbering.vertex_count());
  auto time = stitch_times.begin();
  for (size_t index = 0; index < cloths.size(); ++index) {
    const Cloth& cloth = cloths[index];
    const std::vector<int>& node_of = numbering.node_of[index];
    for (size_t k = 0; k < cloth.rest->stitches.size(); ++k) {
      const auto [a, b] = cloth.rest->stitches[k];
      const double closed_at = *time++;
      ends[node_of[a]].push_back({node_of[b], cloth.stitch_stiffness[k], closed_at});
      ends[node_of[b]].push_back({node_of[a], cloth.stitch_stiffness[k], closed_at});
    }
  }
  const auto idle = [](int first) {
    StitchRow row{};
    std::iota(row.partner, row.partner + kBlock, first);
    return row;
  };
  return {ends, idle, [](StitchRow& row, int lane, const End& end) {
            row.partner[lane] = end.partner;
            row.stiffness[lane] = static_cast<float>(end.stiffness);
            row.closed_at[lane] = static_cast<float>(end.closed_at);
          }};
}

}  // namespace

Materials::Materials(const std::vector<Cloth>& cloths, const Numbering& numbering,
                     const std::vector<float>& stitch_times)
    : fabric_of(numbering.vertex_count()), stitches(stitch_rows(cloths, numbering, stitch_times)) {
  constexpr Float4 kPadding = {1e-12F, 0, 0, 0};  // a system that can be solved, and that adds to no patch
  vertices.assign(numbering.vertex_count(), kPadding);
  for (size_t index = 0; index < cloths.size(); ++index) {
    const Cloth& cloth = cloths[index];
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      const VertexMaterial& own = cloth.material[vertex];
      vertices[node] = record({own.mass, own.membrane / own.mass, own.bending / own.mass}, own.damping);
      fabric_of[node] = static_cast<int>(moduli.size());
      mass += own.mass;
    });
    for (const Fabric& fabric : cloth.fabrics) {
      moduli.push_back(record({fabric.weft, fabric.warp, fabric.coupling}, fabric.shear));
      limits.push_back(
          record({fabric.limit_start, fabric.limit_band, fabric.limit_stiffness}, fabric.damping));
      limit_strain |= fabric.limit_stiffness > 0;
      general |= cloth.fabrics.size() > 1 || limit_strain;
    }
  }
}

}  // namespace muslin
