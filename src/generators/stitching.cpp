#include "src/generators/stitching.h"

#include <cstddef>
#include <map>
#include <tuple>

namespace muslin::generators {

void stitch_seams(Mesh& mesh) {
  std::vector<bool> taken(mesh.positions.size() / 3);
  std::map<std::tuple<uint32_t, float, float>, uint32_t> own_vertex;
  for (size_t corner = 0; corner < mesh.triangles.size(); ++corner) {
    const uint32_t shared = mesh.triangles[corner];
    const auto [entry, is_new] = own_vertex.try_emplace(
        std::tuple(shared, mesh.pattern[2 * corner], mesh.pattern[2 * corner + 1]), shared);
    if (is_new && taken[shared]) {
      entry->second = static_cast<uint32_t>(mesh.positions.size() / 3);
      const float* xyz = &mesh.positions[size_t{3} * shared];
      mesh.positions.insert(mesh.positions.end(), {xyz[0], xyz[1], xyz[2]});
      mesh.stitches.insert(mesh.stitches.end(), {shared, entry->second});
    }
    taken[shared] = true;
    mesh.triangles[corner] = entry->second;
  }
}

}  // namespace muslin::generators
