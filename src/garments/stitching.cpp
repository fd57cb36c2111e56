#include "src/garments/stitching.h"

#include "src/geometry/topology.h"

namespace muslin::garments {

void stitch_seams(GeneratedMesh& mesh) {
  const auto [flat, origins] = cut_along_seams(from_arrays(mesh.positions, mesh.triangles, mesh.pattern));
  for (auto copy = static_cast<uint32_t>(mesh.positions.size() / 3); copy < origins.size(); ++copy) {
    const float* xyz = &mesh.positions[size_t{3} * origins[copy]];
    mesh.positions.insert(mesh.positions.end(), {xyz[0], xyz[1], xyz[2]});
    mesh.stitches.insert(mesh.stitches.end(), {origins[copy], copy});
  }
  for (size_t t = 0; t < flat.triangles.size(); ++t)
    std::ranges::copy(flat.triangles[t], &mesh.triangles[3 * t]);
}

}  // namespace muslin::garments
