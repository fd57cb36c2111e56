#include "src/io/meshes/mesh_file.h"

#include "src/geometry/repair.h"
#include "src/io/formats/text_file.h"
#include "src/io/meshes/parsers.h"

namespace muslin::io {
namespace {

enum class MeshFormat { kObj, kGltf, kPly, kStl, kUsd };

MeshFormat format_of(const std::filesystem::path& path, const MeshOptions& options) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".usd" || extension == ".usda" || extension == ".usdc" || extension == ".usdz")
    return MeshFormat::kUsd;
  if (extension == ".gltf" || extension == ".glb") return MeshFormat::kGltf;
  if (extension == ".fbx") {
    throw InputError(path.string(),
                     ": .fbx files are not supported by this version; export the mesh as OBJ, "
                     "glTF, PLY, STL or USD");
  }
  if (!options.prim.empty())
    throw InputError(path.string(), ": only a USD file or a glTF file has prims to choose from");
  if (extension == ".ply") return MeshFormat::kPly;
  return extension == ".stl" ? MeshFormat::kStl : MeshFormat::kObj;
}

Polygons parse_mesh(std::string_view bytes, const std::string& file,
                    const std::optional<std::filesystem::path>& folder, const MeshOptions& options,
                    Warnings& warnings) {
  const MeshFormat format = format_of(file, options);
  if (format == MeshFormat::kUsd) throw InputError(file, ": USD is read only from files");
  if (format == MeshFormat::kGltf)
    return parse_gltf(bytes, file, folder, options.prim, options.limits, warnings);
  if (format == MeshFormat::kPly) return parse_ply(bytes, file, options.limits);
  return format == MeshFormat::kStl ? parse_stl(bytes, file, options.limits)
                                    : parse_obj(bytes, file, options.limits);
}

}  // namespace

Polygons read_polygons(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  if (format_of(path, options) == MeshFormat::kUsd) return read_usd(path, options.prim, options.limits);
  std::error_code error;  // reading reports it
  if (const uintmax_t size = std::filesystem::file_size(path, error); !error)
    options.limits.check_bytes(path.string(), size);
  return parse_mesh(read_whole_file(path), path.string(), path.parent_path(), options, warnings);
}

MeshFile read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  return repair_mesh(read_polygons(path, options, warnings), path.string(), options, warnings);
}

MeshFile read_mesh_content(std::string_view content, const std::string& name, const MeshOptions& options,
                           Warnings& warnings) {
  options.limits.check_bytes(name, content.size());
  return repair_mesh(parse_mesh(content, name, std::nullopt, options, warnings), name, options, warnings);
}

FaultCount find_unused_vertices(const MeshFile& file) {
  const std::vector<bool> used = file.mesh.used_vertices();
  FaultCount unused;
  for (size_t vertex = 0; vertex < used.size(); ++vertex) {
    if (!used[file.welded_to.empty() ? vertex : file.welded_to[vertex]]) unused.add(vertex);
  }
  return unused;
}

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
  const auto warn = [&](const FaultCount& faults, std::string_view action, std::string_view noun) {
    if (faults.count == 0) return;
    warnings.push_back(concat(file, ": ", action, ' ', count_of(faults.count, noun), " (first ",
                              polygons.origin_words, ' ', faults.first_origin, ")"));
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
