#include "src/io/meshes/triangulator.h"

#include <algorithm>

#include "src/geometry/repair.h"

namespace muslin::io {

MeshFile repair_mesh(Polygons polygons, const std::string& file, const MeshOptions& options,
                     Warnings& warnings) {
  if (const auto bad = std::ranges::find_if_not(polygons.positions, is_coordinate);
      bad != polygons.positions.end()) {
    throw InputError(file, ": vertex ", bad - polygons.positions.begin(),
                     " is not finite, or is too large for a coordinate");
  }
  std::vector<uint32_t> welded_to = options.weld ? weld(polygons, options.stitched) : std::vector<uint32_t>();
  FaultCount welded;
  for (size_t vertex = 0; vertex < welded_to.size(); ++vertex) {
    if (welded_to[vertex] != vertex) welded.add(vertex);
  }
  if (welded.count > 0) {
    warnings.push_back(concat(file, ": welded ", welded.count,
                              welded.count == 1 ? " duplicate vertex" : " duplicate vertices",
                              " (first is vertex ", welded.first_origin, ", a copy of ",
                              welded_to[welded.first_origin], ", counted from 0)"));
  }
  const MeshFrame& stated = polygons.frame;
  const MeshFrame frame{options.unit.value_or(stated.unit), options.up.value_or(stated.up),
                        options.unit || stated.is_unit_stated, options.up || stated.is_up_stated};
  RepairedMesh repaired = repair(polygons, frame.unit);
  if (repaired.mesh.triangles.empty()) throw InputError(file, ": none of its faces has any area");
  const auto warn = [&](const FaultCount& tally, std::string_view action, std::string_view noun) {
    if (tally.count == 0) return;
    warnings.push_back(concat(file, ": ", action, ' ', count_of(tally.count, noun), " (first ",
                              polygons.origin_words, ' ', tally.first_origin, ")"));
  };
  warn(repaired.repeated, "dropped", "repeated face");
  warn(repaired.collapsed, "dropped", "collapsed face");
  warn(repaired.slits_closed, "split a neighbour to close the slit left by", "collapsed face");
  if (!polygons.uv.empty())
    warn(repaired.without_uv, "ignored the texture coordinates, missing from", "face");
  if (const FaultCount& stray = polygons.stray_lines; stray.count > 0) {
    warnings.push_back(concat(file, ": skipped ", count_of(stray.count, "stray line"), " (first is line ",
                              stray.first_origin, ")"));
  }
  MeshFile result;
  result.groups = std::move(repaired.groups);
  result.mesh = std::move(repaired.mesh);
  result.frame = frame;
  result.prim = polygons.prim;
  if (welded.count > 0) result.welded_to = std::move(welded_to);
  return result;
}

}  // namespace muslin::io
