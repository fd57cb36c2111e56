#include "tools/surfaces/finish.h"

#include "src/support/diagnostics.h"
#include "tools/surfaces/clearance.h"
#include "tools/surfaces/subdivision.h"

namespace muslin::tools {
namespace {

void subdivide_all(std::vector<Skin>& sheets, std::span<const uint32_t> kin, const Mesh& solids, int levels) {
  Mesh all;
  for (const Skin& sheet : sheets) append_mesh(all, sheet.mesh);
  if (std::ldexp(static_cast<double>(all.triangles.size()), 2 * levels) > kMaxTriangles) {
    throw InputError("subdividing ", all.triangles.size(), " triangles ", count_of(levels, "time"),
                     " would make over ", kMaxTriangles / 1e6, " million; subdivide less");
  }
  const Clearance clearance(all, kin, solids);
  size_t first_triangle = 0;
  for (Skin& sheet : sheets) {
    const size_t count = sheet.mesh.triangles.size();
    for (int level = 0; level < levels; ++level) sheet = subdivide(sheet);
    // Taken first, so that cloth which is held back still shades smoothly.
    sheet.normals = vertex_normals(sheet.mesh);
    clearance.restrain(sheet, first_triangle, levels);
    first_triangle += count;
  }
}

}  // namespace

std::vector<Skin> apply_finish(std::vector<Skin> sheets, std::span<const uint32_t> kin, const Mesh& solids,
                               const Finish& finish) {
  if (finish.subdivisions > 0) subdivide_all(sheets, kin, solids, finish.subdivisions);
  for (Skin& sheet : sheets) {
    if (finish.quilt) sheet = pad(sheet, *finish.quilt);
    if (sheet.normals.empty()) sheet.normals = vertex_normals(sheet.mesh);
  }
  return sheets;
}

}  // namespace muslin::tools
