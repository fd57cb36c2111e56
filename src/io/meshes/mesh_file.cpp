#include "src/io/meshes/mesh_file.h"

#include "src/io/formats/text_file.h"
#include "src/io/meshes/parsers.h"
#include "src/io/meshes/triangulator.h"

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

}  // namespace muslin::io
